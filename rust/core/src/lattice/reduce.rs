//! The rows and labels that are not the intersection of others.

use rayon::prelude::*;

use super::supersets::LabelBitsets;
use super::{Columns, Concepts, LabelOrder};
use crate::control::with_threads;
use crate::{Context, Control, Labelsets, Result};

/// Whether each row differs from the intersection of the rows that strictly contain it.
/// The rows must be distinct. The intersection of no rows is the set of all labels.
pub fn join_irreducible(sets: &Context, threads: usize, control: &Control) -> Result<Vec<bool>> {
    // The empty row forms a last group of its own.
    let (counts, n_groups) = (sets.label_counts(), sets.n_labels() + 1);
    let group_of = |set: &[u32]| {
        let rarest = set.iter().copied().min_by_key(|&label| counts[label as usize]);
        rarest.unwrap_or(sets.n_labels() as u32)
    };
    // In order of size, the strict supersets of a row are a suffix, and the nearest come first.
    // Within a size, the rows of a group lie together.
    let key = |(at, set): (u32, &[u32])| (set.len() as u32, group_of(set), at);
    let mut keys: Vec<_> = (0..).zip(sets.rows()).map(key).collect();
    keys.sort_unstable_by_key(|&(size, group, _)| u64::from(size) << 32 | u64::from(group));
    let sorted = &sets.take(keys.iter().map(|&(_, _, at)| at as usize));
    control.check()?;
    let columns = &Columns::new(sorted);
    let mut n_up_to = vec![0; keys.last().map_or(0, |&(size, ..)| size as usize + 1)];
    (1..).zip(&keys).for_each(|(n_rows, &(size, ..))| n_up_to[size as usize] = n_rows);
    let groups = Context::positions_by_key(keys.iter().map(|key| key.1).collect(), n_groups);

    let irreducible_in = |(bitsets, shared_label): &mut (LabelBitsets, SharedLabel),
                          label: usize| {
        let group = groups.row(label);
        // Reading a row costs about as much as testing it against that many rows of the group.
        let is_large = group.len() * sets.n_rows() > sets.n_ones() && label < sets.n_labels();
        if is_large {
            bitsets.load(label as u32, group);
        }
        let is_irreducible = |&row: &u32| {
            control.check()?;
            let set = sorted.row(row as usize);
            let larger = n_up_to[set.len()];
            shared_label.supersets.clear();
            let visit = |superset| shared_label.add(superset, set, sorted);
            Ok(set.len() < sets.n_labels()
                && match is_large {
                    true => bitsets.visit_extent_from(larger, set, visit),
                    false => columns.visit_extent_from(larger, set, visit),
                })
        };
        group.iter().map(is_irreducible).collect()
    };
    let by_group: Vec<Vec<bool>> = with_threads(threads, || {
        let start = || (LabelBitsets::new(sorted, columns), SharedLabel::default());
        (0..groups.n_rows()).into_par_iter().map_init(start, irreducible_in).collect()
    })?;
    let mut irreducible = vec![false; sets.n_rows()];
    for (&row, &found) in groups.entries().iter().zip(by_group.iter().flatten()) {
        irreducible[keys[row as usize].2 as usize] = found;
    }
    Ok(irreducible)
}

/// Keeps track of one label that a row lacks and all its supersets so far have. Keeping all such
/// labels would mean reading the first superset whole, however long it is.
#[derive(Default)]
struct SharedLabel {
    supersets: Vec<u32>,
    /// Where that label is in the first superset. No label before it is in all the supersets and
    /// missing from the row.
    at: usize,
}

impl SharedLabel {
    /// Whether there still is such a label.
    fn add(&mut self, superset: u32, set: &[u32], sets: &Context) -> bool {
        self.supersets.push(superset);
        let [first, ref others @ ..] = self.supersets[..] else { unreachable!("one was pushed") };
        let labels = sets.row(first as usize);
        let has = |row: u32, label| sets.row(row as usize).binary_search(&label).is_ok();
        match others.len() {
            0 => return true,
            1 => self.at = 0,
            _ if has(superset, labels[self.at]) => return true,
            _ => {}
        }
        let qualifies = |&label: &u32| {
            set.binary_search(&label).is_err() && others.iter().rev().all(|&row| has(row, label))
        };
        labels[self.at..].iter().position(qualifies).map(|skipped| self.at += skipped).is_some()
    }
}

impl Concepts {
    /// The concepts with exactly one lower cover, in the order of their first rows.
    pub fn join_irreducible(context: &Context, threads: usize, control: &Control) -> Result<Self> {
        let Labelsets { sets, counts, .. } = Labelsets::with_control(context, control)?;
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
    use proptest::test_runner::TestCaseResult;

    use super::*;
    use crate::lattice::testing::tags;
    use crate::testing::{contexts, seeded};

    fn by_definition(sets: &Context) -> Vec<bool> {
        let irreducible = |(at, set): (usize, &[u32])| {
            let others = sets.extent(set).into_iter().map(|row| row as usize);
            sets.intent(others.filter(|&row| row != at)) != set
        };
        sets.rows().enumerate().map(irreducible).collect()
    }

    fn check(context: &Context) -> TestCaseResult {
        let control = Control::default();
        let sets = Labelsets::new(context).sets;
        prop_assert_eq!(join_irreducible(&sets, 1, &control)?, by_definition(&sets));

        let columns = Labelsets::new(&context.transpose()).sets;
        let kept = columns.rows().zip(by_definition(&columns)).filter(|&(_, kept)| kept);
        let expected: Vec<_> = kept.map(|(rows, _)| rows.to_vec()).collect();
        let found = Concepts::meet_irreducible(context, &control)?;
        let extents: Vec<_> = found.intents.rows().map(|set| context.extent(set)).collect();
        prop_assert_eq!(extents, expected);
        Ok(())
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn irreducibles_follow_the_definition(context in contexts(0..70, 0..12)) {
            check(&context)?;
            check(&context.transpose())?;
        }
    }

    proptest! {
        #![proptest_config(seeded(32))]

        #[test]
        fn irreducibles_of_many_tags(context in tags(900, 40, 3)) {
            check(&context)?;
        }

        #[test]
        fn irreducibles_beside_long_rows(context in tags(300, 300, 8)) {
            check(&context)?;
        }
    }
}
