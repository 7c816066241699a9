//! The few labelsets that are far longer than the others, such as a row with every label.
//!
//! Such a row is in very many nodes, and reading it would be nearly all their cost. But a node
//! often needs only the labels of its other rows, and can look up which long rows have those.

use crate::Context;

/// A set of long rows. They are the first labelsets of a problem.
pub type LongSet = u16;

/// A row is long if it has this many times the labels of the mean row.
const TIMES_THE_MEAN: usize = if cfg!(test) { 3 } else { 64 };

/// Those of the row `lengths` that count as long, longest first.
pub fn long_lengths(lengths: impl ExactSizeIterator<Item = usize> + Clone) -> Vec<usize> {
    let least = TIMES_THE_MEAN * lengths.clone().sum::<usize>() / lengths.len().max(1);
    let mut long: Vec<usize> = lengths.filter(|&length| length > least).collect();
    long.sort_unstable_by(|a, b| b.cmp(a));
    long.truncate(LongSet::BITS as usize);
    long
}

#[derive(Debug)]
pub struct LongRows {
    pub len: usize,
    /// The long rows that have each label. It is empty if there are none.
    of_label: Vec<LongSet>,
}

impl LongRows {
    /// `sets` must be ordered longest first.
    pub fn new(sets: &Context) -> Self {
        let len = long_lengths(sets.rows().map(<[u32]>::len)).len();
        let mut of_label = vec![0; if len > 0 { sets.n_labels() } else { 0 }];
        for (at, row) in sets.rows().take(len).enumerate() {
            row.iter().for_each(|&label| of_label[label as usize] |= 1 << at);
        }
        Self { len, of_label }
    }

    /// The long rows among `sets`, which are in ascending order.
    #[inline(always)]
    pub fn among(&self, sets: &[u32]) -> LongSet {
        sets.iter()
            .take_while(|&&set| (set as usize) < self.len)
            .fold(0, |long, set| long | 1 << set)
    }

    /// Those of `rows` that have `label`.
    #[inline(always)]
    pub fn with_label(&self, rows: LongSet, label: u32) -> LongSet {
        self.of_label.get(label as usize).map_or(0, |with_label| with_label & rows)
    }
}

/// Finds an excluded label that some long rows all have.
pub struct CoverFinder {
    /// For each set of long rows, the label that was found last time.
    last_found: Vec<u32>,
}

impl CoverFinder {
    pub fn new(long_rows: &LongRows) -> Self {
        Self { last_found: vec![0; 1 << long_rows.len] }
    }

    pub fn find(
        &mut self,
        sets: &Context,
        long_rows: &LongRows,
        rows: LongSet,
        is_excluded: &[bool],
    ) -> Option<u32> {
        let covers =
            |&label: &u32| is_excluded[label as usize] && long_rows.with_label(rows, label) == rows;
        let last_found = &mut self.last_found[rows as usize];
        if !covers(last_found) {
            let shortest = sets.row(rows.ilog2() as usize);
            *last_found = shortest.iter().copied().find(covers)?;
        }
        Some(*last_found)
    }
}
