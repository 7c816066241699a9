//! One thread's depth-first search. Its stack is explicit, so any depth is safe, and the branches
//! that it has not reached can be given away as tasks.

use std::mem::take;
use std::ops::Range;

use super::bits::size;
use super::packed::PackedNode;
use super::problem::Problem;
use super::project::Projector;
use super::prune::Pruner;
use super::report::Reporter;
use super::sink::Sink;
use super::sparse::{NodeBuilder, RowLists};
use super::subsets::SubsetSolver;
use super::task::Task;
use crate::kernel::Kernel;
use crate::{Control, Result};

/// A stack is turned into tasks once its memory passes this many bytes plus four times the memory
/// of its first node.
const STACK_BYTES: usize = if cfg!(test) { 1 << 11 } else { 1 << 27 };

/// A node on the stack. Its buffers are used again by the next node of that depth.
#[derive(Default)]
struct Level {
    /// A sparse level uses only the `labels` and `n_rows` of this node, and keeps its rows in
    /// `lists`.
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
    /// The sum of the numbers of rows of all branches.
    pub n_assignments: usize,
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
    builder: NodeBuilder<'a>,
    projector: Projector<K>,
    pruner: Pruner,
    subsets: SubsetSolver,
    pub reporter: Reporter<'a, S>,
    pub found: u64,
    /// The effort so far, in units of some tens of nanoseconds. It is the same on every CPU.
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
            builder: NodeBuilder::new(problem, S::NEEDS_INTENTS),
            projector: Projector::new(kernel),
            pruner: Pruner::default(),
            subsets: SubsetSolver::default(),
            reporter: Reporter::new(problem, sink),
            found: 0,
            work: 0,
        }
    }

    /// Begins `task`. The one before must be finished or abandoned, and without an error.
    pub fn start(&mut self, mut task: Task) -> Result<()> {
        let (builder, control) = (&mut self.builder, self.control);
        if let Some(root) = self.levels.first_mut() {
            root.exclude_first(0, builder);
        }
        self.task.excluded.iter().for_each(|&label| builder.is_excluded[label as usize] = false);
        task.excluded.iter().for_each(|&label| builder.is_excluded[label as usize] = true);
        task.branches.sort_unstable();
        self.task = task;

        let sets = self.problem.extent(&self.task.intent);
        let summary = builder.classify_labels(&sets, &mut self.reporter.intent, control)?;
        self.work += (summary.n_read / 8 + sets.len() / 2) as u64;
        if !summary.is_new || !builder.has_candidates() {
            return Ok(());
        }
        self.levels.resize_with(self.levels.len().max(1), Level::default);
        let root = &mut self.levels[0];
        let (node, branches) = (&mut root.node, Some(&self.task.branches[..]));
        (root.is_sparse, node.n_rows) = (summary.stays_sparse, sets.len());
        let n_branches = if root.is_sparse {
            builder.fill_lists(&sets, branches, &mut node.labels, &mut root.lists, control)?;
            node.labels.len()
        } else {
            builder.fill_packed(&sets, node, control)?;
            let keep_duplicates = self.reporter.needs_each_concept_below();
            self.pruner.prune_and_sort(self.kernel, node, branches, keep_duplicates, control)?
        };
        self.work += (2 * n_branches + take(&mut self.pruner.work)) as u64;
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
        let (builder, reporter, control) = (&mut self.builder, &mut self.reporter, self.control);
        if parent.is_sparse {
            parent.exclude_first(branch, builder);
            let sets = parent.lists.of(branch);
            let summary = builder.classify_labels(sets, &mut reporter.intent, control)?;
            self.work += (4 + summary.n_read / 4 + sets.len()) as u64;
            if !summary.is_new {
                return Ok(());
            }
            let weights = sets.iter().map(|&set| self.problem.weights[set as usize] as usize);
            let support = if S::NEEDS_INTENTS { weights.sum() } else { 0 };
            self.found += reporter.report(support, sets.iter().copied());
            if !builder.has_candidates() {
                child.node.labels.clear();
            } else if summary.stays_sparse {
                (child.is_sparse, child.node.n_rows) = (true, sets.len());
                builder.fill_lists(
                    sets,
                    None,
                    &mut child.node.labels,
                    &mut child.lists,
                    control,
                )?;
            } else {
                builder.fill_packed(sets, &mut child.node, control)?;
            }
        } else {
            reporter.intent.truncate(parent.intent_len);
            let needs_intent = S::NEEDS_INTENTS || reporter.n_missing() > 0;
            let intent = needs_intent.then_some(&mut reporter.intent);
            let n_rows = self.projector.project(&parent.node, branch, &mut child.node, intent);
            self.work += projection_work(&parent.node, branch, n_rows, &child.node) as u64;
            let extent = parent.node.candidate(branch);
            let support = if S::NEEDS_INTENTS {
                parent.node.threshold.support(extent, extent, n_rows)
            } else {
                0
            };
            self.found += reporter.report(support, parent.node.sets_of(branch));
        }

        let n_candidates = child.node.labels.len();
        let is_longest = S::NEEDS_INTENTS && reporter.intent.len() >= self.problem.max_intent;
        if n_candidates >= reporter.n_missing().max(1) && !is_longest {
            let n_branches =
                if child.is_sparse { n_candidates } else { self.solve_or_prune_child()? };
            self.push(n_branches);
        }
        Ok(())
    }

    /// Finds the concepts below the packed node just made that need no search. Returns the number
    /// of branches that are left.
    #[inline(always)]
    fn solve_or_prune_child(&mut self) -> Result<usize> {
        let Self { kernel, subsets, pruner, reporter, control, .. } = self;
        let node = &mut self.levels[self.depth].node;
        let (found, n_left) = if let Some(found) = subsets.finish(*kernel, node, reporter) {
            (found, 0)
        } else {
            let keep_duplicates = reporter.needs_each_concept_below();
            let n_branches =
                pruner.prune_and_sort(*kernel, node, None, keep_duplicates, control)?;
            subsets.finish_last_branches(*kernel, node, n_branches, reporter)
        };
        self.found += found;
        self.work += (take(&mut subsets.work) + take(&mut pruner.work)) as u64;
        Ok(n_left)
    }

    /// Puts the node just made on the stack, if it has branches.
    #[inline(always)]
    fn push(&mut self, n_branches: usize) {
        if n_branches > 0 {
            let above = self.levels[..self.depth].last().map_or(0, |parent| parent.bytes);
            let level = &mut self.levels[self.depth];
            (level.next, level.end, level.n_excluded_branches) = (0, n_branches, 0);
            level.intent_len = self.reporter.intent.len();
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
        // The marks of the first node stay until the next task, since it may be restarted.
        if self.depth > 0 {
            self.levels[self.depth].exclude_first(0, &mut self.builder);
        }
    }

    /// How many nodes are on the stack.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The shape of the deepest node on the stack, which must not be empty.
    #[inline(always)]
    pub fn shape(&self) -> NodeShape {
        let Level { node, lists, is_sparse, end, .. } = &self.levels[self.depth - 1];
        let (n_assignments, rows_needed) = if *is_sparse {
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
        NodeShape { n_branches: *end, n_rows: node.n_rows, n_assignments, rows_needed }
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

/// The effort of making `child` from a `branch` of `n_rows` rows.
#[inline(always)]
fn projection_work(parent: &PackedNode, branch: usize, n_rows: usize, child: &PackedNode) -> usize {
    let n_later = parent.labels.len() - branch;
    let (n_read, n_made) = if child.labels.is_empty() {
        (n_later, 0)
    } else {
        (parent.n_columns(), child.n_columns())
    };
    if parent.index.is_built() {
        2 + (parent.words + n_rows * (2 + n_read / 128) + 2 * n_made * child.words) / 32
    } else {
        let weight_words = parent.threshold.weight_planes.len();
        2 + ((n_read + n_made) * parent.words + n_later * weight_words) / 48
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
