//! A context laid out for counting the rows that each label has in an extent.
//!
//! A node here holds only its extent, and reads the shared columns. The search for rules needs the
//! overlaps of pairs of labels too, so each node of `rules::columns` holds columns of its own.

use std::cmp::Reverse;

use crate::kernel::CpuPath;
use crate::{Context, Control, Result};

/// The bitsets may take one word for each label assignment, or this many words if that is more.
const ALWAYS_ALLOWED_WORDS: usize = if cfg!(test) { 8 } else { 1 << 20 };

/// Up to 64 rows of an extent: the position of a word of its bitset, and that word, which is not 0.
type Word = (u32, u64);

/// A set of rows of a [`Table`].
#[derive(Debug, Clone, Default)]
pub struct Extent {
    words: Vec<Word>,
    pub support: u32,
}

/// A label, and how many rows of some extent have it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LabelSupport {
    pub support: u32,
    pub label: u32,
}

pub struct Table {
    /// Sorted by their most frequent labels, so that an extent takes few words.
    rows: Context,
    columns: Vec<Column>,
    path: CpuPath,
}

/// The rows of a label. The most frequent labels get bitsets.
enum Column {
    Bitset(Vec<u64>),
    Words(Vec<Word>),
}

impl Table {
    pub fn new(context: &Context, path: CpuPath, control: &Control) -> Result<Self> {
        let counts = context.label_counts();
        let mut by_frequency: Vec<usize> = (0..counts.len()).collect();
        by_frequency.sort_by_key(|&label| Reverse(counts[label]));
        let mut key_bits = vec![0u64; counts.len()];
        for (&label, place) in by_frequency.iter().zip((0..64).rev()) {
            key_bits[label] = 1 << place;
        }
        let key = |row: &[u32]| row.iter().fold(0, |key, &label| key | key_bits[label as usize]);
        let mut order: Vec<(u64, usize)> = context.rows().map(key).zip(0..).collect();
        order.sort_unstable();
        control.check()?;
        let rows = context.take(order.into_iter().map(|(_, row)| row));

        let n_words = rows.n_rows().div_ceil(64).max(1);
        let mut columns: Vec<_> = counts.iter().map(|_| Column::Words(Vec::new())).collect();
        for &label in by_frequency.iter().take(rows.n_ones().max(ALWAYS_ALLOWED_WORDS) / n_words) {
            columns[label] = Column::Bitset(vec![0; n_words]);
        }
        for (row, labels) in (0u32..).zip(rows.rows()) {
            control.check()?;
            let (at, bit) = (row / 64, 1 << (row % 64));
            for &label in labels {
                match &mut columns[label as usize] {
                    Column::Bitset(words) => words[at as usize] |= bit,
                    Column::Words(words) => match words.last_mut() {
                        Some((last, word)) if *last == at => *word |= bit,
                        _ => words.push((at, bit)),
                    },
                }
            }
        }
        Ok(Self { rows, columns, path })
    }

    pub fn n_labels(&self) -> usize {
        self.columns.len()
    }

    pub fn all_rows(&self) -> Extent {
        let n_rows = self.rows.n_rows();
        let word = |first: usize| (first as u32 / 64, !0 >> (64 - (n_rows - first).min(64)));
        Extent { words: (0..n_rows).step_by(64).map(word).collect(), support: n_rows as u32 }
    }

    /// Makes `part` the rows of `extent` that have `label`.
    pub fn narrow(&self, extent: &Extent, label: u32, part: &mut Extent) {
        part.words.clear();
        match &self.columns[label as usize] {
            Column::Bitset(bitset) => {
                part.words.resize(extent.words.len(), (0, 0));
                let mut n_kept = 0;
                for &(at, word) in &extent.words {
                    let shared = word & bitset[at as usize];
                    part.words[n_kept] = (at, shared);
                    n_kept += usize::from(shared != 0);
                }
                part.words.truncate(n_kept);
            }
            Column::Words(column) => {
                let mut pair = [&column[..], &extent.words[..]];
                pair.sort_by_key(|words| words.len());
                let [shorter, longer] = pair;
                part.words.extend(shorter.iter().filter_map(|&(at, word)| {
                    let found = longer.binary_search_by_key(&at, |&(at, _)| at).ok()?;
                    Some((at, word & longer[found].1)).filter(|&(_, shared)| shared != 0)
                }));
            }
        }
        part.support = part.words.iter().map(|(_, word)| word.count_ones()).sum();
    }

    /// Writes the supports in `extent` of `labels` to `found`. If reading the rows costs less than
    /// intersecting those columns, it does as [`Self::count_all`] instead.
    pub fn count(
        &self,
        extent: &Extent,
        labels: &[LabelSupport],
        tally: &mut [u32],
        found: &mut Vec<LabelSupport>,
    ) {
        // Reading a label of a row costs about twice as much as intersecting a word.
        let mean_length = self.rows.n_ones() / self.rows.n_rows().max(1) + 2;
        let reading_cost = 2 * extent.support as usize * mean_length;
        if labels.len() * (extent.words.len() + 2) > reading_cost
            || !self.count_by_columns(extent, labels, found)
        {
            self.count_all(extent, tally, found);
        }
    }

    /// Tells whether it succeeded, which it does if each of the labels has a bitset.
    fn count_by_columns(
        &self,
        extent: &Extent,
        labels: &[LabelSupport],
        found: &mut Vec<LabelSupport>,
    ) -> bool {
        found.clear();
        self.path.with_cpu_features(
            #[inline(always)]
            || {
                for &LabelSupport { label, .. } in labels {
                    let Column::Bitset(bitset) = &self.columns[label as usize] else {
                        return false;
                    };
                    let mut support = 0;
                    for &(at, word) in &extent.words {
                        support += (word & bitset[at as usize]).count_ones();
                    }
                    found.push(LabelSupport { support, label });
                }
                true
            },
        )
    }

    /// The most rows of `extent` that share a label which not all of them have. The buffers are those
    /// of [`Self::count_all`].
    pub fn largest_support_below(
        &self,
        extent: &Extent,
        tally: &mut [u32],
        found: &mut Vec<LabelSupport>,
    ) -> u32 {
        self.count_all(extent, tally, found);
        let supports = found.iter().map(|counted| counted.support);
        supports.filter(|&support| support < extent.support).max().unwrap_or(0)
    }

    /// Writes the support of every label that occurs in `extent` to `found`. `tally` has a 0 for each
    /// label, before and after.
    fn count_all(&self, extent: &Extent, tally: &mut [u32], found: &mut Vec<LabelSupport>) {
        found.clear();
        for &(at, mut word) in &extent.words {
            while word != 0 {
                for &label in self.rows.row((64 * at + word.trailing_zeros()) as usize) {
                    if tally[label as usize] == 0 {
                        found.push(LabelSupport { support: 0, label });
                    }
                    tally[label as usize] += 1;
                }
                word &= word - 1;
            }
        }
        for LabelSupport { support, label } in found {
            *support = std::mem::take(&mut tally[*label as usize]);
        }
    }
}
