//! The rows and labels that are not the intersection of others.

use rayon::prelude::*;

use super::{Columns, Concepts, LabelOrder};
use crate::control::with_threads;
use crate::{Context, Control, Labelsets, Result};

/// Whether each row differs from the intersection of the rows that strictly contain it.
/// The rows must be distinct. The intersection of no rows is the set of all labels.
pub fn join_irreducible(sets: &Context, threads: usize, control: &Control) -> Result<Vec<bool>> {
    // In order of size, the strict supersets of a row are a suffix, and the nearest come first.
    let mut by_size: Vec<usize> = (0..sets.n_rows()).collect();
    by_size.sort_by_key(|&set| sets.row(set).len());
    let sorted = sets.take(by_size);
    let sizes: Vec<usize> = sorted.rows().map(<[u32]>::len).collect();
    let columns = Columns::new(&sorted);
    let is_irreducible = |set: &[u32]| {
        let larger = sizes.partition_point(|&size| size <= set.len()) as u32;
        let mut gained: Option<Vec<u32>> = None;
        set.len() < sets.n_labels()
            && columns.visit_extent_from(larger, set, |superset| {
                let gained = gained.get_or_insert_with(|| {
                    let labels = sorted.row(superset as usize).iter().copied();
                    labels.filter(|label| set.binary_search(label).is_err()).collect()
                });
                gained.retain(|&label| columns.has(superset, label));
                !gained.is_empty()
            })
    };
    with_threads(threads, || {
        let rows = (0..sets.n_rows()).into_par_iter();
        rows.map(|set| control.check().map(|()| is_irreducible(sets.row(set)))).collect()
    })
}

impl Concepts {
    /// The concepts with exactly one lower cover, in the order of their first rows.
    pub fn join_irreducible(context: &Context, threads: usize, control: &Control) -> Result<Self> {
        let Labelsets { sets, counts, .. } = Labelsets::new(context);
        let irreducible = join_irreducible(&sets, threads, control)?;
        let intents = sets.take((0..sets.n_rows()).filter(|&set| irreducible[set]));
        let columns = Columns::new(&sets);
        let support = |at| {
            control.check()?;
            Ok(columns.sum_over_extent(intents.row(at), |set| counts[set].into()) as u32)
        };
        let supports =
            with_threads(threads, || (0..intents.n_rows()).into_par_iter().map(support).collect())?;
        Ok(Self { intents, supports })
    }

    /// The concepts with exactly one upper cover, in the order of their first labels.
    pub fn meet_irreducible(context: &Context, control: &Control) -> Result<Self> {
        let order = LabelOrder::new(context, control)?;
        let mut found = Self { intents: Context::new(context.n_labels()), supports: Vec::new() };
        for label in order.irreducible_labels() {
            control.check()?;
            found.intents.push_row(order.closure(label));
            found.supports.push(order.supports[label as usize]);
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{contexts, seeded};

    fn by_definition(sets: &Context) -> Vec<bool> {
        let irreducible = |(at, set): (usize, &[u32])| {
            let others = sets.extent(set).into_iter().map(|row| row as usize);
            sets.intent(others.filter(|&row| row != at)) != set
        };
        sets.rows().enumerate().map(irreducible).collect()
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn irreducibles_follow_the_definition(context in contexts(0..70, 0..12)) {
            let control = Control::default();
            for context in [context.transpose(), context] {
                let sets = Labelsets::new(&context).sets;
                prop_assert_eq!(join_irreducible(&sets, 1, &control)?, by_definition(&sets));

                let columns = Labelsets::new(&context.transpose()).sets;
                let kept = columns.rows().zip(by_definition(&columns)).filter(|&(_, kept)| kept);
                let expected: Vec<_> = kept.map(|(rows, _)| rows.to_vec()).collect();
                let found = Concepts::meet_irreducible(&context, &control)?;
                let extents: Vec<_> = found.intents.rows().map(|set| context.extent(set)).collect();
                prop_assert_eq!(extents, expected);
            }
        }
    }
}
