//! The search for concepts: counting, listing and estimating. The manual's design page explains how
//! it works and defines its terms.
//!
//! Start with `problem`, which prepares a context, and `search`, which walks the tree. The two
//! kinds of node are in `sparse` and `packed`. `project` makes the children of a packed node, `prune`
//! orders their branches, and `subsets` finishes the small ones without a search. `parallel` and
//! `task` divide the work, and `report` hands the concepts to a `sink`. `selection` finds only some
//! of the concepts.

mod bits;
mod estimate;
mod factors;
mod index;
mod long_rows;
mod maximal;
mod orientation;
mod packed;
mod parallel;
mod problem;
mod project;
mod prune;
mod report;
mod search;
mod selection;
mod sink;
mod sparse;
mod subsets;
mod task;
#[cfg(test)]
mod tests;
mod threshold;
mod transpose;

use std::sync::atomic::AtomicBool;

pub use estimate::{Estimate, MAX_ESTIMATE};
pub use factors::factors;
use parallel::ParallelSearch;
pub use problem::Problem;
pub use selection::{Ranking, Selection, TopConcept};
pub use sink::Batch;
use sink::{BatchingSink, Discard, stop_when_refused};
pub use task::Task;

use crate::kernel::CpuPath;
use crate::{Control, Result};

impl Problem {
    /// The number of concepts, or `None` as soon as it is known to pass `limit`.
    pub fn count_up_to(
        &self,
        limit: u64,
        threads: usize,
        path: CpuPath,
        control: &Control,
    ) -> Result<Option<u64>> {
        let stop = &AtomicBool::new(false);
        let count = path.run(ParallelSearch {
            problem: self,
            threads,
            limit,
            stop,
            control,
            new_sink: || Discard,
        })?;
        Ok((count <= limit).then_some(count))
    }

    /// Hands all concepts to `consume`, in no fixed order, until it returns false.
    pub fn list(
        &self,
        threads: usize,
        path: CpuPath,
        control: &Control,
        consume: &(dyn Fn(Batch) -> bool + Sync),
    ) -> Result<()> {
        let stop = &AtomicBool::new(false);
        let consume = stop_when_refused(consume, stop);
        let new_sink = || BatchingSink::new(self.listed_sizes.clone(), &consume);
        path.run(ParallelSearch {
            problem: self,
            threads,
            limit: u64::MAX,
            stop,
            control,
            new_sink,
        })
        .map(drop)
    }
}
