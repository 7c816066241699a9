//! The distinct rows of a context.

use rustc_hash::FxHashMap;

use crate::{Context, Control, Result};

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
        let mut seen: FxHashMap<&[u32], u32> = FxHashMap::default();
        // Growing a large table would hash every row again, and that could not be cancelled.
        seen.reserve(context.n_rows());
        let mut sets = Context::new(context.n_labels());
        let mut counts = Vec::new();
        let mut of_row = Vec::with_capacity(context.n_rows());
        for row in context.rows() {
            control.check()?;
            let set = *seen.entry(row).or_insert_with(|| {
                sets.push_row(row.iter().copied());
                counts.push(0);
                counts.len() as u32 - 1
            });
            counts[set as usize] += 1;
            of_row.push(set);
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
        fn labelsets_rebuild_the_context(context in contexts(0..40, 0..6)) {
            let Labelsets { sets, counts, of_row } = Labelsets::new(&context);
            prop_assert_eq!(&sets.take(of_row.iter().map(|&set| set as usize)), &context);
            prop_assert_eq!(sets.n_rows(), context.rows().collect::<BTreeSet<_>>().len());
            prop_assert_eq!(counts.iter().sum::<u32>() as usize, context.n_rows());
        }
    }
}
