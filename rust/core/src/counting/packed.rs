//! A node of the search as its own small context: one bitset per column, over just its rows.

use super::bits::{covers, ensure_len, size};
use super::index::{RowIndex, positions_of_ones};
use super::threshold::SupportThreshold;
use crate::{Control, Result};

/// The columns are first the excluded ones, which an earlier branch owns, and then the candidates.
/// The concepts below the node are the frequent intersections of candidates that no excluded
/// column contains.
#[derive(Debug, Clone, Default)]
pub struct PackedNode {
    pub n_rows: usize,
    /// The words of one column; at least one.
    pub words: usize,
    /// The columns, one after another. The buffer may be longer than they are.
    pub columns: Vec<u64>,
    pub n_excluded: usize,
    /// The label of each candidate.
    pub labels: Vec<u32>,
    pub threshold: SupportThreshold,
    /// Built by [`Self::prune_and_sort`], if it will save time.
    pub index: RowIndex,
}

/// Buffers for [`PackedNode::prune_and_sort`].
#[derive(Default)]
pub struct PruneBuffers {
    /// `size << 32 | position` of each candidate to be branched on.
    order: Vec<u64>,
    /// The positions of the candidates that may join an intent but get no branch.
    non_branching: Vec<usize>,
    rows: Vec<u32>,
    columns: Vec<u64>,
    labels: Vec<u32>,
}

impl PackedNode {
    #[inline(always)]
    pub fn n_columns(&self) -> usize {
        self.n_excluded + self.labels.len()
    }

    #[inline(always)]
    pub fn excluded(&self) -> &[u64] {
        &self.columns[..self.n_excluded * self.words]
    }

    #[inline(always)]
    pub fn candidates(&self) -> &[u64] {
        &self.columns[self.n_excluded * self.words..self.n_columns() * self.words]
    }

    /// Drops and orders the candidates so that each branch leads to a concept of its own. Returns
    /// the number of branches, which are the first candidates.
    ///
    /// A candidate that an excluded column covers stays covered in every subset of this extent, so
    /// it is dropped for good. The rest are ordered by ascending size: then none covers a later
    /// one, and the branches with many candidates have few rows. Candidates that fail `is_branch`
    /// go after the branches. A candidate that equals an earlier one is dropped, unless
    /// `keep_duplicates` is set because intents need its label; then it goes after the branches
    /// too.
    #[inline(always)]
    pub fn prune_and_sort(
        &mut self,
        is_branch: impl Fn(u32) -> bool,
        keep_duplicates: bool,
        buffers: &mut PruneBuffers,
        control: &Control,
    ) -> Result<usize> {
        let PruneBuffers { order, non_branching, rows, columns, labels } = buffers;
        let words = self.words;
        self.index.clear();
        if self.is_worth_indexing() {
            self.index.build(&self.columns[..self.n_excluded * words], words, 0);
        }
        order.clear();
        non_branching.clear();
        for (at, candidate) in self.candidates().chunks_exact(words).enumerate() {
            control.check()?;
            let size = size(candidate);
            let is_covered = if self.index.is_built() {
                self.index.any_has_all(positions_of_ones(candidate, size, rows), self.n_excluded)
            } else {
                self.is_covered_by_excluded(candidate)
            };
            if is_covered {
                continue;
            }
            if is_branch(self.labels[at]) {
                order.push((size as u64) << 32 | at as u64);
            } else {
                non_branching.push(at);
            }
        }
        order.sort_unstable();

        let old = ensure_len(columns, self.candidates().len());
        old.copy_from_slice(self.candidates());
        std::mem::swap(labels, &mut self.labels);
        self.labels.clear();
        let new = &mut self.columns[self.n_excluded * words..];
        let (mut run_start, mut run_size) = (0, u64::MAX);
        for &key in order.iter() {
            control.check()?;
            let (at, kept) = (key as u32 as usize, self.labels.len());
            let candidate = &old[at * words..][..words];
            if key >> 32 != run_size {
                (run_start, run_size) = (kept, key >> 32);
            }
            let mut same_size = new[run_start * words..kept * words].chunks_exact(words);
            if same_size.any(|earlier| covers(earlier, candidate)) {
                non_branching.extend(keep_duplicates.then_some(at));
            } else {
                new[kept * words..][..words].copy_from_slice(candidate);
                self.labels.push(labels[at]);
            }
        }
        let n_branches = self.labels.len();
        for &at in non_branching.iter() {
            new[self.labels.len() * words..][..words].copy_from_slice(&old[at * words..][..words]);
            self.labels.push(labels[at]);
        }
        if self.index.is_built() {
            self.index.build(&self.columns[..self.n_columns() * words], words, self.n_excluded);
        }
        Ok(n_branches)
    }

    /// Building the index costs about as much as making a few children. It finds the columns that
    /// share two rows with a child. So it helps only in a large node where an extent needs two
    /// rows, and which is so sparse that most columns fail that test.
    #[inline(always)]
    fn is_worth_indexing(&self) -> bool {
        self.threshold.min_size == 2
            && self.words >= 2
            && self.labels.len() >= 8
            && self.n_columns() >= if cfg!(test) { 8 } else { 64 }
            && size(self.candidates()) < self.labels.len() * self.n_rows / 3
    }

    #[inline(always)]
    fn is_covered_by_excluded(&self, candidate: &[u64]) -> bool {
        if let &[word] = candidate {
            return self
                .excluded()
                .iter()
                .fold(false, |found, column| found | (word & !column == 0));
        }
        self.excluded().chunks_exact(self.words).any(|column| covers(column, candidate))
    }
}
