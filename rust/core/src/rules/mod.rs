//! Rules between sets of labels: association rules and the canonical basis.
//!
//! Both searches have one task for each label, which covers the sets in which it is the rarest.
//! `columns` holds the rows that have a set, and counts their labels.

mod association;
mod basis;
mod columns;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use association::{AssociationRule, RuleOptions, association_rules};
pub use basis::{Basis, canonical_basis};

use crate::Result;

/// Runs `work` for each of the tasks on the current pool, and starts them in ascending order. Each
/// thread has one worker, and these are returned.
fn run_tasks<Worker: Send>(
    n_tasks: usize,
    new_worker: impl Fn() -> Worker + Sync,
    work: impl Fn(&mut Worker, u32) -> Result<()> + Sync,
) -> Result<Vec<Worker>> {
    let next = AtomicUsize::new(0);
    let run_thread = |_: rayon::BroadcastContext<'_>| {
        let mut worker = new_worker();
        loop {
            let task = next.fetch_add(1, Relaxed);
            if task >= n_tasks {
                return Ok(worker);
            }
            work(&mut worker, task as u32)?;
        }
    };
    rayon::broadcast(run_thread).into_iter().collect()
}
