//! Runs a search on several threads.
//!
//! Each builds the root, and they take its branches in turn. After that, a thread that runs dry
//! gets half of the branches that another has left.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::problem::Problem;
use super::search::{Pause, Search};
use super::sink::Sink;
use super::task::Task;
use crate::control::no_threads;
use crate::kernel::{Job, Kernel};
use crate::{Control, Error, Result};

/// The work between two looks at the other threads: about a millisecond.
const SLICE: u64 = if cfg!(test) { 16 } else { 1 << 14 };

/// The turns in which the branches of the root are handed out.
const TURNS: usize = if cfg!(test) { 8 } else { 512 };

/// The labelsets that a thread checks at a time for being a concept on their own.
const LONE_BLOCK: usize = if cfg!(test) { 8 } else { 1 << 10 };

/// Finds all concepts of a problem and returns their number. It is cut short once that number
/// passes `limit`, or once `stop` is set.
pub struct Everything<'a, F> {
    pub problem: &'a Problem,
    pub threads: usize,
    pub limit: u64,
    pub stop: &'a AtomicBool,
    pub control: &'a Control,
    pub new_sink: F,
}

#[derive(Default)]
struct Queue {
    tasks: Vec<Task>,
    busy: usize,
    waiting: usize,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
    /// Whether more threads wait than there are tasks.
    hungry: AtomicBool,
    found: AtomicU64,
    next_branch: AtomicUsize,
    next_lone: AtomicUsize,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, tasks: impl IntoIterator<Item = Task>) {
        let mut queue = self.lock();
        queue.tasks.extend(tasks);
        self.hungry.store(queue.waiting > queue.tasks.len(), Relaxed);
        self.changed.notify_all();
    }

    fn busy(&self) -> Busy<'_> {
        self.lock().busy += 1;
        Busy(self)
    }

    /// Waits for a task. There is none once no thread has one that it could share.
    fn take(&self) -> Option<(Task, Busy<'_>)> {
        let mut queue = self.lock();
        while queue.tasks.is_empty() && queue.busy > 0 {
            queue.waiting += 1;
            self.hungry.store(true, Relaxed);
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.waiting -= 1;
        }
        let task = queue.tasks.pop()?;
        queue.busy += 1;
        Some((task, Busy(self)))
    }
}

/// Held while a task runs. However the task ends, the waiting threads hear of it.
struct Busy<'a>(&'a Shared);

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.0.lock().busy -= 1;
        self.0.changed.notify_all();
    }
}

impl<S: Sink, F: Fn() -> S + Sync> Job for Everything<'_, F> {
    type Output = Result<u64>;

    fn run<K: Kernel>(self, kernel: K) -> Result<u64> {
        let shared = Shared::default();
        let (this, shared) = (&self, &shared);
        thread::scope(|scope| {
            // Starting threads takes longer than a small search, so they join once it proves large.
            let mut unstarted = 1..self.threads;
            let start_threads = || {
                unstarted.try_for_each(|_| {
                    // A helper can only fail by being cancelled, which the last line reports.
                    let helper = move || this.work(kernel, shared, false, || Ok(()));
                    thread::Builder::new()
                        .spawn_scoped(scope, helper)
                        .map(drop)
                        .map_err(|cause| no_threads(self.threads, cause))
                })
            };
            self.work(kernel, shared, true, start_threads)
                .inspect_err(|_| self.stop.store(true, Relaxed))
        })?;
        self.control.check().map(|()| shared.found.load(Relaxed))
    }
}

impl<S: Sink, F: Fn() -> S + Sync> Everything<'_, F> {
    fn work<K: Kernel>(
        &self,
        kernel: K,
        shared: &Shared,
        is_first: bool,
        mut start_threads: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let &Self { problem, control, .. } = self;
        let mut search = Search::new(kernel, problem, (self.new_sink)(), control);
        // Adds to the totals, and tells whether to go on.
        let report = |found: u64| {
            control.advance(found);
            if shared.found.fetch_add(found, Relaxed) + found > self.limit {
                self.stop.store(true, Relaxed);
            }
            !self.stop.load(Relaxed)
        };
        if is_first {
            report(problem.ends(&mut search.sink));
        }

        if problem.sets.n_ones() as u64 > SLICE {
            start_threads()?;
        }
        // Finishes what the search has begun, and tells whether to go on.
        let mut finish = |search: &mut Search<K, S>| loop {
            let pause = search.advance(SLICE)?;
            if !report(std::mem::take(&mut search.found)) {
                return Ok(false);
            }
            if search.work >= SLICE {
                start_threads()?;
            }
            match pause {
                Pause::Finished => return Ok::<_, Error>(true),
                Pause::StackFull => shared.add(search.abandon()),
                Pause::WorkDone if shared.hungry.load(Relaxed) => {
                    shared.add(search.give_away(false))
                }
                Pause::WorkDone => {}
            }
        };

        let busy = shared.busy();
        search.start(problem.root())?;
        let n_branches = search.n_branches();
        let turn = n_branches.div_ceil(TURNS);
        while let Some(branches) = claim(&shared.next_branch, turn, n_branches) {
            search.restart(branches);
            if !finish(&mut search)? {
                return Ok(());
            }
        }
        // A thread that got no turn still has the root on its stack.
        search.abandon();
        drop(busy);

        while let Some(sets) = claim(&shared.next_lone, LONE_BLOCK, problem.sets.n_rows()) {
            if !report(problem.lone_sets(sets, &mut search.sink, control)?) {
                return Ok(());
            }
        }
        while let Some((task, _busy)) = shared.take() {
            search.start(task)?;
            if !finish(&mut search)? {
                return Ok(());
            }
        }
        search.sink.flush();
        Ok(())
    }
}

/// The next `size` or fewer items of `0..len` that no thread has claimed.
fn claim(next: &AtomicUsize, size: usize, len: usize) -> Option<Range<usize>> {
    let start = next.fetch_add(size, Relaxed);
    (start < len).then(|| start..(start + size).min(len))
}
