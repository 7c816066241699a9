//! An index that finds the rows with a given set of labels.

use crate::Context;

/// Words are combined a cache line at a time, which the compiler turns into vector code.
type Block = [u64; 8];
const BLOCK_ROWS: usize = 512;

/// Up to 64 rows of a bitset: the position of a word, and that word, which is not 0.
pub type RowWord = (u32, u64);

/// The rows of each label, in memory proportional to the number of label assignments.
#[derive(Debug)]
pub struct Columns {
    lists: Context,
    /// Empty for a label whose bitset would be larger than its list.
    bitsets: Vec<Vec<Block>>,
    signatures: Vec<u64>,
}

/// A one-word digest of a set. A subset's digest has no bit that the set's lacks.
fn signature(labels: &[u32]) -> u64 {
    labels.iter().fold(0, |bits, label| bits | 1 << (label.wrapping_mul(0x9E37_79B9) >> 26))
}

/// The positions of the set bits in `word`, in ascending order.
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}

impl Columns {
    pub fn new(context: &Context) -> Self {
        let lists = context.transpose();
        let bitset = |rows: &[u32]| {
            if rows.len() * 32 < context.n_rows() {
                return Vec::new();
            }
            let mut blocks = vec![Block::default(); context.n_rows().div_ceil(BLOCK_ROWS)];
            for &row in rows {
                blocks.as_flattened_mut()[row as usize / 64] |= 1 << (row % 64);
            }
            blocks
        };
        let bitsets = lists.rows().map(bitset).collect();
        Self { lists, bitsets, signatures: context.rows().map(signature).collect() }
    }

    /// The rows that have `label`.
    pub fn rows(&self, label: u32) -> &[u32] {
        self.lists.row(label as usize)
    }

    pub fn has(&self, row: u32, label: u32) -> bool {
        match self.bitsets[label as usize].as_flattened() {
            [] => self.rows(label).binary_search(&row).is_ok(),
            words => words[row as usize / 64] >> (row % 64) & 1 == 1,
        }
    }

    /// Whether every row with `label` has `other`.
    pub fn implies(&self, label: u32, other: u32) -> bool {
        if self.rows(label).len() > self.rows(other).len() {
            return false;
        }
        let words = |label: u32| self.bitsets[label as usize].as_flattened();
        match words(label) {
            [] => self.rows(label).iter().all(|&row| self.has(row, other)),
            own => own.iter().zip(words(other)).all(|(own, other)| own & !other == 0),
        }
    }

    /// Visits the rows that have all of `labels` in ascending order, while `visit` returns true.
    /// Returns whether it always did.
    pub fn visit_extent(&self, labels: &[u32], visit: impl FnMut(u32) -> bool) -> bool {
        self.visit_extent_from(0, labels, visit)
    }

    /// The same, among the rows from `first` on.
    pub fn visit_extent_from(
        &self,
        first: u32,
        labels: &[u32],
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        let mut labels = labels.to_vec();
        labels.sort_unstable_by_key(|&label| self.rows(label).len());
        let Some((&rarest, others)) = labels.split_first() else {
            return (first..self.signatures.len() as u32).all(visit);
        };
        let blocks = &self.bitsets[rarest as usize];
        if blocks.is_empty() {
            let (rows, wanted) = (self.rows(rarest), signature(others));
            return rows[rows.partition_point(|&row| row < first)..]
                .iter()
                .filter(|&&row| wanted & !self.signatures[row as usize] == 0)
                .filter(|&&row| others.iter().all(|&label| self.has(row, label)))
                .all(|&row| visit(row));
        }
        for (at, &block) in blocks.iter().enumerate().skip(first as usize / BLOCK_ROWS) {
            let shared = others.iter().try_fold(block, |shared, &label| {
                let other = &self.bitsets[label as usize][at];
                let shared: Block = std::array::from_fn(|word| shared[word] & other[word]);
                (shared.iter().fold(0, |any, word| any | word) != 0).then_some(shared)
            });
            let starts = ((at * BLOCK_ROWS) as u32..).step_by(64);
            for (start, mut word) in starts.zip(shared.into_iter().flatten()) {
                while word != 0 {
                    let row = start + word.trailing_zeros();
                    if row >= first && !visit(row) {
                        return false;
                    }
                    word &= word - 1;
                }
            }
        }
        true
    }

    /// The sum of `weight` over the rows that have all of `labels`.
    pub fn sum_over_extent(&self, labels: &[u32], weight: impl Fn(usize) -> u64) -> u64 {
        let mut total = 0u64;
        self.visit_extent(labels, |row| {
            total = total.wrapping_add(weight(row as usize));
            true
        });
        total
    }

    /// The rows that have `label`, as words.
    pub fn words(&self, label: u32) -> Vec<RowWord> {
        let word = |rows: &[u32]| (rows[0] / 64, rows.iter().map(|row| 1 << (row % 64)).sum());
        self.rows(label).chunk_by(|a, b| a / 64 == b / 64).map(word).collect()
    }

    /// All the rows, as words.
    pub fn all_words(&self) -> Vec<RowWord> {
        (0..).zip(self.signatures.chunks(64).map(|rows| !0 >> (64 - rows.len()))).collect()
    }

    /// Writes the part of `extent` that has `label` to `part`, and returns its length.
    pub fn narrow(&self, extent: &[RowWord], label: u32, part: &mut [RowWord]) -> usize {
        let mut n_kept = 0;
        let mut keep = |word: RowWord| {
            part[n_kept] = word;
            n_kept += usize::from(word.1 != 0);
        };
        let wanted = signature(&[label]);
        let has = |row: u32| self.signatures[row as usize] & wanted != 0 && self.has(row, label);
        match self.bitsets[label as usize].as_flattened() {
            [] => extent.iter().for_each(|&(at, bits)| {
                let kept = set_bits(bits).filter(|bit| has(at * 64 + bit));
                keep((at, kept.fold(0, |bits, bit| bits | 1 << bit)));
            }),
            words => extent.iter().for_each(|&(at, bits)| keep((at, bits & words[at as usize]))),
        }
        n_kept
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{random_context, seeded};

    proptest! {
        #![proptest_config(seeded(24))]

        // The densities lie on both sides of the switch from lists to bitsets.
        #[test]
        fn it_agrees_with_a_scan(rows in 0..1300usize, density in 0.01..0.06, seed: u64) {
            let context = random_context(rows, 12, density, seed);
            let columns = Columns::new(&context);
            for (first, labels) in (0..).zip(context.rows()).step_by(7) {
                let mut found = Vec::new();
                columns.visit_extent_from(first, labels, |row| { found.push(row); true });
                let mut expected = context.extent(labels);
                expected.retain(|&row| row >= first);
                prop_assert_eq!(found, expected);
            }
            for (a, b) in (0..12).flat_map(|a| (0..12).map(move |b| (a, b))) {
                let expected = context.extent(&[a]) == context.extent(&[a, b]);
                prop_assert_eq!(columns.implies(a, b), expected);
            }
        }
    }
}
