//! Finds, in one pass over an extent, what is left of it when each label is added.
//!
//! A set of rows is known by its *sum*: each word of its bitset times a random key for that word.
//! The sum is linear, so a word can be added row by row or all at once, whichever costs less.

use std::cmp::Reverse;

use super::columns::{Columns, RowWord, set_bits};
use crate::random::Random;
use crate::{Context, Control, Labelsets, Result};

/// A row is *long* if it has this many times the mean number of labels.
const LONG_TIMES_THE_MEAN: usize = 8;
/// The labels of an extent are found by scanning the sums of all labels, and not noted as they are
/// met, if one mean row for each word of the extent would hold at least one label in this many.
const SCAN_AT_ONE_LABEL_IN: usize = 2;

/// The distinct rows, in an order that packs extents into few words. Up to 64 long rows come first.
pub struct Rows {
    sets: Context,
    mean_length: usize,
    /// The number that each label has here: 0 for the most frequent, and so on.
    ranks: Vec<u32>,
    pub columns: Columns,
    /// For each word of 64 rows, the labels that they have.
    words: Vec<Word>,
    /// The long rows, as bits of the first word.
    long: u64,
    /// For each label, the long rows that have it.
    long_with: Vec<u64>,
}

struct Word {
    key: u64,
    /// Each label of these rows, and the rows that have it.
    labels: Vec<(u32, u64)>,
    /// If an extent has at least this many of the 64 rows, reading `labels` costs less than reading
    /// those rows.
    whole_from: u32,
}

impl Rows {
    /// Leaves out the labels that have fewer than `least` rows.
    pub fn new(labelsets: &Labelsets, least: u32, control: &Control) -> Result<Self> {
        let mut supports = vec![0; labelsets.sets.n_labels()];
        for (set, count) in labelsets.sets.rows().zip(&labelsets.counts) {
            set.iter().for_each(|&label| supports[label as usize] += count);
        }
        let mut by_support: Vec<usize> = (0..supports.len()).collect();
        by_support.sort_by_key(|&label| Reverse(supports[label]));
        let mut ranks = vec![0; supports.len()];
        (0..).zip(by_support).for_each(|(rank, label)| ranks[label] = rank);
        let n_kept = supports.iter().filter(|&&support| support >= least).count();
        let mut sets = replace_by_ranks(&labelsets.sets, &ranks, n_kept, control)?;
        if sets.n_ones() < labelsets.sets.n_ones() {
            sets = Labelsets::with_control(&sets, control)?.sets;
        }
        let (order, n_long) = packing_order(&sets);
        control.check()?;
        let sets = sets.take(order);
        let mut long_with = vec![0; sets.n_labels()];
        for (at, row) in sets.rows().take(n_long).enumerate() {
            row.iter().for_each(|&label| long_with[label as usize] |= 1 << at);
        }
        Ok(Self {
            words: words_of(&sets, control)?,
            columns: Columns::new(&sets),
            long: ((1u128 << n_long) - 1) as u64,
            long_with,
            mean_length: sets.n_ones().div_ceil(sets.n_rows().max(1)),
            ranks,
            sets,
        })
    }

    /// The keys are small enough that no sum overflows. So only the empty set has the sum 0, and a
    /// set has a greater sum than its subsets.
    pub fn draw_keys(&mut self, random: &mut Random) {
        let spare_bits = self.words.len().next_power_of_two().ilog2();
        self.words.iter_mut().for_each(|word| word.key = random.bits() >> spare_bits | 1);
    }

    /// The sum of a set of rows.
    pub fn sum(&self, extent: &[RowWord]) -> u128 {
        extent.iter().map(|&(at, bits)| self.words[at as usize].sum(bits)).sum()
    }

    /// Calls `add` with labels and sums that add up, for each label, to the sum of those rows
    /// among `bits` of word `at` that have it.
    #[inline(always)]
    fn read(&self, at: u32, bits: u64, mut add: impl FnMut(u32, u128)) {
        let word = &self.words[at as usize];
        if bits.count_ones() >= word.whole_from {
            word.labels.iter().for_each(|&(label, rows)| add(label, word.sum(rows & bits)));
        } else {
            for bit in set_bits(bits) {
                let (row, sum) = (self.sets.row((at * 64 + bit) as usize), word.sum(1 << bit));
                row.iter().for_each(|&label| add(label, sum));
            }
        }
    }

    /// `intents` with their labels as numbered here.
    pub fn renumber(&self, intents: &Context, control: &Control) -> Result<Context> {
        replace_by_ranks(intents, &self.ranks, self.sets.n_labels(), control)
    }
}

impl Word {
    fn sum(&self, rows: u64) -> u128 {
        u128::from(self.key) * u128::from(rows)
    }
}

/// `sets` with each label replaced by its rank, or left out if that is `n_kept` or more.
fn replace_by_ranks(
    sets: &Context,
    ranks: &[u32],
    n_kept: usize,
    control: &Control,
) -> Result<Context> {
    let (mut ranked, mut rare) = (Context::new(n_kept), Vec::new());
    for set in sets.rows() {
        control.check()?;
        // Most labels of a set are among the 128 most frequent. Setting a bit for each of those
        // puts them in order without a sort.
        let mut frequent = 0u128;
        for rank in set.iter().map(|&at| ranks[at as usize]).filter(|&at| (at as usize) < n_kept) {
            if rank < 128 { frequent |= 1 << rank } else { rare.push(rank) }
        }
        rare.sort_unstable();
        let high = set_bits((frequent >> 64) as u64).map(|bit| 64 + bit);
        ranked.push_row(set_bits(frequent as u64).chain(high).chain(rare.drain(..)));
    }
    Ok(ranked)
}

/// The long rows, then the others sorted by their most frequent labels; and the number of long
/// rows.
fn packing_order(sets: &Context) -> (Vec<usize>, usize) {
    let is_long =
        |&set: &usize| sets.row(set).len() * sets.n_rows() > LONG_TIMES_THE_MEAN * sets.n_ones();
    let mut order: Vec<usize> = (0..sets.n_rows()).filter(is_long).collect();
    order.sort_by_key(|&set| Reverse(sets.row(set).len()));
    order.truncate(64);
    let n_long = order.len();
    let bit = |&label: &u32| (1u64 << 63).checked_shr(label).unwrap_or(0);
    let bits = |set| sets.row(set).iter().map(bit).sum();
    let others = (0..sets.n_rows()).filter(|set| !is_long(set) || !order.contains(set));
    let mut keyed: Vec<(u64, usize)> = others.map(|set| (bits(set), set)).collect();
    keyed.sort_unstable();
    order.extend(keyed.into_iter().map(|(_, set)| set));
    (order, n_long)
}

fn words_of(sets: &Context, control: &Control) -> Result<Vec<Word>> {
    let mut rows_with = vec![0u64; sets.n_labels()];
    let mut used = Vec::new();
    let word_from = |first: usize| {
        control.check()?;
        let rows = first..sets.n_rows().min(first + 64);
        for row in rows.clone() {
            for &label in sets.row(row) {
                if rows_with[label as usize] == 0 {
                    used.push(label);
                }
                rows_with[label as usize] |= 1 << (row - first);
            }
        }
        let n_ones = sets.offsets()[rows.end] - sets.offsets()[first];
        let whole_from = (used.len() * rows.len()).div_ceil(n_ones.max(1)) as u32;
        let take = |label| (label, std::mem::take(&mut rows_with[label as usize]));
        Ok(Word { key: 0, labels: used.drain(..).map(take).collect(), whole_from })
    };
    (0..sets.n_rows()).step_by(64).map(word_from).collect()
}

/// One thread's sums of the rows of an extent that have each label.
pub struct Narrowing<'a> {
    rows: &'a Rows,
    sums: Vec<u128>,
    /// The labels whose sums are not 0.
    seen: Vec<u32>,
}

impl<'a> Narrowing<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        Self { rows, sums: vec![0; rows.sets.n_labels()], seen: Vec::new() }
    }

    /// Calls `visit` with each label that leaves some but not all of the extent, and the sum of what
    /// it leaves.
    ///
    /// Labels that leave only long rows may be skipped if that is less than another label leaves.
    /// If many leave all the long rows and nothing else, and no label leaves more, one of them is
    /// returned with its sum instead. So a long row is hardly ever read.
    pub fn narrow(
        &mut self,
        extent: &[RowWord],
        mut visit: impl FnMut(u32, u128),
    ) -> Option<(u32, u128)> {
        let (rows, whole) = (self.rows, self.rows.sum(extent));
        let long = extent.first().filter(|word| word.0 == 0).map_or(0, |word| word.1 & rows.long);
        let short =
            extent.iter().map(|&(at, bits)| (at, if at == 0 { bits & !long } else { bits }));
        // Where most labels will be met anyway, it is cheaper to look for them afterwards.
        if extent.len() * rows.mean_length * SCAN_AT_ONE_LABEL_IN >= self.sums.len() {
            let sums = &mut self.sums[..];
            short.for_each(|(at, bits)| rows.read(at, bits, |at, sum| sums[at as usize] += sum));
            for (first, sums) in (0..).step_by(64).zip(sums.chunks(64)) {
                let used = sums.iter().rev().fold(0, |used, &sum| used << 1 | u64::from(sum != 0));
                self.seen.extend(set_bits(used).map(|bit| first + bit));
            }
        } else {
            short.for_each(|(at, bits)| self.add(at, bits));
        }
        let only_long = if long == 0 { None } else { self.add_long(long, whole) };
        for label in self.seen.drain(..) {
            let sum = std::mem::take(&mut self.sums[label as usize]);
            if sum != whole {
                visit(label, sum);
            }
        }
        only_long
    }

    fn add(&mut self, at: u32, bits: u64) {
        self.rows.read(at, bits, |label, sum| {
            let total = &mut self.sums[label as usize];
            if *total == 0 && sum != 0 {
                self.seen.push(label);
            }
            *total += sum;
        });
    }

    /// Adds the `long` rows of an extent after the others.
    fn add_long(&mut self, long: u64, whole: u128) -> Option<(u32, u128)> {
        let Rows { sets, words, long_with, .. } = self.rows;
        let long_sum = words[0].sum(long);
        let keeps_long = |label: u32| long & !long_with[label as usize] == 0;
        let seen = &self.seen;
        let leaves_more = |&at: &u32| keeps_long(at) && self.sums[at as usize] + long_sum != whole;
        let mut only_long = None;
        if !seen.iter().any(leaves_more) {
            let shortest = sets.row(long.ilog2() as usize);
            let leaves_long = |&&label: &&u32| keeps_long(label) && self.sums[label as usize] == 0;
            let Some(&label) = shortest.iter().find(leaves_long).filter(|_| long_sum != whole)
            else {
                self.add(0, long);
                return None;
            };
            only_long = Some((label, long_sum));
        }
        for &label in seen {
            self.sums[label as usize] += words[0].sum(long & long_with[label as usize]);
        }
        only_long
    }
}
