//! Runs a search on several threads.
//!
//! Each thread builds the root, and claims chunks of its branches until none is left. After that,
//! an idle thread gets half of the branches that another has yet to search.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::problem::Problem;
use super::search::{Pause, Portion, Search};
use super::sink::Sink;
use super::task::Task;
use crate::control::thread_start_error;
use crate::kernel::{Job, Kernel};
use crate::{Control, Error, Result};

/// The work after which a thread reports its count and checks for idle threads: about a
/// millisecond.
const WORK_BETWEEN_REPORTS: u64 = if cfg!(test) { 16 } else { 1 << 14 };

/// The number of chunks in which the branches of the root are handed out.
const ROOT_CHUNKS: usize = if cfg!(test) { 8 } else { 512 };

/// The labelsets that a thread claims at a time, to test whether they are maximal.
const LABELSETS_PER_CLAIM: usize = if cfg!(test) { 8 } else { 1 << 10 };

/// Finds all concepts of a problem and returns their number. It is cut short once that number
/// passes `limit`, or once `stop` is set.
pub struct ParallelSearch<'a, F> {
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
    needs_tasks: AtomicBool,
    found: AtomicU64,
    next_branch: AtomicUsize,
    next_labelset: AtomicUsize,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add_tasks(&self, tasks: impl IntoIterator<Item = Task>) {
        let mut queue = self.lock();
        queue.tasks.extend(tasks);
        self.needs_tasks.store(queue.waiting > queue.tasks.len(), Relaxed);
        self.changed.notify_all();
    }

    fn mark_busy(&self) -> BusyGuard<'_> {
        self.lock().busy += 1;
        BusyGuard(self)
    }

    /// Waits for a task. There is none once no thread has one that it could share.
    fn wait_for_task(&self) -> Option<(Task, BusyGuard<'_>)> {
        let mut queue = self.lock();
        while queue.tasks.is_empty() && queue.busy > 0 {
            queue.waiting += 1;
            self.needs_tasks.store(true, Relaxed);
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.waiting -= 1;
        }
        let task = queue.tasks.pop()?;
        queue.busy += 1;
        Some((task, BusyGuard(self)))
    }
}

/// Held while a task runs. Dropping it wakes the waiting threads, however the task has ended.
struct BusyGuard<'a>(&'a Shared);

impl Drop for BusyGuard<'_> {
    fn drop(&mut self) {
        self.0.lock().busy -= 1;
        self.0.changed.notify_all();
    }
}

impl<S: Sink, F: Fn() -> S + Sync> Job for ParallelSearch<'_, F> {
    type Output = Result<u64>;

    fn run<K: Kernel>(self, kernel: K) -> Result<u64> {
        let shared = Shared::default();
        let (this, shared) = (&self, &shared);
        thread::scope(|scope| {
            // Starting threads takes longer than a small search, so the other threads are started
            // only once the search proves to be large.
            let mut unstarted = 1..self.threads;
            let start_threads = || {
                unstarted.try_for_each(|_| {
                    // Such a thread fails only if it is cancelled, which the check below reports.
                    let run = move || this.run_thread(kernel, shared, false, || Ok(()));
                    thread::Builder::new()
                        .spawn_scoped(scope, run)
                        .map(drop)
                        .map_err(|cause| thread_start_error(self.threads, cause))
                })
            };
            self.run_thread(kernel, shared, true, start_threads)
                .inspect_err(|_| self.stop.store(true, Relaxed))
        })?;
        self.control.check().map(|()| shared.found.load(Relaxed))
    }
}

impl<S: Sink, F: Fn() -> S + Sync> ParallelSearch<'_, F> {
    fn run_thread<K: Kernel>(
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
            report(problem.find_top_and_bottom(&mut search.reporter));
        }

        if problem.sets.n_ones() as u64 > WORK_BETWEEN_REPORTS {
            start_threads()?;
        }
        // The first thread begins with the maximal labelsets, and the others help at the end.
        let find_maximal_sets = |search: &mut Search<K, S>| {
            let maximal = problem.maximal_sets();
            while let Some(sets) = claim(&shared.next_labelset, LABELSETS_PER_CLAIM, maximal.len())
            {
                if !report(maximal.find(problem, sets, &mut search.reporter, control)?) {
                    return Ok(false);
                }
            }
            Ok::<_, Error>(true)
        };
        // Finishes what the search has begun, and tells whether to go on.
        let mut finish = |search: &mut Search<K, S>| loop {
            let pause = search.advance(WORK_BETWEEN_REPORTS)?;
            if !report(std::mem::take(&mut search.found)) {
                return Ok(false);
            }
            if search.work >= WORK_BETWEEN_REPORTS {
                start_threads()?;
            }
            match pause {
                Pause::Finished => return Ok::<_, Error>(true),
                Pause::StackFull => shared.add_tasks(search.drain_into_tasks()),
                Pause::WorkDone if shared.needs_tasks.load(Relaxed) => {
                    shared.add_tasks(search.split_off_task(Portion::LaterHalf))
                }
                Pause::WorkDone => {}
            }
        };

        let busy = shared.mark_busy();
        if is_first && !find_maximal_sets(&mut search)? {
            return Ok(());
        }
        search.start(problem.root())?;
        let n_branches = search.n_branches();
        let chunk_size = n_branches.div_ceil(ROOT_CHUNKS);
        while let Some(branches) = claim(&shared.next_branch, chunk_size, n_branches) {
            search.restart(branches);
            if !finish(&mut search)? {
                return Ok(());
            }
        }
        // A thread that claimed no branches still has the root on its stack.
        search.drain_into_tasks();
        drop(busy);

        if !find_maximal_sets(&mut search)? {
            return Ok(());
        }
        while let Some((task, _busy)) = shared.wait_for_task() {
            search.start(task)?;
            if !finish(&mut search)? {
                return Ok(());
            }
        }
        search.reporter.sink.flush();
        Ok(())
    }
}

/// The next `size` or fewer items of `0..len` that no thread has claimed.
fn claim(next: &AtomicUsize, size: usize, len: usize) -> Option<Range<usize>> {
    let start = next.fetch_add(size, Relaxed);
    (start < len).then(|| start..(start + size).min(len))
}
