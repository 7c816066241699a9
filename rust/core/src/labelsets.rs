//! The distinct rows of a context.

use std::hash::BuildHasher;
use std::ops::Range;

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
        let (mut keys, mut masks, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
        let (has_masks, n_slots) = (context.n_labels() <= 64, slots.len() as u64);
        for first in (0..n_rows).step_by(BATCH) {
            control.check()?;
            let rows = first..n_rows.min(first + BATCH);
            keys.clear();
            if has_masks {
                keys.extend(label_masks(context, rows.clone(), &mut scratch));
            } else {
                keys.extend(rows.clone().map(|row| FxBuildHasher.hash_one(context.row(row))));
            }
            let place_and_tag = |&key: &u64| {
                let hash = (key ^ key >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                ((((hash >> 32) * n_slots) >> 32) as usize, hash as u32 & !number_bits)
            };
            std::hint::black_box(keys.iter().fold(0, |any, key| any | slots[place_and_tag(key).0]));
            for (row, key) in rows.zip(&keys) {
                let (mut at, tag) = place_and_tag(key);
                let set = loop {
                    if slots[at] == 0 {
                        sets.push_row(context.row(row).iter().copied());
                        masks.extend(has_masks.then_some(*key));
                        counts.push(0);
                        slots[at] = tag | counts.len() as u32;
                        break counts.len() - 1;
                    }
                    let set = (slots[at] & number_bits) as usize - 1;
                    let is_equal = || {
                        masks
                            .get(set)
                            .map_or_else(|| sets.row(set) == context.row(row), |mask| mask == key)
                    };
                    if slots[at] & !number_bits == tag && is_equal() {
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

/// Each of `rows` as one bit for each of up to 64 labels. One pass over all their labels spares a
/// loop for each row, whose end the CPU would mispredict.
fn label_masks(
    context: &Context,
    rows: Range<usize>,
    running: &mut Vec<u64>,
) -> impl Iterator<Item = u64> {
    let offsets = &context.offsets()[rows.start..=rows.end];
    let (start, mut toggled) = (offsets[0], 0);
    running.clear();
    running.push(0);
    running.extend(context.entries()[start..offsets[rows.len()]].iter().map(|label| {
        toggled ^= 1 << label;
        toggled
    }));
    offsets.windows(2).map(move |ends| running[ends[0] - start] ^ running[ends[1] - start])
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
        fn labelsets_rebuild_the_context(
            few_labels in contexts(0..300, 0..12), n_unused in prop_oneof![Just(0u32), 50..70u32]
        ) {
            let mut context = Context::new(few_labels.n_labels() + n_unused as usize);
            few_labels.rows().for_each(|row| context.push_row(row.iter().map(|label| label + n_unused)));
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
