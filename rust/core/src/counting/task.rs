//! A piece of the search, described by labels alone.

use super::problem::Problem;
use super::search::{Pause, Portion, Search};
use super::sink::Discard;
use crate::kernel::{CpuPath, Job, Kernel};
use crate::{Control, Error, Result};

/// The number of tasks into which the unsearched branches of one node are split.
const PIECES: usize = 4;

/// The concepts whose intent has all of `intent`, none of `excluded` and at least one of
/// `branches`, among those that the search finds (see [`Problem`](super::Problem)).
///
/// It says nothing of how the search is ordered, so it can be stored, and run by any version on
/// any machine. No label of `branches` may be in the closure of `intent`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Task {
    pub intent: Vec<u32>,
    pub excluded: Vec<u32>,
    pub branches: Vec<u32>,
}

impl Task {
    /// Up to `pieces` disjoint tasks that together are this one.
    fn split(&self, pieces: usize) -> impl Iterator<Item = Self> {
        let size = self.branches.len().div_ceil(pieces).max(1);
        self.branches.chunks(size).enumerate().map(move |(piece, branches)| Self {
            intent: self.intent.clone(),
            excluded: [&self.excluded, &self.branches[..piece * size]].concat(),
            branches: branches.to_vec(),
        })
    }
}

impl Problem {
    /// Works on `task` for `budget` units, each about one cheap concept, and at most about twice
    /// that. Returns the concepts found and the tasks that are left, the same on every machine.
    pub fn run(
        &self,
        task: Task,
        budget: u64,
        path: CpuPath,
        control: &Control,
    ) -> Result<(u64, Vec<Task>)> {
        let labels = task.intent.iter().chain(&task.excluded).chain(&task.branches);
        if let Some(label) = labels.copied().find(|&label| label as usize >= self.n_labels()) {
            return Err(Error::Input(format!(
                "A task names label {label}, but the data has {} labels. It belongs to other data.",
                self.n_labels()
            )));
        }
        path.run(BudgetedSearch { problem: self, task, budget: budget.max(8), control })
    }
}

struct BudgetedSearch<'a> {
    problem: &'a Problem,
    task: Task,
    budget: u64,
    control: &'a Control,
}

impl Job for BudgetedSearch<'_> {
    type Output = Result<(u64, Vec<Task>)>;

    fn run<K: Kernel>(self, kernel: K) -> Self::Output {
        let mut search = Search::new(kernel, self.problem, Discard, self.control);
        search.start(self.task)?;
        let mut left = Vec::new();
        // Once the budget is spent, the levels become tasks one at a time, from the top. The small,
        // deep levels are thus finished here, and do not become tasks that cost more to send than
        // to do.
        let mut pause = search.advance(self.budget)?;
        for _ in 0..4 {
            if pause == Pause::WorkDone {
                left.extend(search.split_off_task(Portion::All));
                pause = search.advance(self.budget / 4)?;
            }
        }
        left.extend(search.drain_into_tasks());
        Ok((search.found, left.iter().flat_map(|task| task.split(PIECES)).collect()))
    }
}
