//! A node of the search as its own small context: one bitset per column, over just its rows.

use super::bits::{Scale, covers, room, size};
use super::index::{RowIndex, ones};
use crate::{Control, Result};

/// The columns are first the excluded ones, which an earlier branch owns, and then the candidates.
/// The concepts below the node are the frequent intersections of candidates that no excluded
/// column contains.
#[derive(Debug, Clone, Default)]
pub struct Packed {
    pub n_rows: usize,
    /// The words of one column; at least one.
    pub words: usize,
    /// It may be longer than the columns in it.
    pub columns: Vec<u64>,
    pub n_excluded: usize,
    /// The label of each candidate.
    pub labels: Vec<u32>,
    pub scale: Scale,
    /// Built by [`Self::settle`] where it pays.
    pub index: RowIndex,
}

/// Buffers for [`Packed::settle`].
#[derive(Default)]
pub struct Settling {
    order: Vec<u64>,
    passengers: Vec<usize>,
    rows: Vec<u32>,
    columns: Vec<u64>,
    labels: Vec<u32>,
}

impl Packed {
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

    /// Makes each candidate one concept, and returns how many are to be branched on.
    ///
    /// A candidate that an excluded column covers stays covered in every subset of this extent,
    /// so it is dropped for good. The rest are ordered by ascending size: then none covers a later
    /// one, and the branches with many candidates have few rows. Candidates that fail `is_branch`
    /// go last. So does one that equals an earlier one, if its label is wanted for intents.
    #[inline(always)]
    pub fn settle(
        &mut self,
        is_branch: impl Fn(u32) -> bool,
        keep_twins: bool,
        buffers: &mut Settling,
        control: &Control,
    ) -> Result<usize> {
        let Settling { order, passengers, rows, columns, labels } = buffers;
        let words = self.words;
        self.index.clear();
        if self.wants_index() {
            self.index.build(&self.columns[..self.n_excluded * words], words, 0);
        }
        order.clear();
        passengers.clear();
        for (at, candidate) in self.candidates().chunks_exact(words).enumerate() {
            control.check()?;
            let size = size(candidate);
            let is_covered = if self.index.is_built() {
                self.index.any_has_all(ones(candidate, size, rows), self.n_excluded)
            } else {
                self.excluded_cover(candidate)
            };
            if is_covered {
                continue;
            }
            if is_branch(self.labels[at]) {
                order.push((size as u64) << 32 | at as u64);
            } else {
                passengers.push(at);
            }
        }
        order.sort_unstable();

        let old = room(columns, self.candidates().len());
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
                passengers.extend(keep_twins.then_some(at));
            } else {
                new[kept * words..][..words].copy_from_slice(candidate);
                self.labels.push(labels[at]);
            }
        }
        let n_branches = self.labels.len();
        for &at in passengers.iter() {
            new[self.labels.len() * words..][..words].copy_from_slice(&old[at * words..][..words]);
            self.labels.push(labels[at]);
        }
        if self.index.is_built() {
            self.index.build(&self.columns[..self.n_columns() * words], words, self.n_excluded);
        }
        Ok(n_branches)
    }

    /// Building the index costs about as much as a few children. It tells only which columns have
    /// two rows, so it is for nodes in which that is needed, and is what most columns fail.
    #[inline(always)]
    fn wants_index(&self) -> bool {
        self.scale.min_size == 2
            && self.words >= 2
            && self.labels.len() >= 8
            && self.n_columns() >= if cfg!(test) { 8 } else { 64 }
            && size(self.candidates()) < self.labels.len() * self.n_rows / 3
    }

    #[inline(always)]
    fn excluded_cover(&self, candidate: &[u64]) -> bool {
        if let &[word] = candidate {
            return self
                .excluded()
                .iter()
                .fold(false, |found, column| found | (word & !column == 0));
        }
        self.excluded().chunks_exact(self.words).any(|column| covers(column, candidate))
    }
}
