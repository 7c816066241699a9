//! One thread's depth-first search. Its stack is explicit, so any depth is safe, and the branches
//! that it has not reached can be given away as tasks.

use std::ops::Range;

use super::bits::size;
use super::flat::{self, FlatSolver};
use super::packed::{PackedNode, PruneBuffers};
use super::problem::Problem;
use super::project::Projector;
use super::sink::Sink;
use super::sparse::{NodeBuilder, RowLists};
use super::task::Task;
use crate::kernel::Kernel;
use crate::{Control, Result};

/// A stack is turned into tasks once it takes this much memory more than four times its first node.
const STACK_BYTES: usize = if cfg!(test) { 1 << 11 } else { 1 << 27 };

/// A node on the stack. Its buffers are used again by the next node of that depth.
#[derive(Default)]
struct Level {
    /// A sparse level uses only the labels and the number of rows of this.
    node: PackedNode,
    lists: RowLists,
    is_sparse: bool,
    /// The branches still to be searched here are `next..end`.
    next: usize,
    end: usize,
    /// How many branches of a sparse level are marked as excluded in the builder.
    n_excluded_branches: usize,
    intent_len: usize,
    /// The memory of this level and those above it.
    bytes: usize,
}

/// Why [`Search::advance`] has returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    Finished,
    /// The work that was asked for is done, but the task is not finished.
    WorkDone,
    /// The caller must take all remaining work with [`Search::drain_into_tasks`].
    StackFull,
}

/// How many of the unsearched branches of a level become a task.
#[derive(Debug, Clone, Copy)]
pub enum Portion {
    LaterHalf,
    All,
}

/// What an estimate can learn of a node without searching it.
pub struct NodeShape {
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
    builder: NodeBuilder<'a>,
    projector: Projector<K>,
    prune_buffers: PruneBuffers,
    flat: FlatSolver,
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
            builder: NodeBuilder::new(problem, S::NEEDS_INTENTS || problem.count_needs_weights()),
            projector: Projector::new(kernel),
            prune_buffers: PruneBuffers::default(),
            flat: FlatSolver::default(),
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
        let Some(summary) = builder.classify_labels(&sets, &mut self.intent, control)? else {
            return Ok(());
        };
        self.work += summary.ones as u64 / 16;
        if !builder.has_candidates() {
            return Ok(());
        }
        self.levels.resize_with(self.levels.len().max(1), Level::default);
        let root = &mut self.levels[0];
        let is_branch = |label| self.task.branches.binary_search(&label).is_ok();
        (root.is_sparse, root.node.n_rows) = (summary.stays_sparse, sets.len());
        let n_branches = self.kernel.with_cpu_features(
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
                    root.node.prune_and_sort(
                        is_branch,
                        S::NEEDS_INTENTS,
                        &mut self.prune_buffers,
                        control,
                    )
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
        self.kernel.with_cpu_features(
            #[inline(always)]
            || {
                while let Some(level) = self.levels[..self.depth].last() {
                    if level.next == level.end {
                        self.leave_node();
                    } else if self.work >= until {
                        return Ok(Pause::WorkDone);
                    } else if level.bytes > STACK_BYTES + 4 * self.levels[0].bytes {
                        return Ok(Pause::StackFull);
                    } else {
                        self.control.check()?;
                        self.enter_branch(level.next)?;
                    }
                }
                Ok(Pause::Finished)
            },
        )
    }

    /// Enters `branch` of the deepest level. A child with branches of its own goes on the stack.
    #[inline(always)]
    pub fn enter_branch(&mut self, branch: usize) -> Result<()> {
        if self.levels.len() == self.depth {
            self.levels.push(Level::default());
        }
        let (above, below) = self.levels.split_at_mut(self.depth);
        let (parent, child) = (&mut above[self.depth - 1], &mut below[0]);
        parent.next = branch + 1;
        child.is_sparse = false;
        let support = if parent.is_sparse {
            parent.exclude_first(branch, &mut self.builder);
            let sets = parent.lists.of(branch);
            self.work += sets.len() as u64;
            let Some(summary) =
                self.builder.classify_labels(sets, &mut self.intent, self.control)?
            else {
                return Ok(());
            };
            if !self.builder.has_candidates() {
                child.node.labels.clear();
            } else if summary.stays_sparse {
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
            summary.support
        } else {
            self.work += (parent.node.n_columns() * parent.node.words) as u64 / 64;
            self.intent.truncate(parent.intent_len);
            self.projector.project(
                &parent.node,
                branch,
                &mut child.node,
                S::NEEDS_INTENTS.then_some(&mut self.intent),
            )
        };
        if S::NEEDS_INTENTS {
            self.sink.push_unsorted(&self.intent, support as u32);
        }

        let node = &mut child.node;
        let (mut found, mut n_branches) = (1, 0);
        if child.is_sparse {
            n_branches = node.labels.len();
        } else if !node.labels.is_empty() {
            if !flat::can_finish(node) {
                n_branches = node.prune_and_sort(
                    |_| true,
                    S::NEEDS_INTENTS,
                    &mut self.prune_buffers,
                    self.control,
                )?;
            }
            if flat::can_finish(node) && !node.labels.is_empty() {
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
            (level.next, level.end, level.n_excluded_branches) = (0, n_branches, 0);
            level.intent_len = self.intent.len();
            level.bytes = above
                + size_of_val(&level.node.columns[..])
                + level.node.index.bytes()
                + level.lists.bytes();
            self.depth += 1;
        }
    }

    /// Takes the deepest node off the stack.
    #[inline(always)]
    pub fn leave_node(&mut self) {
        self.depth -= 1;
        self.levels[self.depth].exclude_first(0, &mut self.builder);
    }

    /// How many nodes are on the stack.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The shape of the deepest node on the stack, which must not be empty.
    #[inline(always)]
    pub fn shape(&self) -> NodeShape {
        let Level { node, lists, is_sparse, end, .. } = &self.levels[self.depth - 1];
        let (ones, rows_needed) = if *is_sparse {
            let Problem { sets, min_support, n_rows, .. } = self.problem;
            (lists.n_ones(), (min_support * sets.n_rows() / n_rows).max(2))
        } else {
            let threshold = &node.threshold;
            let all = vec![u64::MAX; node.words];
            let weight = threshold.support(&all, &all, node.n_rows) - threshold.base_support;
            let by_weight =
                threshold.min_support.saturating_sub(threshold.base_support) * node.n_rows / weight;
            (size(&node.candidates()[..end * node.words]), by_weight.max(threshold.min_size))
        };
        NodeShape { n_branches: *end, n_rows: node.n_rows, ones, rows_needed }
    }

    /// Turns unsearched branches of the shallowest level that has any into a task, which this
    /// search will then skip.
    pub fn split_off_task(&mut self, portion: Portion) -> Option<Task> {
        let depth = self.levels[..self.depth].iter().position(|level| level.next < level.end)?;
        let mut task = Task { branches: Vec::new(), ..self.task.clone() };
        for level in &self.levels[..depth] {
            let (&entered, earlier) = level.node.labels[..level.next].split_last()?;
            task.intent.push(entered);
            task.excluded.extend(earlier);
        }
        let level = &mut self.levels[depth];
        let cut = match portion {
            Portion::All => level.next,
            Portion::LaterHalf => (level.next + level.end) / 2,
        };
        task.excluded.extend(&level.node.labels[..cut]);
        task.branches.extend(&level.node.labels[cut..level.end]);
        level.end = cut;
        Some(task)
    }

    /// Turns all remaining work into tasks, shallowest first, and frees the stack below its first
    /// node.
    pub fn drain_into_tasks(&mut self) -> Vec<Task> {
        let tasks = std::iter::from_fn(|| self.split_off_task(Portion::All)).collect();
        while self.depth > 0 {
            self.leave_node();
        }
        self.levels.truncate(1);
        tasks
    }
}

impl Level {
    /// Makes the first `n` branches of a sparse level, and no others of it, excluded.
    #[inline(always)]
    fn exclude_first(&mut self, n: usize, builder: &mut NodeBuilder) {
        for &label in
            &self.node.labels[self.n_excluded_branches.min(n)..self.n_excluded_branches.max(n)]
        {
            builder.is_excluded[label as usize] = n > self.n_excluded_branches;
        }
        self.n_excluded_branches = n;
    }
}
