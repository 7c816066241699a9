//! The algorithms of labellattice. This crate knows nothing of Python.
//!
//! Everything starts from a [`Context`]. Long work takes a [`Control`], through which it is
//! cancelled and reports progress.

pub mod classifiers;
pub mod context;
pub mod control;
pub mod counting;
pub mod datasets;
pub mod error;
pub mod formats;
pub mod kernel;
pub mod labelsets;
pub mod lattice;
pub mod measures;
pub mod random;
pub mod rules;
pub mod splitting;
#[cfg(test)]
mod testing;

pub use context::Context;
pub use control::Control;
pub use error::{Error, Result};
pub use labelsets::Labelsets;
