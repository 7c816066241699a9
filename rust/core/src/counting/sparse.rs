//! Builds nodes straight from the labelsets.
//!
//! A node whose bitsets would be mostly zeros stays sparse: it lists the rows of each branch, and
//! its children are built here in turn.

use super::bits::{ensure_len, ones};
use super::long_rows::{CoverFinder, LongSet};
use super::packed::PackedNode;
use super::problem::Problem;
use crate::{Context, Control, Result};

/// A node stays sparse if its bitsets would take more than this many machine words for each label
/// assignment in its rows. The tests' small contexts need a lower limit to have any sparse nodes.
const MAX_WORDS_PER_ASSIGNMENT: usize = if cfg!(test) { 1 } else { 4 };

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
    /// Whether no earlier branch has this concept.
    pub is_new: bool,
    /// The number of label assignments that were read.
    pub n_read: usize,
    pub stays_sparse: bool,
}

/// Makes a node in two steps: [`Self::classify_labels`], then one of the `fill` methods.
pub struct NodeBuilder<'a> {
    problem: &'a Problem,
    /// Whether the concepts are to be listed, and not just counted.
    is_listing: bool,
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
    covers: CoverFinder,
    /// The long rows, among those being classified, that are looked up and not read.
    unread: LongSet,
    excluded: Vec<u32>,
    /// Each candidate as `size << 32 | label`, so that sorting the words sorts by size.
    candidates: Vec<u64>,
}

impl<'a> NodeBuilder<'a> {
    pub fn new(problem: &'a Problem, is_listing: bool) -> Self {
        let n_labels = problem.n_labels();
        Self {
            problem,
            is_listing,
            is_excluded: vec![false; n_labels],
            tally: vec![0; n_labels],
            supports: vec![0; if problem.count_needs_weights() { n_labels } else { 0 }],
            touched: vec![0; n_labels + 1],
            block: Vec::new(),
            covers: CoverFinder::new(&problem.long_rows),
            unread: 0,
            excluded: Vec::new(),
            candidates: Vec::new(),
        }
    }

    /// Sorts the labels of `sets` into those that all have, which go to `intent`, the excluded ones
    /// and the candidates.
    pub fn classify_labels(
        &mut self,
        sets: &[u32],
        intent: &mut Vec<u32>,
        control: &Control,
    ) -> Result<RowSummary> {
        let Problem { sets: all, weights, min_support, long_rows, .. } = self.problem;
        // A label that only long rows have is not needed if those rows are too few for an extent,
        // or if an excluded label covers them.
        let long = long_rows.among(sets);
        let (n_long, mut cover) = (long.count_ones() as usize, None);
        if n_long > 1 {
            cover = self.covers.find(all, long_rows, long, &self.is_excluded);
        }
        self.unread = if cover.is_some() || n_long == 1 && sets.len() > 1 { long } else { 0 };
        let (mut n_touched, n_read) =
            self.tally_rows(&sets[self.unread.count_ones() as usize..], control)?;
        let (tally, touched) = (&mut self.tally[..], &mut self.touched[..]);
        if self.unread != 0 {
            if let Some(cover) = cover.filter(|&cover| tally[cover as usize] == 0) {
                touched[n_touched] = cover;
                n_touched += 1;
            }
            for &label in &touched[..n_touched] {
                let rows = long_rows.with_label(long, label);
                tally[label as usize] += rows.count_ones();
                if let Some(support) = self.supports.get_mut(label as usize) {
                    *support += ones(&[rows.into()]).map(|set| weights[set]).sum::<u32>();
                }
            }
        }

        // Most labels have just one of the rows, so a short loop drops those first.
        let candidates = ensure_len(&mut self.candidates, n_touched);
        let (mut n_repeated, least) = (0, sets.len().min(2) as u32);
        for &label in &touched[..n_touched] {
            let size = std::mem::take(&mut tally[label as usize]);
            candidates[n_repeated] = u64::from(size) << 32 | u64::from(label);
            n_repeated += usize::from(size >= least);
        }
        intent.clear();
        let excluded = ensure_len(&mut self.excluded, n_repeated);
        let (mut n_excluded, mut n_candidates, mut is_new) = (0, 0, true);
        for at in 0..n_repeated {
            let (size, label) = ((candidates[at] >> 32) as usize, candidates[at] as u32);
            let is_excluded = self.is_excluded[label as usize];
            if size == sets.len() {
                intent.push(label);
                is_new &= !is_excluded;
                continue;
            }
            let is_frequent =
                self.supports.get(label as usize).map_or(size, |&sum| sum as usize) >= *min_support;
            (excluded[n_excluded], candidates[n_candidates]) = (label, candidates[at]);
            n_excluded += usize::from(is_frequent & is_excluded);
            n_candidates += usize::from(is_frequent & !is_excluded);
        }
        if !self.supports.is_empty() {
            touched[..n_touched].iter().for_each(|&label| self.supports[label as usize] = 0);
        }
        self.excluded.truncate(n_excluded);
        self.candidates.truncate(n_candidates);

        let long_sets = &sets[self.unread.count_ones() as usize..n_long];
        let n_ones =
            n_read - long_sets.iter().map(|&set| all.row(set as usize).len()).sum::<usize>();
        let bitset_words = (n_excluded + n_candidates) * sets.len().div_ceil(64);
        let stays_sparse = sets.len() > 64
            && bitset_words > (n_ones * MAX_WORDS_PER_ASSIGNMENT).min(n_ones.max(LARGE_NODE_WORDS));
        Ok(RowSummary { is_new, n_read, stays_sparse })
    }

    /// Adds `sets` to the tally. Returns how many labels they touch, and how many they hold in all.
    #[inline(always)]
    fn tally_rows(&mut self, sets: &[u32], control: &Control) -> Result<(usize, usize)> {
        let (tally, touched) = (&mut self.tally[..], &mut self.touched[..]);
        let (mut n_touched, mut n_read) = (0, 0);
        let mut rows = [&[][..]; 64];
        for block in sets.chunks(64) {
            control.check()?;
            let rows = fetch_rows(&self.problem.sets, block, &mut rows);
            self.block.clear();
            rows.iter().for_each(|row| self.block.extend_from_slice(row));
            for &label in &self.block {
                let count = &mut tally[label as usize];
                touched[n_touched] = label;
                n_touched += usize::from(*count == 0);
                *count += 1;
            }
            n_read += self.block.len();
            if !self.supports.is_empty() {
                for (row, &set) in rows.iter().zip(block) {
                    let weight = self.problem.weights[set as usize];
                    row.iter().for_each(|&label| self.supports[label as usize] += weight);
                }
            }
        }
        Ok((n_touched, n_read))
    }

    pub fn has_candidates(&self) -> bool {
        !self.candidates.is_empty()
    }

    /// Makes a sparse node of the `sets` whose labels were just classified. Its branches, or those
    /// among the ascending `branches`, go to `labels`, smallest first.
    pub fn fill_lists(
        &mut self,
        sets: &[u32],
        branches: Option<&[u32]>,
        labels: &mut Vec<u32>,
        lists: &mut RowLists,
        control: &Control,
    ) -> Result<()> {
        if let Some(branches) = branches {
            self.candidates.retain(|&key| branches.binary_search(&(key as u32)).is_ok());
        }
        let long_rows = &self.problem.long_rows;
        match long_rows.among(sets) {
            0 => self.candidates.sort_unstable(),
            // Early labels with many long rows spare the later branches from reading those.
            long => self.candidates.sort_unstable_by_key(|&key| {
                let n_long = long_rows.with_label(long, key as u32).count_ones();
                ((key >> 32) as u32 - n_long, !n_long, key as u32)
            }),
        }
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
        if self.unread != 0 {
            for (&label, end) in labels.iter().zip(&mut lists.ends) {
                for set in ones(&[long_rows.with_label(self.unread, label).into()]) {
                    listed[*end] = set as u32;
                    *end += 1;
                }
            }
        }
        let mut rows = [&[][..]; 64];
        for block in sets[self.unread.count_ones() as usize..].chunks(64) {
            control.check()?;
            for (row, &set) in fetch_rows(&self.problem.sets, block, &mut rows).iter().zip(block) {
                for &label in *row {
                    if let Some(branch) = self.tally[label as usize].checked_sub(1) {
                        let end = &mut lists.ends[branch as usize];
                        listed[*end] = set;
                        *end += 1;
                    }
                }
            }
        }
        labels.iter().for_each(|&label| self.tally[label as usize] = 0);
        Ok(())
    }

    /// Makes a packed node of the `sets` whose labels were just classified.
    pub fn fill_packed(
        &mut self,
        sets: &[u32],
        node: &mut PackedNode,
        control: &Control,
    ) -> Result<()> {
        let Problem { sets: all, weights, min_support, .. } = self.problem;
        node.index.reset(0, 0);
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
        let (mut rows, tally) = ([&[][..]; 64], &self.tally[..]);
        let mut n_unread = self.unread.count_ones() as usize;
        for (bit, &set) in sets[..n_unread].iter().enumerate() {
            for (bits, &label) in stripe[1..].iter_mut().zip(labels.clone()) {
                *bits |= u64::from(self.problem.long_rows.with_label(1 << set, label) != 0) << bit;
            }
        }
        for (word, block) in sets.chunks(64).enumerate() {
            control.check()?;
            for (bit, row) in fetch_rows(all, block, &mut rows)
                .iter()
                .enumerate()
                .skip(std::mem::take(&mut n_unread))
            {
                for &label in *row {
                    stripe[tally[label as usize] as usize] |= 1 << bit;
                }
            }
            for (column, bits) in columns.chunks_exact_mut(words).zip(&mut stripe[1..]) {
                column[word] = std::mem::take(bits);
            }
        }
        labels.for_each(|&label| self.tally[label as usize] = 0);

        let is_transposed = self.problem.is_transposed();
        if self.is_listing && is_transposed {
            let origin = node.origin.get_or_insert_default();
            sets.clone_into(&mut origin.sets);
            origin.common_sets.clear();
        }
        let is_weighted = self.is_listing && !is_transposed || self.problem.count_needs_weights();
        let threshold = &mut node.threshold;
        (threshold.min_size, threshold.min_support, threshold.base_support) = (2, *min_support, 0);
        threshold.weight_planes.clear();
        for (row, &set) in sets.iter().enumerate().filter(|_| is_weighted) {
            let duplicates = weights[set as usize] - 1;
            for plane in 0..(u32::BITS - duplicates.leading_zeros()) as usize {
                threshold
                    .weight_planes
                    .resize(threshold.weight_planes.len().max((plane + 1) * words), 0);
                threshold.weight_planes[plane * words + row / 64] |=
                    u64::from(duplicates >> plane & 1) << (row % 64);
            }
        }
        threshold.finish_planes(words);
        Ok(())
    }
}

/// The labels of up to 64 `sets`. They are scattered in memory, and reading the start of each in a
/// loop of its own lets the CPU fetch many at once.
#[inline(always)]
fn fetch_rows<'a, 'b>(
    all: &'a Context,
    sets: &[u32],
    rows: &'b mut [&'a [u32]; 64],
) -> &'b [&'a [u32]] {
    let rows = &mut rows[..sets.len()];
    for (row, &set) in rows.iter_mut().zip(sets) {
        *row = all.row(set as usize);
    }
    std::hint::black_box(rows.iter().filter_map(|row| row.first()).fold(0, |a, b| a ^ b));
    rows
}
