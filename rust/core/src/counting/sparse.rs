//! Builds nodes straight from the labelsets.
//!
//! A node whose bitsets would be mostly zeros stays sparse: it lists the rows of each branch, and
//! its children are built here in turn.

use super::bits::ensure_len;
use super::packed::PackedNode;
use super::problem::Problem;
use crate::{Control, Result};

/// A node stays sparse if its bitsets would take more than this many machine words for each label
/// assignment in its rows. The tests' small contexts need a lower limit to have any sparse nodes.
const MAX_WORDS_PER_ONE: usize = if cfg!(test) { 1 } else { 4 };

/// Bitsets of more words than this (32 MB) may take only one word for each label assignment,
/// because every thread holds its own copy.
const LARGE_NODE_WORDS: usize = 1 << 22;

/// The labelsets of each branch of a sparse node.
#[derive(Debug, Default)]
pub struct RowLists {
    ends: Vec<usize>,
    sets: Vec<u32>,
}

impl RowLists {
    pub fn of(&self, branch: usize) -> &[u32] {
        &self.sets[if branch == 0 { 0 } else { self.ends[branch - 1] }..self.ends[branch]]
    }

    pub fn n_ones(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.sets[..])
    }
}

/// What [`NodeBuilder::classify_labels`] finds in the rows of a concept.
#[derive(Debug, Clone, Copy)]
pub struct RowSummary {
    pub support: usize,
    /// The number of label assignments.
    pub ones: usize,
    pub stays_sparse: bool,
}

/// Makes a node in two steps: [`Self::classify_labels`], then one of the `fill` methods.
pub struct NodeBuilder<'a> {
    problem: &'a Problem,
    weighted: bool,
    /// Whether each label belongs to an earlier branch.
    pub is_excluded: Vec<bool>,
    /// For each label: its number of rows while labels are classified, and its slot while a node is
    /// filled. At other times it is 0.
    tally: Vec<u32>,
    supports: Vec<u32>,
    /// The labels that occur in the rows being classified.
    touched: Vec<u32>,
    /// The labels of up to 64 rows, copied together.
    block: Vec<u32>,
    excluded: Vec<u32>,
    /// `size << 32 | label`.
    candidates: Vec<u64>,
}

impl<'a> NodeBuilder<'a> {
    pub fn new(problem: &'a Problem, weighted: bool) -> Self {
        let n_labels = problem.n_labels();
        Self {
            problem,
            weighted,
            is_excluded: vec![false; n_labels],
            tally: vec![0; n_labels],
            supports: vec![0; if problem.count_needs_weights() { n_labels } else { 0 }],
            touched: vec![0; n_labels + 1],
            block: Vec::new(),
            excluded: Vec::new(),
            candidates: Vec::new(),
        }
    }

    /// Sorts the labels of `sets` into those that all have, which go to `intent`, the excluded ones
    /// and the candidates. Returns `None` if the concept is an earlier branch's.
    #[inline(always)]
    pub fn classify_labels(
        &mut self,
        sets: &[u32],
        intent: &mut Vec<u32>,
        control: &Control,
    ) -> Result<Option<RowSummary>> {
        let Problem { sets: all, weights, min_support, .. } = self.problem;
        let (tally, touched) = (&mut self.tally[..], &mut self.touched[..]);
        let (mut n_touched, mut ones, mut support) = (0, 0, 0);
        for block in sets.chunks(64) {
            control.check()?;
            // The rows are scattered in memory. Reading the start of each in a loop of its own lets
            // the CPU fetch many of them at once.
            let mut rows = [&[][..]; 64];
            for (row, &set) in rows.iter_mut().zip(block) {
                *row = all.row(set as usize);
                support += weights[set as usize] as usize;
            }
            std::hint::black_box(rows.iter().filter_map(|row| row.first()).fold(0, |a, b| a ^ b));
            self.block.clear();
            rows[..block.len()].iter().for_each(|row| self.block.extend_from_slice(row));
            for &label in &self.block {
                let count = &mut tally[label as usize];
                touched[n_touched] = label;
                n_touched += usize::from(*count == 0);
                *count += 1;
            }
            ones += self.block.len();
            for (row, &set) in rows.iter().zip(block).filter(|_| self.problem.count_needs_weights())
            {
                row.iter()
                    .for_each(|&label| self.supports[label as usize] += weights[set as usize]);
            }
        }

        intent.clear();
        let excluded = ensure_len(&mut self.excluded, n_touched);
        let candidates = ensure_len(&mut self.candidates, n_touched);
        let (mut n_excluded, mut n_candidates, mut is_new) = (0, 0, true);
        for &label in &touched[..n_touched] {
            let size = std::mem::take(&mut tally[label as usize]);
            let weight = self.supports.get_mut(label as usize).map_or(size, std::mem::take);
            let is_excluded = self.is_excluded[label as usize];
            if size as usize == sets.len() {
                intent.push(label);
                is_new &= !is_excluded;
                continue;
            }
            let is_frequent = (size >= 2) & (weight as usize >= *min_support);
            excluded[n_excluded] = label;
            candidates[n_candidates] = u64::from(size) << 32 | u64::from(label);
            n_excluded += usize::from(is_frequent & is_excluded);
            n_candidates += usize::from(is_frequent & !is_excluded);
        }
        self.excluded.truncate(n_excluded);
        self.candidates.truncate(n_candidates);
        let bitset_words = (n_excluded + n_candidates) * sets.len().div_ceil(64);
        let stays_sparse =
            bitset_words > (ones * MAX_WORDS_PER_ONE).min(ones.max(LARGE_NODE_WORDS));
        Ok(is_new.then_some(RowSummary { support, ones, stays_sparse }))
    }

    pub fn has_candidates(&self) -> bool {
        !self.candidates.is_empty()
    }

    /// Makes a sparse node of the `sets` whose labels were just classified. Its branches go to
    /// `labels`, smallest first.
    #[inline(always)]
    pub fn fill_lists(
        &mut self,
        sets: &[u32],
        is_branch: impl Fn(u32) -> bool,
        labels: &mut Vec<u32>,
        lists: &mut RowLists,
        control: &Control,
    ) -> Result<()> {
        self.candidates.retain(|&key| is_branch(key as u32));
        self.candidates.sort_unstable();
        labels.clear();
        labels.extend(self.candidates.iter().map(|&key| key as u32));
        lists.ends.clear();
        let mut total = 0;
        for &key in &self.candidates {
            lists.ends.push(total);
            self.tally[key as u32 as usize] = lists.ends.len() as u32;
            total += (key >> 32) as usize;
        }
        let listed = ensure_len(&mut lists.sets, total);
        for &set in sets {
            control.check()?;
            for &label in self.problem.sets.row(set as usize) {
                if let Some(branch) = self.tally[label as usize].checked_sub(1) {
                    let end = &mut lists.ends[branch as usize];
                    listed[*end] = set;
                    *end += 1;
                }
            }
        }
        labels.iter().for_each(|&label| self.tally[label as usize] = 0);
        Ok(())
    }

    /// Makes a packed node of the `sets` whose labels were just classified.
    #[inline(always)]
    pub fn fill_packed(
        &mut self,
        sets: &[u32],
        node: &mut PackedNode,
        control: &Control,
    ) -> Result<()> {
        let Problem { sets: all, weights, min_support, .. } = self.problem;
        self.candidates.sort_unstable();
        node.labels.clear();
        node.labels.extend(self.candidates.iter().map(|&key| key as u32));
        (node.n_rows, node.words, node.n_excluded) =
            (sets.len(), sets.len().div_ceil(64), self.excluded.len());
        let (words, n_columns) = (node.words, node.n_columns());
        let labels = self.excluded.iter().chain(&node.labels);
        for (slot, &label) in (1..).zip(labels.clone()) {
            self.tally[label as usize] = slot;
        }

        // One word of every column at a time. Slot 0 takes the labels that have no column.
        let columns = ensure_len(&mut node.columns, n_columns * words);
        self.candidates.clear();
        let stripe = ensure_len(&mut self.candidates, n_columns + 1);
        for (word, block) in sets.chunks(64).enumerate() {
            control.check()?;
            for (bit, &set) in block.iter().enumerate() {
                for &label in all.row(set as usize) {
                    stripe[self.tally[label as usize] as usize] |= 1 << bit;
                }
            }
            for (column, bits) in columns.chunks_exact_mut(words).zip(&mut stripe[1..]) {
                column[word] = std::mem::take(bits);
            }
        }
        labels.for_each(|&label| self.tally[label as usize] = 0);

        let threshold = &mut node.threshold;
        (threshold.min_size, threshold.min_support, threshold.base_support) = (2, *min_support, 0);
        threshold.weight_planes.clear();
        for (row, &set) in sets.iter().enumerate().filter(|_| self.weighted) {
            let duplicates = weights[set as usize] - 1;
            for plane in 0..(u32::BITS - duplicates.leading_zeros()) as usize {
                threshold
                    .weight_planes
                    .resize(threshold.weight_planes.len().max((plane + 1) * words), 0);
                threshold.weight_planes[plane * words + row / 64] |=
                    u64::from(duplicates >> plane & 1) << (row % 64);
            }
        }
        Ok(())
    }
}
