//! A depth-first search over sets of labels, which leaves it to a [`Goal`] where to branch.
//!
//! As in the main search, a branch adds its label and excludes those of the branches before it. The
//! last branch is searched first: it has the most rows and the fewest labels to add.

use std::mem::{swap, take};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Selection;
use super::table::{Extent, LabelSupport, Table};
use crate::control::with_threads;
use crate::{Control, Result};

/// What a search looks for. Each thread has its own.
pub trait Goal {
    /// Whether a concept of `support` rows, or one below it, may still be wanted. Once that is false
    /// it stays so, also for any lower support.
    fn may_want(&self, support: u32) -> bool;

    /// Whether each wanted concept at or below an extent of `support` rows has a label that `lacking`
    /// of those rows lack.
    fn needs_label(&self, support: u32, lacking: u32) -> bool;

    /// Deals with the concept of `node`, and writes the labels to branch on, by ascending support, to
    /// `branches`. Those must be free.
    fn visit(&mut self, walker: &mut Walker, node: &Node, branches: &mut Vec<LabelSupport>);

    /// Ends the work of this thread.
    fn finish(&mut self) {}
}

#[derive(Debug, Clone, Default)]
pub struct Node {
    pub extent: Extent,
    /// The labels outside the intent that a wanted concept below may have, and the excluded ones
    /// that are as frequent. By ascending support.
    pub labels: Vec<LabelSupport>,
}

#[derive(Debug, Clone, Default)]
struct Level {
    node: Node,
    /// The branches still to be searched. They are the last of the walker's excluded labels.
    branches: Vec<LabelSupport>,
    intent_len: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Free,
    InIntent,
    Excluded,
}

/// One thread's place in the search.
#[derive(Clone)]
pub struct Walker<'a> {
    pub table: &'a Table,
    selection: Selection,
    /// The labels of the current node, in no order.
    pub intent: Vec<u32>,
    roles: Vec<Role>,
    tally: Vec<u32>,
    counted: Vec<LabelSupport>,
    narrowed: Extent,
}

/// Searches all of `table` within the size limits of `selection`. The threads take the branches of
/// the root in turn.
pub fn walk<G: Goal>(
    table: &Table,
    selection: Selection,
    threads: usize,
    control: &Control,
    new_goal: impl Fn() -> G + Sync,
) -> Result<()> {
    let n_labels = table.n_labels();
    let mut walker = Walker {
        table,
        selection,
        intent: Vec::new(),
        roles: vec![Role::Free; n_labels],
        tally: vec![0; n_labels],
        counted: Vec::new(),
        narrowed: Extent::default(),
    };
    let (mut root, mut goal) = (Level::default(), new_goal());
    root.node.extent = table.all_rows();
    let all: Vec<_> =
        (0..n_labels as u32).map(|label| LabelSupport { support: 0, label }).collect();
    walker.enter(&mut root, &all, &mut goal);
    goal.finish();

    let n_claimed = AtomicUsize::new(0);
    let run_thread = || {
        let (mut walker, mut levels, mut goal) = (walker.clone(), vec![root.clone()], new_goal());
        while let Some(n_left) =
            root.branches.len().checked_sub(n_claimed.fetch_add(1, Relaxed) + 1)
        {
            for taken in levels[0].branches.drain(n_left + 1..) {
                walker.roles[taken.label as usize] = Role::Free;
            }
            walker.search_last_branch(&mut levels, &mut goal, control)?;
        }
        goal.finish();
        Ok(())
    };
    with_threads(threads, || rayon::broadcast(|_| run_thread()).into_iter().collect())
}

impl Walker<'_> {
    pub fn is_free(&self, label: u32) -> bool {
        self.roles[label as usize] == Role::Free
    }

    /// The most rows of `extent` that share a label outside the intent.
    pub fn largest_support_below(&mut self, extent: &Extent) -> u32 {
        self.table.largest_support_below(extent, &mut self.tally, &mut self.counted)
    }

    /// Searches all below the last branch of `levels[0]`. The other levels are buffers.
    fn search_last_branch(
        &mut self,
        levels: &mut Vec<Level>,
        goal: &mut impl Goal,
        control: &Control,
    ) -> Result<()> {
        let mut depth = 0;
        loop {
            control.check()?;
            levels.resize_with(levels.len().max(depth + 2), Level::default);
            let (above, below) = levels.split_at_mut(depth + 1);
            let (parent, child) = (&mut above[depth], &mut below[0]);
            for label in self.intent.drain(parent.intent_len..) {
                self.roles[label as usize] = Role::Free;
            }
            if let Some(LabelSupport { support, label }) = parent.branches.pop() {
                self.add_to_intent(label);
                if goal.may_want(support) {
                    self.table.narrow(&parent.node.extent, label, &mut child.node.extent);
                    self.enter(child, &parent.node.labels, goal);
                    depth += usize::from(!child.branches.is_empty());
                }
            } else {
                depth -= 1;
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn add_to_intent(&mut self, label: u32) {
        self.roles[label as usize] = Role::InIntent;
        self.intent.push(label);
    }

    /// Completes a level that has just its extent and no branches, and visits it if it is of use.
    fn enter(&mut self, level: &mut Level, parent_labels: &[LabelSupport], goal: &mut impl Goal) {
        let is_of_use = self.close(&mut level.node, parent_labels, goal);
        level.intent_len = self.intent.len();
        let Selection { min_size, max_size, .. } = self.selection;
        let n_free = level.node.labels.iter().filter(|other| self.is_free(other.label)).count();
        if is_of_use && self.intent.len() <= max_size && self.intent.len() + n_free >= min_size {
            level.node.labels.sort_unstable();
            goal.visit(self, &level.node, &mut level.branches);
            if self.intent.len() == max_size {
                level.branches.clear();
            }
            for branch in &level.branches {
                self.roles[branch.label as usize] = Role::Excluded;
            }
        }
    }

    /// Adds the labels that `goal` needs to the intent, until it needs no more, and finds the labels
    /// of `node`. Returns false if one of those was excluded, or if too few rows are left.
    fn close(&mut self, node: &mut Node, parent_labels: &[LabelSupport], goal: &impl Goal) -> bool {
        let Node { extent, labels } = node;
        self.table.count(extent, parent_labels, &mut self.tally, &mut self.counted);
        while goal.may_want(extent.support) {
            let (support, counted) = (extent.support, take(&mut self.counted));
            labels.clear();
            let is_new = counted.iter().all(|&other| {
                let role = self.roles[other.label as usize];
                if role == Role::InIntent {
                    return true;
                }
                if !goal.needs_label(support, support - other.support) {
                    labels.extend(goal.may_want(other.support).then_some(other));
                    return true;
                }
                if role == Role::Free {
                    self.add_to_intent(other.label);
                    if other.support < support {
                        self.table.narrow(extent, other.label, &mut self.narrowed);
                        swap(extent, &mut self.narrowed);
                    }
                }
                role == Role::Free
            });
            self.counted = counted;
            if !is_new || extent.support == support {
                return is_new;
            }
            self.table.count(extent, labels, &mut self.tally, &mut self.counted);
        }
        false
    }
}
