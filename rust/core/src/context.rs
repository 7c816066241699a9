//! A formal context: which rows have which labels.

use crate::{Error, Result};

/// The most rows, and the most labels, that a context may have.
pub const MAX_SIDE: usize = 100_000_000;

/// A binary matrix as compressed sparse rows. Each row lists its labels in ascending order, once.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Context {
    offsets: Vec<usize>,
    labels: Vec<u32>,
    n_labels: usize,
}

impl Context {
    /// A context with no rows yet.
    pub fn new(n_labels: usize) -> Self {
        Self { offsets: vec![0], labels: Vec::new(), n_labels }
    }

    /// Copies rows that may lie anywhere in memory. Each must be fit for [`Self::push_row`].
    pub fn from_scattered_rows<'a>(
        rows: impl IntoIterator<Item = &'a [u32]>,
        n_labels: usize,
    ) -> Self {
        let mut context = Self::new(n_labels);
        let (mut rows, mut batch) = (rows.into_iter().peekable(), Vec::new());
        context.offsets.reserve(rows.size_hint().0);
        while rows.peek().is_some() {
            batch.extend(rows.by_ref().take(64));
            fetch_rows(batch.iter().copied());
            batch.drain(..).for_each(|row| context.push_row(row.iter().copied()));
        }
        context
    }

    /// The context whose row `k` lists the positions of the `keys` that equal `k`.
    pub fn positions_by_key(keys: Vec<u32>, n_keys: usize) -> Self {
        Self { offsets: (0..=keys.len()).collect(), labels: keys, n_labels: n_keys }.transpose()
    }

    /// Appends a row whose labels are strictly ascending and below `n_labels`.
    pub fn push_row(&mut self, labels: impl IntoIterator<Item = u32>) {
        let start = self.labels.len();
        self.labels.extend(labels);
        let row = &self.labels[start..];
        debug_assert!(row.is_sorted_by(|a, b| a < b));
        debug_assert!(row.last().is_none_or(|&last| (last as usize) < self.n_labels));
        self.offsets.push(self.labels.len());
    }

    /// Checks compressed sparse rows from outside. A row may be in any order and repeat a label.
    pub fn from_csr(
        mut offsets: Vec<usize>,
        mut labels: Vec<u32>,
        n_labels: usize,
    ) -> Result<Self> {
        let n_rows = offsets.len().saturating_sub(1);
        if n_rows > MAX_SIDE || n_labels > MAX_SIDE {
            return Err(Error::TooLarge(format!(
                "The data has {n_rows} rows and {n_labels} labels, and the limit for each is \
                 {MAX_SIDE}. Take a sample of the rows, or drop unused labels."
            )));
        }
        if offsets.first() != Some(&0) || offsets[n_rows] != labels.len() || !offsets.is_sorted() {
            return Err(Error::Input(
                "The row offsets of the sparse matrix do not match its entries. Build it again."
                    .into(),
            ));
        }
        let (mut start, mut kept) = (0, 0);
        for row in 0..n_rows {
            let (end, row_start) = (offsets[row + 1], kept);
            labels[start..end].sort_unstable();
            for at in start..end {
                let label = labels[at];
                if label as usize >= n_labels {
                    return Err(Error::Input(format!(
                        "Row {row} has label {label}, but there are {n_labels} labels. \
                         Number the labels from 0."
                    )));
                }
                if kept == row_start || labels[kept - 1] != label {
                    labels[kept] = label;
                    kept += 1;
                }
            }
            (start, offsets[row + 1]) = (end, kept);
        }
        labels.truncate(kept);
        labels.shrink_to_fit();
        Ok(Self { offsets, labels, n_labels })
    }

    pub fn n_rows(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn n_labels(&self) -> usize {
        self.n_labels
    }

    /// The number of label assignments: the cells of the matrix that are set.
    pub fn n_ones(&self) -> usize {
        self.labels.len()
    }

    /// The most labels that any row has.
    pub fn longest_row(&self) -> usize {
        self.rows().map(<[u32]>::len).max().unwrap_or(0)
    }

    /// Whether some row has every label. If none has, the bottom concept has no rows.
    pub fn has_full_row(&self) -> bool {
        self.rows().any(|row| row.len() == self.n_labels)
    }

    /// Where each row starts in [`Self::entries`], and where the last one ends.
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// The labels of all rows, one row after another.
    pub fn entries(&self) -> &[u32] {
        &self.labels
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u32] {
        &self.labels[self.offsets[row]..self.offsets[row + 1]]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        self.offsets.windows(2).map(|ends| &self.labels[ends[0]..ends[1]])
    }

    /// Brings `rows` into the processor's cache. Their waits for memory overlap here, as they do not
    /// in a loop that does more with each.
    pub fn fetch(&self, rows: &[u32]) {
        fetch_rows(rows.iter().map(|&row| self.row(row as usize)));
    }

    /// How many rows have each label.
    pub fn label_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.n_labels];
        for &label in &self.labels {
            counts[label as usize] += 1;
        }
        counts
    }

    /// The context whose row `j` lists the rows that have label `j`.
    pub fn transpose(&self) -> Self {
        // Shifted by one, each offset serves as its row's write position and ends up in place.
        let mut offsets = Vec::with_capacity(self.n_labels + 1);
        offsets.push(0);
        let mut start = 0;
        for count in self.label_counts() {
            offsets.push(start);
            start += count as usize;
        }
        let mut labels = vec![0; self.labels.len()];
        for (row, row_labels) in self.rows().enumerate() {
            for &label in row_labels {
                let next = &mut offsets[label as usize + 1];
                labels[*next] = row as u32;
                *next += 1;
            }
        }
        Self { offsets, labels, n_labels: self.n_rows() }
    }

    /// The given rows, in the given order. They must exist.
    pub fn take(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        Self::from_scattered_rows(rows.into_iter().map(|row| self.row(row)), self.n_labels)
    }

    /// The labels that all of `rows` have: every label, if there are no rows. They must exist.
    pub fn intent(&self, rows: impl IntoIterator<Item = usize>) -> Vec<u32> {
        let mut rows = rows.into_iter().map(|row| self.row(row));
        let Some(first) = rows.next() else {
            return (0..self.n_labels as u32).collect();
        };
        let mut shared = first.to_vec();
        for row in rows {
            if shared.is_empty() {
                break;
            }
            shared.retain(|label| row.binary_search(label).is_ok());
        }
        shared
    }

    /// The rows that have all of `labels`.
    pub fn extent(&self, labels: &[u32]) -> Vec<u32> {
        let has_all = |row: &[u32]| labels.iter().all(|label| row.binary_search(label).is_ok());
        (0..).zip(self.rows()).filter(|(_, row)| has_all(row)).map(|(at, _)| at).collect()
    }
}

fn fetch_rows<'a>(rows: impl Iterator<Item = &'a [u32]>) {
    let ends = |row: &[u32]| row.first().zip(row.last()).map_or(0, |(first, last)| first | last);
    std::hint::black_box(rows.map(ends).fold(0, |any, labels| any | labels));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{contexts, seeded};

    #[test]
    fn rows_from_outside_are_sorted_and_deduplicated() {
        let context = Context::from_csr(vec![0, 3, 3, 5], vec![2, 0, 2, 2, 2], 3).unwrap();
        assert_eq!(context.rows().collect::<Vec<_>>(), [&[0, 2][..], &[], &[2]]);
    }

    #[test]
    fn broken_rows_are_refused() {
        for (offsets, labels) in [
            (vec![], vec![]),
            (vec![0, 2], vec![0]),
            (vec![0, 2, 1], vec![0]),
            (vec![0, 1], vec![3]),
        ] {
            assert!(matches!(Context::from_csr(offsets, labels, 3), Err(Error::Input(_))));
        }
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn an_extent_is_an_intent_of_the_transpose(context in contexts(0..20, 0..20)) {
            let transposed = context.transpose();
            prop_assert_eq!(&transposed.transpose(), &context);
            for row in context.rows() {
                let labels = row.iter().map(|&label| label as usize);
                prop_assert_eq!(context.extent(row), transposed.intent(labels));
            }
        }
    }
}
