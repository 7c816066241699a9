//! Fitting, planning and decoding for linear classifiers and their chains.

mod decode;
mod greedy;
pub mod logistic;
mod paths;

pub use decode::{Metric, best_labelsets};
pub use greedy::follow_links;
pub use paths::strongest_paths;
