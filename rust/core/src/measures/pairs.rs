//! How often two labels occur together, and what follows from it.

use crate::{Context, Control, Result};

/// The 2 × 2 table of two labels, by its margins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PairTable {
    pub rows: u32,
    /// The rows that have the first label.
    pub a: u32,
    /// The rows that have the second label.
    pub b: u32,
    /// The rows that have both.
    pub both: u32,
}

impl PairTable {
    /// Exactly 0 for independent labels. There must be at least one row.
    pub fn mutual_information(self) -> f64 {
        let [rows, a, b, both] = [self.rows, self.a, self.b, self.both].map(f64::from);
        let term = |cell: f64, margins: f64| {
            if cell > 0.0 { cell * (cell * rows / margins).log2() } else { 0.0 }
        };
        let agreeing = term(both, a * b) + term(rows - a - b + both, (rows - a) * (rows - b));
        let differing = term(a - both, a * (rows - b)) + term(b - both, b * (rows - a));
        ((agreeing + differing) / rows).max(0.0)
    }

    /// Pearson's correlation, and 0 if either label is constant.
    pub fn correlation(self) -> f64 {
        let [rows, a, b, both] = [self.rows, self.a, self.b, self.both].map(f64::from);
        let spread = ((a * (rows - a)) * (b * (rows - b))).sqrt();
        if spread > 0.0 { ((both * rows - a * b) / spread).clamp(-1.0, 1.0) } else { 0.0 }
    }
}

/// Counts the rows that a label shares with each earlier label, in memory proportional to the
/// number of label assignments.
///
/// Listing the pairs of a row takes time in proportion to its length squared. Long rows are
/// therefore held as bitsets, where 64 rows together take time in proportion to the number of
/// labels squared.
pub struct Cooccurrence {
    short_rows: Context,
    short_rows_of_label: Context,
    /// For each label, `words` words with one bit per long row.
    long_rows_of_label: Vec<u64>,
    words: usize,
}

impl Cooccurrence {
    pub fn new(context: &Context) -> Self {
        let n_labels = context.n_labels();
        let could_be_long = |row: &&[u32]| row.len() > n_labels / 8;
        let lengths = context.rows().filter(could_be_long).map(|row| row.len() as f64);
        let words = lengths.clone().count().div_ceil(64);
        let use_bitsets = words as f64 * (n_labels as f64).powi(2) < lengths.map(|n| n * n).sum();
        let words = if use_bitsets { words } else { 0 };

        let mut short_rows = Context::new(n_labels);
        let mut long_rows_of_label = vec![0; words * n_labels];
        let mut n_long = 0;
        for row in context.rows().filter(|row| row.len() > 1) {
            if use_bitsets && could_be_long(&row) {
                for &label in row {
                    long_rows_of_label[label as usize * words + n_long / 64] |= 1 << (n_long % 64);
                }
                n_long += 1;
            } else {
                short_rows.push_row(row.iter().copied());
            }
        }
        Self { short_rows_of_label: short_rows.transpose(), short_rows, long_rows_of_label, words }
    }

    /// Adds to `counts[b]`, for each `b < a`, the rows that have both labels. Returns an upper
    /// bound on the number of counts that it changed.
    pub fn count(&self, a: usize, counts: &mut [u32]) -> usize {
        let mut n_increments = 0;
        self.for_each_in_short_rows(a, |b| {
            counts[b] += 1;
            n_increments += 1;
        });
        let own = &self.long_rows_of_label[a * self.words..][..self.words];
        if own.iter().any(|&word| word != 0) {
            let others = self.long_rows_of_label.chunks_exact(self.words);
            for (count, other) in counts[..a].iter_mut().zip(others) {
                *count += own.iter().zip(other).map(|(x, y)| (x & y).count_ones()).sum::<u32>();
            }
            n_increments += a;
        }
        n_increments
    }

    /// Calls `take(b, count)` for each count that [`Self::count`] changed, and sets it back to 0.
    /// `n_increments` is what that call returned.
    pub(super) fn drain(
        &self,
        a: usize,
        n_increments: usize,
        counts: &mut [u32],
        mut take: impl FnMut(usize, u32),
    ) {
        let visit = |b: usize| {
            if counts[b] > 0 {
                take(b, std::mem::take(&mut counts[b]));
            }
        };
        if n_increments >= a {
            (0..a).for_each(visit)
        } else {
            self.for_each_in_short_rows(a, visit)
        }
    }

    fn for_each_in_short_rows(&self, a: usize, mut visit: impl FnMut(usize)) {
        for &row in self.short_rows_of_label.row(a) {
            let labels = self.short_rows.row(row as usize).iter().map(|&b| b as usize);
            labels.take_while(|&b| b < a).for_each(&mut visit);
        }
    }
}

/// A symmetric `measure` of every pair of labels, as a row-major square matrix.
pub fn pair_matrix(
    context: &Context,
    measure: impl Fn(PairTable) -> f64,
    control: &Control,
) -> Result<Vec<f64>> {
    let (rows, n_labels) = (context.n_rows() as u32, context.n_labels());
    let (counts, together) = (context.label_counts(), Cooccurrence::new(context));
    let mut matrix = vec![0.0; n_labels * n_labels];
    let mut both = vec![0; n_labels];
    for a in 0..n_labels {
        control.check()?;
        both.fill(0);
        together.count(a, &mut both);
        both[a] = counts[a];
        for b in 0..=a {
            let value = measure(PairTable { rows, a: counts[a], b: counts[b], both: both[b] });
            matrix[a * n_labels + b] = value;
            matrix[b * n_labels + a] = value;
        }
    }
    Ok(matrix)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{contexts, seeded};

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn counts_are_the_sizes_of_extents(context in contexts(1..150, 1..40)) {
            let n_labels = context.n_labels();
            let counts = pair_matrix(&context, |table| table.both.into(), &Control::default());
            for (at, count) in counts.unwrap().into_iter().enumerate() {
                let pair = [(at / n_labels) as u32, (at % n_labels) as u32];
                prop_assert_eq!(count as usize, context.extent(&pair).len());
            }
        }
    }
}
