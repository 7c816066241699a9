//! Splitting and relabelling rows.
//!
//! One seed gives one result on every machine. Decisions therefore rest only on integers and on
//! the four basic operations on floats, which IEEE 754 defines to the bit; effort is counted in
//! steps, never in time; and no order comes from a hash map or from the ties of an unstable sort.

mod balance;
mod features;
mod groups;
mod index;
mod nearest;
mod parts;
mod rounding;
mod rows;
mod search;
#[cfg(test)]
mod tests;

pub use features::Extras;
pub use groups::split_groups;
pub use nearest::{Ties, donors};
pub use parts::{Parts, Share};
pub use rows::split_rows;
