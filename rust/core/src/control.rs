//! Cancellation, progress and threads for long work.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

/// Shared between the workers and whoever watches them.
#[derive(Debug, Default)]
pub struct Control {
    cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
}

impl Control {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Fails once the work is cancelled. Call it at least every few milliseconds.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Announces how many units the work has. Zero means that it is not known.
    pub fn set_total(&self, total: u64) {
        self.total.store(total, Relaxed);
    }

    pub fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    /// The units done and the total.
    pub fn progress(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }
}

/// Runs `work` with rayon's parallel iterators on a new pool of `threads` threads.
///
/// Never use the global pool: its threads do not survive a fork, so a child would hang on it.
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads.max(1))
        .build()
        .map_err(|error| thread_start_error(threads, error))?
        .install(work)
}

/// The error for an operating system that refuses to start more threads.
pub fn thread_start_error(threads: usize, cause: impl std::fmt::Display) -> Error {
    Error::TooLarge(format!("Could not start {threads} threads ({cause}). Lower n_jobs."))
}
