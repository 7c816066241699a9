//! The distinct rows of a context.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::{Context, Control, Result};

/// The rows that are looked up together.
const BATCH: usize = 64;

/// The distinct labelsets of a context, in order of first appearance.
#[derive(Debug, Clone)]
pub struct Labelsets {
    /// One row per distinct labelset.
    pub sets: Context,
    /// How many rows have each labelset.
    pub counts: Vec<u32>,
    /// The labelset of each row.
    pub of_row: Vec<u32>,
}

impl Labelsets {
    pub fn new(context: &Context) -> Self {
        Self::with_control(context, &Control::default())
            .expect("nobody else can cancel this control")
    }

    /// As [`Self::new`], but it can be cancelled.
    pub fn with_control(context: &Context, control: &Control) -> Result<Self> {
        // A large table outgrows the processor's cache, so this one is small, and unlike a library's
        // lets a batch of look-ups wait for memory at once. A slot holds 1 + the number of a
        // labelset, and some of its hash in the bits above.
        let n_rows = context.n_rows();
        let mut slots = vec![0u32; 2 * n_rows];
        let number_bits = (n_rows as u32 + 1).next_power_of_two() - 1;
        let mut sets = Context::new(context.n_labels());
        let (mut counts, mut of_row) = (Vec::new(), Vec::with_capacity(n_rows));
        let mut batch = Vec::with_capacity(BATCH);
        for first in (0..n_rows).step_by(BATCH) {
            control.check()?;
            batch.extend((first..n_rows).take(BATCH).map(|row| {
                let row = context.row(row);
                let hash = FxBuildHasher.hash_one(row).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                (
                    row,
                    (((hash >> 32) * slots.len() as u64) >> 32) as usize,
                    hash as u32 & !number_bits,
                )
            }));
            std::hint::black_box(batch.iter().fold(0, |any, &(_, at, _)| any | slots[at]));
            for (row, mut at, tag) in batch.drain(..) {
                let set = loop {
                    if slots[at] == 0 {
                        sets.push_row(row.iter().copied());
                        counts.push(0);
                        slots[at] = tag | counts.len() as u32;
                        break counts.len() - 1;
                    }
                    let set = (slots[at] & number_bits) as usize - 1;
                    if slots[at] & !number_bits == tag && sets.row(set) == row {
                        break set;
                    }
                    at = if at + 1 == slots.len() { 0 } else { at + 1 };
                };
                counts[set] += 1;
                of_row.push(set as u32);
            }
        }
        Ok(Self { sets, counts, of_row })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::{contexts, seeded};

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn labelsets_rebuild_the_context(context in contexts(0..300, 0..12)) {
            let Labelsets { sets, counts, of_row } = Labelsets::new(&context);
            prop_assert_eq!(&sets.take(of_row.iter().map(|&set| set as usize)), &context);
            prop_assert_eq!(sets.n_rows(), context.rows().collect::<BTreeSet<_>>().len());
            let mut expected = vec![];
            for set in of_row {
                prop_assert!(set as usize <= expected.len(), "not in order of first appearance");
                expected.resize(expected.len().max(set as usize + 1), 0);
                expected[set as usize] += 1;
            }
            prop_assert_eq!(counts, expected);
        }
    }
}
