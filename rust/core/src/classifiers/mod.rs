//! Planning and decoding for classifier chains.

mod decode;
mod greedy;
mod paths;

pub use decode::{Metric, best_labelsets};
pub use greedy::follow_links;
pub use paths::strongest_paths;
