//! One thread's depth-first search. Its stack is explicit, so any depth is safe, and the branches
//! that it has not reached can be given away as tasks.

use std::ops::Range;

use super::bits::size;
use super::flat::{self, Flat};
use super::packed::{Packed, Settling};
use super::problem::Problem;
use super::project::Projector;
use super::sink::Sink;
use super::sparse::{Builder, RowLists};
use super::task::Task;
use crate::kernel::Kernel;
use crate::{Control, Result};

/// The memory of a stack, beyond four times its first node, at which it is turned into tasks.
const STACK_BYTES: usize = if cfg!(test) { 1 << 11 } else { 1 << 27 };

/// A node on the stack. Its buffers are used again by the next node of that depth.
#[derive(Default)]
struct Level {
    /// A sparse level uses only the labels and the number of rows of this.
    node: Packed,
    lists: RowLists,
    is_sparse: bool,
    /// The branches still to be searched here are `next..end`.
    next: usize,
    end: usize,
    /// How many branches of a sparse level are marked as excluded in the builder.
    marked: usize,
    intent_len: usize,
    /// The memory of this level and those above it.
    bytes: usize,
}

/// Why [`Search::advance`] has returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    Finished,
    WorkDone,
    /// The caller must take all remaining work with [`Search::abandon`].
    StackFull,
}

/// What an estimate may know of a node without searching it.
pub struct Outline {
    pub n_branches: usize,
    pub n_rows: usize,
    /// The rows of all branches together.
    pub ones: usize,
    /// About how many rows make an extent frequent.
    pub rows_needed: usize,
}

pub struct Search<'a, K: Kernel, S> {
    kernel: K,
    problem: &'a Problem,
    control: &'a Control,
    task: Task,
    levels: Vec<Level>,
    depth: usize,
    /// Kept only for a sink that lists.
    intent: Vec<u32>,
    builder: Builder<'a>,
    projector: Projector<K>,
    settling: Settling,
    flat: Flat,
    pub sink: S,
    pub found: u64,
    /// The effort so far, in units of about one cheap concept. It is the same on every CPU.
    pub work: u64,
}

impl<'a, K: Kernel, S: Sink> Search<'a, K, S> {
    pub fn new(kernel: K, problem: &'a Problem, sink: S, control: &'a Control) -> Self {
        Self {
            kernel,
            problem,
            control,
            task: Task::default(),
            levels: Vec::new(),
            depth: 0,
            intent: Vec::new(),
            builder: Builder::new(problem, S::LISTS || problem.weights_decide()),
            projector: Projector::new(kernel),
            settling: Settling::default(),
            flat: Flat::default(),
            sink,
            found: 0,
            work: 0,
        }
    }

    /// Begins `task`. The one before must be finished or abandoned, and without an error.
    pub fn start(&mut self, mut task: Task) -> Result<()> {
        let (builder, control) = (&mut self.builder, self.control);
        self.task.excluded.iter().for_each(|&label| builder.is_excluded[label as usize] = false);
        task.excluded.iter().for_each(|&label| builder.is_excluded[label as usize] = true);
        task.branches.sort_unstable();
        self.task = task;

        let sets = self.problem.extent(&self.task.intent);
        let Some(survey) = builder.survey(&sets, &mut self.intent, control)? else { return Ok(()) };
        self.work += survey.ones as u64 / 16;
        if !builder.has_candidates() {
            return Ok(());
        }
        self.levels.resize_with(self.levels.len().max(1), Level::default);
        let root = &mut self.levels[0];
        let is_branch = |label| self.task.branches.binary_search(&label).is_ok();
        (root.is_sparse, root.node.n_rows) = (survey.stays_sparse, sets.len());
        let n_branches = self.kernel.compiled(
            #[inline(always)]
            || {
                if root.is_sparse {
                    builder.fill_lists(
                        &sets,
                        is_branch,
                        &mut root.node.labels,
                        &mut root.lists,
                        control,
                    )?;
                    Ok(root.node.labels.len())
                } else {
                    builder.fill_packed(&sets, &mut root.node, control)?;
                    root.node.settle(is_branch, S::LISTS, &mut self.settling, control)
                }
            },
        )?;
        self.push(n_branches);
        Ok(())
    }

    /// The branches of the task just started.
    pub fn n_branches(&self) -> usize {
        self.levels[..self.depth].first().map_or(0, |root| root.end)
    }

    /// Searches just `branches` of the last task, which is just started or else finished. That
    /// saves building its node again.
    pub fn restart(&mut self, branches: Range<usize>) {
        (self.levels[0].next, self.levels[0].end) = (branches.start, branches.end);
        self.depth = 1;
    }

    /// Searches until about `work` more units are done.
    pub fn advance(&mut self, work: u64) -> Result<Pause> {
        let until = self.work.saturating_add(work);
        self.kernel.compiled(
            #[inline(always)]
            || {
                while let Some(level) = self.levels[..self.depth].last() {
                    if level.next == level.end {
                        self.close();
                    } else if self.work >= until {
                        return Ok(Pause::WorkDone);
                    } else if level.bytes > STACK_BYTES + 4 * self.levels[0].bytes {
                        return Ok(Pause::StackFull);
                    } else {
                        self.control.check()?;
                        self.open(level.next)?;
                    }
                }
                Ok(Pause::Finished)
            },
        )
    }

    /// Enters `branch` of the deepest level. A child with branches of its own goes on the stack.
    #[inline(always)]
    pub fn open(&mut self, branch: usize) -> Result<()> {
        if self.levels.len() == self.depth {
            self.levels.push(Level::default());
        }
        let (above, below) = self.levels.split_at_mut(self.depth);
        let (parent, child) = (&mut above[self.depth - 1], &mut below[0]);
        parent.next = branch + 1;
        child.is_sparse = false;
        let support = if parent.is_sparse {
            parent.mark(branch, &mut self.builder);
            let sets = parent.lists.of(branch);
            self.work += sets.len() as u64;
            let Some(survey) = self.builder.survey(sets, &mut self.intent, self.control)? else {
                return Ok(());
            };
            if !self.builder.has_candidates() {
                child.node.labels.clear();
            } else if survey.stays_sparse {
                (child.is_sparse, child.node.n_rows) = (true, sets.len());
                self.builder.fill_lists(
                    sets,
                    |_| true,
                    &mut child.node.labels,
                    &mut child.lists,
                    self.control,
                )?;
            } else {
                self.builder.fill_packed(sets, &mut child.node, self.control)?;
            }
            survey.support
        } else {
            self.work += (parent.node.n_columns() * parent.node.words) as u64 / 64;
            self.intent.truncate(parent.intent_len);
            self.projector.project(
                &parent.node,
                branch,
                &mut child.node,
                S::LISTS.then_some(&mut self.intent),
            )
        };
        if S::LISTS {
            self.sink.push_unsorted(&self.intent, support as u32);
        }

        let node = &mut child.node;
        let (mut found, mut n_branches) = (1, 0);
        if child.is_sparse {
            n_branches = node.labels.len();
        } else if !node.labels.is_empty() {
            if !flat::takes(node) {
                n_branches = node.settle(|_| true, S::LISTS, &mut self.settling, self.control)?;
            }
            if flat::takes(node) && !node.labels.is_empty() {
                n_branches = 0;
                found += self.flat.finish(self.kernel, node, &self.intent, &mut self.sink);
            }
        }
        self.found += found;
        self.work += found;
        self.push(n_branches);
        Ok(())
    }

    /// Puts the node just made on the stack, if it has branches.
    #[inline(always)]
    fn push(&mut self, n_branches: usize) {
        if n_branches > 0 {
            let above = self.levels[..self.depth].last().map_or(0, |parent| parent.bytes);
            let level = &mut self.levels[self.depth];
            (level.next, level.end, level.marked) = (0, n_branches, 0);
            level.intent_len = self.intent.len();
            level.bytes = above
                + size_of_val(&level.node.columns[..])
                + level.node.index.bytes()
                + level.lists.bytes();
            self.depth += 1;
        }
    }

    #[inline(always)]
    pub fn close(&mut self) {
        self.depth -= 1;
        self.levels[self.depth].mark(0, &mut self.builder);
    }

    /// How many nodes are on the stack.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The shape of the deepest node on the stack, which must not be empty.
    #[inline(always)]
    pub fn outline(&self) -> Outline {
        let Level { node, lists, is_sparse, end, .. } = &self.levels[self.depth - 1];
        let (ones, rows_needed) = if *is_sparse {
            let Problem { sets, min_support, n_rows, .. } = self.problem;
            (lists.n_ones(), (min_support * sets.n_rows() / n_rows).max(2))
        } else {
            let scale = &node.scale;
            let all = vec![u64::MAX; node.words];
            let weight = scale.support(&all, &all, node.n_rows) - scale.base;
            let by_weight = scale.min_support.saturating_sub(scale.base) * node.n_rows / weight;
            (size(&node.candidates()[..end * node.words]), by_weight.max(scale.min_size))
        };
        Outline { n_branches: *end, n_rows: node.n_rows, ones, rows_needed }
    }

    /// Gives away unsearched branches of the shallowest level that has any: the later half of
    /// them, or all.
    pub fn give_away(&mut self, all: bool) -> Option<Task> {
        let depth = self.levels[..self.depth].iter().position(|level| level.next < level.end)?;
        let mut task = Task { branches: Vec::new(), ..self.task.clone() };
        for level in &self.levels[..depth] {
            let (&entered, earlier) = level.node.labels[..level.next].split_last()?;
            task.intent.push(entered);
            task.excluded.extend(earlier);
        }
        let level = &mut self.levels[depth];
        let cut = if all { level.next } else { (level.next + level.end) / 2 };
        task.excluded.extend(&level.node.labels[..cut]);
        task.branches.extend(&level.node.labels[cut..level.end]);
        level.end = cut;
        Some(task)
    }

    /// Gives away all that is left, shallowest first, and frees the stack below its first node.
    pub fn abandon(&mut self) -> Vec<Task> {
        let tasks = std::iter::from_fn(|| self.give_away(true)).collect();
        while self.depth > 0 {
            self.close();
        }
        self.levels.truncate(1);
        tasks
    }
}

impl Level {
    /// Makes the first `n` branches of a sparse level, and no others of it, excluded.
    #[inline(always)]
    fn mark(&mut self, n: usize, builder: &mut Builder) {
        for &label in &self.node.labels[self.marked.min(n)..self.marked.max(n)] {
            builder.is_excluded[label as usize] = n > self.marked;
        }
        self.marked = n;
    }
}
