//! Finds many concepts at once, by trying every subset of a few rows or of a few candidates.

mod of_labels;
mod of_rows;

use std::ops::Range;

use of_labels::{LabelSubsets, MAX_LABELS};
use of_rows::{MAX_ROWS, RowSubsets};

use super::bits::{ones, size};
use super::packed::PackedNode;
use super::report::{Condition, Reporter};
use super::sink::Sink;
use crate::kernel::Kernel;

#[derive(Default)]
pub struct SubsetSolver {
    rows: RowSubsets,
    labels: LabelSubsets,
    /// The effort since this was last taken, in the units of the search.
    pub work: usize,
}

/// Whether one table for `n_labels` candidates costs less than leaving a candidate of `n_rows` rows
/// out of the table and searching its branch. The table doubles with each candidate, and a branch
/// grows with its rows.
#[inline(always)]
fn is_worth_a_table(n_labels: usize, n_rows: usize) -> bool {
    n_labels <= MAX_LABELS && 1 << n_labels <= 128 + 8 * n_rows
}

impl SubsetSolver {
    /// Finds all concepts below `node` and returns their number, if the node is small enough.
    #[inline(always)]
    pub fn finish<K: Kernel, S: Sink>(
        &mut self,
        kernel: K,
        node: &PackedNode,
        reporter: &mut Reporter<S>,
    ) -> Option<u64> {
        let n_labels = node.labels.len();
        if node.n_rows <= 8 || node.n_rows <= MAX_ROWS && n_labels > 6 {
            Some(self.solve_by_rows(kernel, node, reporter))
        } else if is_worth_a_table(n_labels, node.n_rows) {
            Some(self.solve_by_labels(kernel, node, 0..n_labels, reporter))
        } else {
            None
        }
    }

    /// Finds the concepts in and below the last few of the `n_branches` of a sorted node. Returns
    /// their number, and how many branches are left.
    #[inline(always)]
    pub fn finish_last_branches<K: Kernel, S: Sink>(
        &mut self,
        kernel: K,
        node: &PackedNode,
        n_branches: usize,
        reporter: &mut Reporter<S>,
    ) -> (u64, usize) {
        if n_branches == 0 {
            return (0, 0);
        }
        let mut first = n_branches - 1;
        while first > 0 && is_worth_a_table(n_branches - first + 1, size(node.candidate(first - 1)))
        {
            first -= 1;
        }
        (self.solve_by_labels(kernel, node, first..n_branches, reporter), first)
    }

    #[inline(always)]
    fn solve_by_rows<K: Kernel, S: Sink>(
        &mut self,
        kernel: K,
        node: &PackedNode,
        reporter: &mut Reporter<S>,
    ) -> u64 {
        let extents = self.rows.solve(kernel, node);
        self.work += 2 + node.n_columns() / 8 + extents.len() / 4;
        if !reporter.needs_each_concept_below() || extents.is_empty() {
            return size(extents) as u64;
        }
        self.work += size(extents) * (8 + node.labels.len()) / 64;
        let labels = node.candidates().iter().map(|&column| Some(Condition::within(column as u16)));
        let concepts = ones(extents).map(|extent| {
            let rows = [extent as u64];
            (extent, node.threshold.support(&rows, &rows, extent.count_ones() as usize))
        });
        reporter.report_subsets(node, labels, Condition::has, concepts)
    }

    #[inline(always)]
    fn solve_by_labels<K: Kernel, S: Sink>(
        &mut self,
        kernel: K,
        node: &PackedNode,
        range: Range<usize>,
        reporter: &mut Reporter<S>,
    ) -> u64 {
        self.labels.solve(kernel, node, range.clone());
        let blocks = (node.n_excluded + range.end).div_ceil(64);
        self.work += blocks * (2 + node.n_rows / 12 + (1 << range.len()) / 32)
            + 4 * node.threshold.weight_planes.len();
        if !reporter.needs_each_concept_below() {
            return self.labels.count(node);
        }
        self.work += 4 + node.labels.len() / 4 + (1 << range.len()) / 8;
        // A candidate past the branches equals one of them, and goes wherever that one goes.
        let labels = (0..node.labels.len()).map(|at| {
            let twin = if at < range.end {
                at.checked_sub(range.start)
            } else {
                range.clone().position(|branch| node.candidate(branch) == node.candidate(at))
            };
            twin.map(Condition::has)
        });
        let rows = |row| Condition::within(self.labels.subset_of_row(row));
        reporter.report_subsets(node, labels, rows, self.labels.intents(node))
    }
}
