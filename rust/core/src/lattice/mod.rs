//! The order among concepts: covers, reduction, implications and diagram layout.

mod columns;
mod concepts;
mod covers;
mod implications;
mod layout;
mod narrowing;
mod neighbours;
mod order;
mod reduce;
mod stability;
mod supersets;
#[cfg(test)]
mod testing;
mod walk;

pub use columns::Columns;
pub use concepts::{Concepts, fitting_support};
pub use implications::{LabelOrder, exclusions};
pub use layout::{Node, layout};
pub use neighbours::{Neighbours, Step, Surroundings};
pub use order::{Lattice, reachable};
pub use reduce::join_irreducible;
