//! The search for concepts. The manual's design page explains how it works.

mod bits;
mod estimate;
mod factors;
mod flat;
mod index;
mod packed;
mod parallel;
mod problem;
mod project;
mod search;
mod sink;
mod sparse;
mod task;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use estimate::Estimate;
pub use factors::factors;
use parallel::Everything;
pub use problem::Problem;
pub use sink::Batch;
use sink::{Batches, Discard};
pub use task::Task;

use crate::kernel::Path;
use crate::{Context, Control, Result};

impl Problem {
    /// The number of concepts, or `None` as soon as it is known to pass `limit`.
    pub fn count_up_to(
        &self,
        limit: u64,
        threads: usize,
        path: Path,
        control: &Control,
    ) -> Result<Option<u64>> {
        let stop = &AtomicBool::new(false);
        let count = path.run(Everything {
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
        path: Path,
        control: &Control,
        consume: &(dyn Fn(Batch) -> bool + Sync),
    ) -> Result<()> {
        let stop = &AtomicBool::new(false);
        let consume = |batch| {
            if !stop.load(Relaxed) && !consume(batch) {
                stop.store(true, Relaxed);
            }
        };
        let new_sink = || Batches::new(&consume);
        path.run(Everything { problem: self, threads, limit: u64::MAX, stop, control, new_sink })
            .map(drop)
    }
}

/// [`Problem::count_up_to`] for a context, on the fastest path.
pub fn count_up_to(
    context: &Context,
    min_support: usize,
    limit: u64,
    threads: usize,
    control: &Control,
) -> Result<Option<u64>> {
    Problem::new(context, min_support, control)?.count_up_to(
        limit,
        threads,
        Path::fastest(),
        control,
    )
}

/// [`Problem::list`] for a context, on the fastest path.
pub fn list(
    context: &Context,
    min_support: usize,
    threads: usize,
    control: &Control,
    consume: &(dyn Fn(Batch) -> bool + Sync),
) -> Result<()> {
    Problem::new(context, min_support, control)?.list(threads, Path::fastest(), control, consume)
}
