//! The rows that have a set of labels, as one sparse bitset for each further label.

use std::cmp::Reverse;
use std::ops::Range;

use crate::kernel::CpuPath;
use crate::{Context, Control, Result};

/// A context with only its frequent labels, which are numbered from the most frequent.
pub struct RankedContext {
    /// Similar rows lie together, so that a bitset of rows has few words that are not zero.
    rows: Context,
    rows_of_label: Context,
    /// The position of each label in the given context.
    original: Vec<u32>,
}

impl RankedContext {
    pub fn new(context: &Context, min_support: u32, control: &Control) -> Result<Self> {
        let counts = context.label_counts();
        let is_frequent = |&label: &u32| counts[label as usize] >= min_support;
        let mut original: Vec<u32> = (0..counts.len() as u32).filter(is_frequent).collect();
        original.sort_by_key(|&label| Reverse(counts[label as usize]));
        let by_rank = context.transpose().take(original.iter().map(|&label| label as usize));
        control.check()?;
        let rows = by_rank.transpose();
        drop(by_rank);
        control.check()?;
        let first_64 = |row: &[u32]| -> u64 {
            row.iter().take_while(|&&label| label < 64).map(|label| 1 << (63 - label)).sum()
        };
        let mut order: Vec<(u64, usize)> = rows.rows().map(first_64).zip(0..).collect();
        order.sort_unstable();
        control.check()?;
        let rows = rows.take(order.into_iter().map(|(_, row)| row));
        Ok(Self { rows_of_label: rows.transpose(), rows, original })
    }

    pub fn n_labels(&self) -> usize {
        self.original.len()
    }

    pub fn n_rows(&self) -> u32 {
        self.rows.n_rows() as u32
    }

    pub fn support(&self, label: u32) -> u32 {
        self.rows_of_label.row(label as usize).len() as u32
    }

    pub fn original(&self, label: u32) -> u32 {
        self.original[label as usize]
    }

    /// Renumbers `labels` as in the given context, in ascending order.
    pub fn restore(&self, labels: &mut [u32]) {
        labels.iter_mut().for_each(|label| *label = self.original(*label));
        labels.sort_unstable();
    }
}

/// One word of a bitset: a bit for each of the 64 rows from `64 * at` on.
#[derive(Clone, Copy, Default)]
struct Word {
    at: u32,
    bits: u64,
}

pub struct Column {
    pub label: u32,
    pub support: u32,
    words: Range<usize>,
}

/// The columns of the other labels, cut down to the rows that have a set of labels.
#[derive(Default)]
pub struct Columns {
    /// The labels that all of the rows have, and that the parent's did not all have.
    pub shared: Vec<u32>,
    /// The frequent labels that some of the rows lack, in ascending order.
    pub columns: Vec<Column>,
    /// Only words that are not zero. It may be longer than the columns need.
    words: Vec<Word>,
}

impl Columns {
    fn words_of(&self, column: &Column) -> &[Word] {
        &self.words[column.words.clone()]
    }
}

/// Makes [`Columns`], with the buffers of one thread.
pub struct Projector<'a> {
    data: &'a RankedContext,
    path: CpuPath,
    /// For each label. All three are zero between calls.
    bits: Vec<u64>,
    supports: Vec<u32>,
    cursors: Vec<usize>,
    /// The labels met so far. It has one spare entry, because a label is written before it is known
    /// to be new.
    seen: Vec<u32>,
    /// One column with its zero words. It is all zero between calls.
    dense: Vec<u64>,
}

impl<'a> Projector<'a> {
    pub fn new(data: &'a RankedContext, path: CpuPath) -> Self {
        let n_labels = data.n_labels();
        Self {
            data,
            path,
            bits: vec![0; n_labels],
            supports: vec![0; n_labels],
            cursors: vec![0; n_labels],
            seen: vec![0; n_labels + 1],
            dense: vec![0; data.rows.n_rows().div_ceil(64)],
        }
    }

    /// The labels that at least `min_support` rows have with `pivot`, with the numbers of those rows.
    pub fn count_with(&mut self, pivot: u32, min_support: u32) -> Vec<(u32, u32)> {
        let (supports, seen, mut n_seen) = (&mut self.supports[..], &mut self.seen[..], 0);
        for block in self.data.rows_of_label.row(pivot as usize).chunks(64) {
            self.data.rows.fetch(block);
            for &row in block {
                for &label in self.data.rows.row(row as usize) {
                    // The CPU would mispredict a branch on whether the label is new.
                    seen[n_seen] = label;
                    n_seen += usize::from(supports[label as usize] == 0);
                    supports[label as usize] += 1;
                }
            }
        }
        let counted = |&label: &u32| (label, std::mem::take(&mut supports[label as usize]));
        seen[..n_seen].iter().map(counted).filter(|&(_, both)| both >= min_support).collect()
    }

    /// The columns of the rows that have `pivot`. It numbers these rows anew, without gaps.
    pub fn of_label(&mut self, pivot: u32, min_support: u32) -> Columns {
        let rows = self.data.rows_of_label.row(pivot as usize);
        let (mut labels, mut by_block) = (Vec::new(), Vec::new());
        let (bits, seen) = (&mut self.bits[..], &mut self.seen[..]);
        for (at, block) in (0..).zip(rows.chunks(64)) {
            self.data.rows.fetch(block);
            let mut n_seen = 0;
            for (bit, &row) in block.iter().enumerate() {
                for &label in self.data.rows.row(row as usize) {
                    seen[n_seen] = label;
                    n_seen += usize::from(bits[label as usize] == 0);
                    bits[label as usize] |= 1 << bit;
                }
            }
            for &label in &seen[..n_seen] {
                let (label, bits) = (label as usize, std::mem::take(&mut bits[label as usize]));
                if self.supports[label] == 0 {
                    labels.push(label);
                }
                self.supports[label] += bits.count_ones();
                self.cursors[label] += 1;
                by_block.push((label, Word { at, bits }));
            }
        }
        let is_frequent = |label: usize| self.supports[label] >= min_support;
        let mut frequent: Vec<usize> =
            labels.iter().copied().filter(|&at| is_frequent(at)).collect();
        frequent.sort_unstable();
        let (mut found, mut end) = (Columns::default(), 0);
        for label in frequent {
            let (start, support) = (end, self.supports[label]);
            end += std::mem::replace(&mut self.cursors[label], start);
            if support as usize == rows.len() {
                found.shared.push(label as u32);
            } else {
                found.columns.push(Column { label: label as u32, support, words: start..end });
            }
        }
        found.words.resize(end, Word::default());
        for (label, word) in by_block.into_iter().filter(|&(label, _)| is_frequent(label)) {
            found.words[self.cursors[label]] = word;
            self.cursors[label] += 1;
        }
        for label in labels {
            (self.supports[label], self.cursors[label]) = (0, 0);
        }
        found
    }

    /// Fills `child` with the `wanted` columns of those rows of `parent` that have `pivot`.
    /// `min_support` is from 1 to the pivot's support.
    pub fn narrow(
        &mut self,
        parent: &Columns,
        pivot: &Column,
        min_support: u32,
        wanted: impl Fn(u32) -> bool,
        child: &mut Columns,
    ) {
        child.shared.clear();
        child.columns.clear();
        self.with_dense(
            parent.words_of(pivot),
            #[inline(always)]
            |dense| {
                let mut start = 0;
                for column in &parent.columns {
                    if column.support < min_support || !wanted(column.label) {
                        continue;
                    }
                    let words = parent.words_of(column);
                    if child.words.len() < start + words.len() {
                        child.words.resize(start + words.len(), Word::default());
                    }
                    let (kept, mut end, mut support) = (&mut child.words[..], start, 0);
                    for word in words {
                        let bits = word.bits & dense[word.at as usize];
                        kept[end] = Word { at: word.at, bits };
                        end += usize::from(bits != 0);
                        support += bits.count_ones();
                    }
                    if support == pivot.support {
                        child.shared.push(column.label);
                    } else if support >= min_support {
                        let (label, words) = (column.label, start..end);
                        child.columns.push(Column { label, support, words });
                        start = end;
                    }
                }
            },
        );
    }

    /// Of `others`, each with a least overlap, reports those that share so many rows with `column`.
    /// It gives up on one as soon as too many of its rows lie outside.
    pub fn overlaps(
        &mut self,
        node: &Columns,
        column: &Column,
        others: &[(&Column, u32)],
        mut report: impl FnMut(&Column, u32),
    ) {
        self.with_dense(
            node.words_of(column),
            #[inline(always)]
            |dense| {
                'others: for &(other, least) in others {
                    if column.support < least || other.label == column.label {
                        continue;
                    }
                    let mut overlap = other.support;
                    for word in node.words_of(other) {
                        overlap -= (word.bits & !dense[word.at as usize]).count_ones();
                        if overlap < least {
                            continue 'others;
                        }
                    }
                    report(other, overlap);
                }
            },
        );
    }

    /// Calls `work` on the whole bitset of `words`, compiled with the CPU's own count of bits.
    fn with_dense(&mut self, words: &[Word], work: impl FnOnce(&[u64])) {
        words.iter().for_each(|word| self.dense[word.at as usize] = word.bits);
        let dense = &self.dense[..];
        self.path.with_cpu_features(
            #[inline(always)]
            || work(dense),
        );
        words.iter().for_each(|word| self.dense[word.at as usize] = 0);
    }
}
