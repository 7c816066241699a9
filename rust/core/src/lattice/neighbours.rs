//! The neighbours of single concepts in the whole lattice, found from the data alone.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;

use crate::control::with_threads;
use crate::{Context, Control, Labelsets, Result};

/// The most concepts directly above that are listed. Each takes one bit of a `u128`.
const MAX_ABOVE: usize = 128;
/// Counting the concepts directly below may take this many steps, and `STEPS_PER_ONE` more for each
/// one in the concept's rows.
const FREE_STEPS: usize = 100_000;
const STEPS_PER_ONE: usize = 8;
/// Deeply nested labels are compared with each other on every row. Past this many comparisons, and
/// `COMPARISONS_PER_ONE` more for each one, only the `ALWAYS_FOLLOWED` commonest labels go on.
const FREE_COMPARISONS: usize = 10_000_000;
const COMPARISONS_PER_ONE: usize = 24;
const ALWAYS_FOLLOWED: usize = 24;

/// Where one more label leads from a concept.
#[derive(Debug, PartialEq, Eq)]
pub struct Step {
    pub support: u32,
    /// The labels that each lead here, in ascending order.
    pub labels: Vec<u32>,
    /// The commoner labels that come with them. Without any, the step ends directly below.
    pub implied: Vec<u32>,
}

/// A concept and what lies around it.
#[derive(Debug, PartialEq, Eq)]
pub struct Surroundings {
    pub intent: Vec<u32>,
    pub support: u32,
    /// The support and intent of every concept directly above, or `None` past `MAX_ABOVE`.
    pub above: Option<Vec<(u32, Vec<u32>)>>,
    /// The first steps, by descending support and then by label. Each leaves at least one row.
    pub steps: Vec<Step>,
    /// How many labels are on some of the rows, but not on all.
    pub n_next: usize,
    /// How many concepts with rows lie directly below, or `None` if counting them would be slow.
    pub n_below: Option<usize>,
    /// About how many entries were read. It depends on the data alone.
    pub work: usize,
}

/// Finds the surroundings of any concept.
pub struct Neighbours {
    sets: Context,
    weights: Vec<u32>,
    n_rows: u32,
    columns: Context,
}

/// All zeros between concepts.
struct Scratch {
    rows_of_label: Vec<u32>,
    is_in_set: Vec<bool>,
    /// One more than a label's position among those whose closure is sought.
    place_of_label: Vec<u32>,
    class_of_set: Vec<u32>,
}

/// The rows that have the same part of an intent: that of the `parent`, and one label more.
#[derive(Clone, Copy, Default)]
struct Class {
    parent: usize,
    /// The position of that label in the intent.
    position: usize,
    n_labels: usize,
    rows: u32,
    newest_child: usize,
}

impl Neighbours {
    pub fn new(context: &Context) -> Self {
        let Labelsets { sets, counts, .. } = Labelsets::new(context);
        Self { columns: sets.transpose(), sets, weights: counts, n_rows: context.n_rows() as u32 }
    }

    pub fn n_labels(&self) -> usize {
        self.sets.n_labels()
    }

    /// The surroundings of the concept that each set of labels generates. The labels must exist.
    pub fn around(
        &self,
        generators: &[Vec<u32>],
        max_steps: usize,
        threads: usize,
        control: &Control,
    ) -> Result<Vec<Surroundings>> {
        let new_scratch = || Scratch {
            rows_of_label: vec![0; self.n_labels()],
            is_in_set: vec![false; self.n_labels()],
            place_of_label: vec![0; self.n_labels()],
            class_of_set: vec![0; self.sets.n_rows()],
        };
        let find = |scratch: &mut Scratch, labels: &Vec<u32>| {
            control.check().map(|()| self.surroundings(labels, max_steps, scratch))
        };
        with_threads(threads, || {
            let per_scratch = generators.len().div_ceil(4 * threads.max(1)).max(1);
            generators.par_iter().with_min_len(per_scratch).map_init(new_scratch, find).collect()
        })
    }

    fn surroundings(
        &self,
        labels: &[u32],
        max_steps: usize,
        scratch: &mut Scratch,
    ) -> Surroundings {
        let extent = self.extent(labels);
        let support = extent.iter().map(|&set| self.weights[set as usize]).sum();
        let rows = Context::from_scattered_rows(
            extent.iter().map(|&set| self.sets.row(set as usize)),
            self.n_labels(),
        );
        let (mut present, mut cost_of_all) = (Vec::new(), 0);
        for (row, &set) in rows.rows().zip(&extent) {
            for &label in row {
                let count = &mut scratch.rows_of_label[label as usize];
                if *count == 0 {
                    present.push(label);
                    cost_of_all += row.len();
                }
                *count += self.weights[set as usize];
            }
        }
        let counts = &scratch.rows_of_label;
        let (mut intent, mut next): (Vec<u32>, Vec<u32>) =
            present.iter().partition(|&&label| counts[label as usize] == support);
        if support == 0 {
            intent.extend(0..self.n_labels() as u32);
        }

        let n_next = next.len();
        let commonest_first = |&label: &u32| (Reverse(counts[label as usize]), label);
        if cost_of_all > FREE_STEPS + STEPS_PER_ONE * rows.n_ones() && n_next > max_steps {
            next.select_nth_unstable_by_key(max_steps, commonest_first);
            next.truncate(max_steps);
        }
        next.sort_unstable_by_key(commonest_first);
        let mut work = 2 * rows.n_ones() + n_next;
        let (steps, n_covers) = steps(&rows, support, &next, max_steps, scratch, &mut work);
        present.iter().for_each(|&label| scratch.rows_of_label[label as usize] = 0);

        let classes = self.classes(&intent, &mut scratch.class_of_set, &mut work);
        let above = upper_covers(&classes, &intent, support, &mut work);
        let n_below = n_covers.filter(|_| next.len() == n_next);
        Surroundings { intent, support, above, steps, n_next, n_below, work }
    }

    /// The labelsets that have all of `labels`.
    fn extent(&self, labels: &[u32]) -> Vec<u32> {
        let mut columns: Vec<_> = labels.iter().map(|&at| self.columns.row(at as usize)).collect();
        columns.sort_by_key(|column| column.len());
        let Some((shortest, others)) = columns.split_first() else {
            return (0..self.sets.n_rows() as u32).collect();
        };
        let mut extent = shortest.to_vec();
        for column in others {
            let mut rest = column.iter().peekable();
            extent.retain(|set| {
                while rest.next_if(|&other| other < set).is_some() {}
                rest.peek() == Some(&set)
            });
        }
        extent
    }

    /// Sorts all rows by the part of `intent` that they have. The first class has none of it.
    fn classes(&self, intent: &[u32], class_of_set: &mut [u32], work: &mut usize) -> Vec<Class> {
        let mut classes = vec![Class { rows: self.n_rows, ..Class::default() }];
        for (position, &label) in intent.iter().enumerate() {
            let first_new = classes.len();
            for &set in self.columns.row(label as usize) {
                let parent = class_of_set[set as usize] as usize;
                if classes[parent].newest_child < first_new {
                    classes[parent].newest_child = classes.len();
                    let n_labels = classes[parent].n_labels + 1;
                    classes.push(Class { parent, position, n_labels, ..Class::default() });
                }
                let (child, weight) = (classes[parent].newest_child, self.weights[set as usize]);
                classes[parent].rows -= weight;
                classes[child].rows += weight;
                class_of_set[set as usize] = child as u32;
            }
        }
        for &label in intent {
            let column = self.columns.row(label as usize);
            column.iter().for_each(|&set| class_of_set[set as usize] = 0);
            *work += column.len();
        }
        classes
    }
}

/// The first steps that the labels `next` take from the concept of `rows`, and how many of all their
/// steps end directly below it, unless that would be slow.
fn steps(
    rows: &Context,
    support: u32,
    mut next: &[u32],
    max_steps: usize,
    scratch: &mut Scratch,
    work: &mut usize,
) -> (Vec<Step>, Option<usize>) {
    let Scratch { rows_of_label, is_in_set, place_of_label, .. } = scratch;
    let count = |label: u32| rows_of_label[label as usize];
    (1..).zip(next).for_each(|(place, &label)| place_of_label[label as usize] = place);
    // For each label, the others that have been on all of its rows so far.
    let mut companions: Vec<u32> = Vec::new();
    let mut ranges: Vec<Option<Range<usize>>> = vec![None; next.len()];
    let max_work = *work + FREE_COMPARISONS + COMPARISONS_PER_ONE * rows.n_ones();
    for row in rows.rows() {
        row.iter().for_each(|&label| is_in_set[label as usize] = true);
        for &label in row {
            let Some(place) = place_of_label[label as usize].checked_sub(1) else { continue };
            let range = ranges[place as usize].get_or_insert_with(|| {
                let start = companions.len();
                let possible = count(label)..support;
                companions
                    .extend(row.iter().filter(|&&to| to != label && possible.contains(&count(to))));
                *work += row.len();
                start..companions.len()
            });
            *work += range.len();
            let mut end = range.start;
            for at in range.clone() {
                companions[end] = companions[at];
                end += usize::from(is_in_set[companions[at] as usize]);
            }
            range.end = end;
            if end == range.start {
                place_of_label[label as usize] = 0;
            }
        }
        row.iter().for_each(|&label| is_in_set[label as usize] = false);
        if *work > max_work && next.len() > ALWAYS_FOLLOWED {
            next[ALWAYS_FOLLOWED..].iter().for_each(|&label| place_of_label[label as usize] = 0);
            next = &next[..ALWAYS_FOLLOWED];
        }
    }

    let follows_all = next.len() == ranges.len();
    let (mut steps, mut n_covers) = (Vec::new(), 0);
    for (&label, range) in next.iter().zip(ranges) {
        place_of_label[label as usize] = 0;
        let others = &companions[range.unwrap_or_default()];
        let is_equal = |&other: &u32| count(other) == count(label);
        if others.iter().any(|other| *other < label && is_equal(other)) {
            continue;
        }
        n_covers += usize::from(others.iter().all(is_equal));
        if steps.len() < max_steps {
            let (labels, implied) = [label].iter().chain(others).partition(|other| is_equal(other));
            steps.push(Step { support: count(label), labels, implied });
        }
    }
    (steps, follows_all.then_some(n_covers))
}

/// The concepts directly above are the largest parts of `intent` that rows outside the concept have.
fn upper_covers(
    classes: &[Class],
    intent: &[u32],
    support: u32,
    work: &mut usize,
) -> Option<Vec<(u32, Vec<u32>)>> {
    let positions = |class: &Class| {
        std::iter::successors(Some(*class), |class| Some(classes[class.parent]))
            .take(class.n_labels)
            .map(|class| class.position)
    };
    let mut parts: Vec<&Class> =
        classes.iter().filter(|class| class.rows > 0 && class.n_labels < intent.len()).collect();
    parts.sort_by_key(|class| Reverse(class.n_labels));
    let (mut covers, mut covers_with_label) = (Vec::new(), vec![0u128; intent.len()]);
    for part in parts {
        *work += part.n_labels;
        let containing = positions(part).fold(u128::MAX, |all, at| all & covers_with_label[at]);
        if containing != 0 && !covers.is_empty() {
            continue;
        }
        if covers.len() == MAX_ABOVE {
            return None;
        }
        positions(part).for_each(|at| covers_with_label[at] |= 1 << covers.len());
        let mut labels: Vec<u32> = positions(part).map(|at| intent[at]).collect();
        labels.reverse();
        covers.push((support + part.rows, labels));
    }
    covers.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    Some(covers)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::TestCaseResult;

    use super::*;
    use crate::lattice::testing::tags;
    use crate::random::Random;
    use crate::testing::{contexts, random_context, seeded};

    /// The support and intent of the rows that have all of `labels`.
    fn concept(context: &Context, labels: &[u32]) -> (u32, Vec<u32>) {
        let extent = context.extent(labels);
        (extent.len() as u32, context.intent(extent.iter().map(|&row| row as usize)))
    }

    /// Each neighbour above is a largest part of the intent that a row outside the concept has.
    fn naive_above(context: &Context, intent: &[u32]) -> Vec<(u32, Vec<u32>)> {
        let parts: BTreeSet<Vec<u32>> = context
            .rows()
            .map(|row| intent.iter().copied().filter(|label| row.contains(label)).collect())
            .filter(|part: &Vec<u32>| part.len() < intent.len())
            .collect();
        let is_largest = |part: &&Vec<u32>| {
            parts.iter().all(|other| other == *part || part.iter().any(|at| !other.contains(at)))
        };
        let mut above: Vec<_> =
            parts.iter().filter(is_largest).map(|part| concept(context, part)).collect();
        above.sort_by_key(|&(support, _)| Reverse(support));
        above
    }

    /// Closes the intent with each other label in turn.
    fn naive_steps(context: &Context, intent: &[u32]) -> Vec<Step> {
        let lower: Vec<_> = (0..context.n_labels() as u32)
            .map(|label| concept(context, &[intent, &[label]].concat()))
            .collect();
        let mut steps = Vec::new();
        for (label, (support, closure)) in (0..).zip(&lower) {
            let added = closure.iter().filter(|label| !intent.contains(label));
            let (labels, implied): (Vec<u32>, _) =
                added.partition(|&&other| lower[other as usize].1 == *closure);
            if *support > 0 && labels.first() == Some(&label) {
                steps.push(Step { support: *support, labels, implied });
            }
        }
        steps.sort_by_key(|step| Reverse(step.support));
        steps
    }

    /// Several concepts in one call, so that each finds the scratch space as the last one left it.
    fn check(context: &Context, max_steps: usize, seed: u64) -> TestCaseResult {
        let mut random = Random::new(seed);
        let every_label: Vec<u32> = (0..context.n_labels() as u32).collect();
        let mut generators = vec![vec![], every_label];
        for row in context.rows().take(6) {
            generators.push(row.iter().copied().filter(|_| random.below(2) == 0).collect());
        }
        let found =
            Neighbours::new(context).around(&generators, max_steps, 1, &Control::default())?;
        prop_assert_eq!(found.len(), generators.len());
        for (labels, found) in generators.iter().zip(found) {
            let (support, intent) = concept(context, labels);
            prop_assert_eq!((found.support, &found.intent), (support, &intent));
            let above = naive_above(context, &intent);
            prop_assert_eq!(found.above, (above.len() <= MAX_ABOVE).then_some(above));
            let steps = naive_steps(context, &intent);
            prop_assert_eq!(
                found.n_next,
                steps.iter().map(|step| step.labels.len()).sum::<usize>()
            );
            let n_listed = match found.n_below {
                Some(n_below) => {
                    let covers = steps.iter().filter(|step| step.implied.is_empty());
                    prop_assert_eq!(n_below, covers.count());
                    steps.len().min(max_steps)
                }
                None => found.steps.len().max(1),
            };
            prop_assert_eq!(&found.steps[..], &steps[..n_listed]);
        }
        Ok(())
    }

    proptest! {
        #![proptest_config(seeded(48))]

        #[test]
        fn neighbours_in_dense_data(
            context in contexts(0..200, 0..12), max_steps in 0..14usize, seed: u64,
        ) {
            check(&context, max_steps, seed)?;
        }

        #[test]
        fn neighbours_among_tags(context in tags(100, 80, 3), max_steps in 1..40usize, seed: u64) {
            check(&context, max_steps, seed)?;
        }
    }

    #[test]
    fn nested_labels_take_bounded_work_and_keep_their_first_steps() {
        let mut chain = Context::new(600);
        (1..=600).for_each(|length| chain.push_row(0..length));
        let found = Neighbours::new(&chain).around(&[vec![]], 600, 1, &Control::default()).unwrap();
        assert!(found[0].work < FREE_COMPARISONS + 2 * COMPARISONS_PER_ONE * chain.n_ones());
        assert_eq!((found[0].n_next, found[0].n_below), (599, None));
        let step = |at| Step { support: 600 - at, labels: vec![at], implied: (1..at).collect() };
        assert_eq!(found[0].steps, (1..=ALWAYS_FOLLOWED as u32).map(step).collect::<Vec<_>>());
    }

    #[test]
    fn long_rows_leave_only_the_count_below_open() {
        let context = random_context(3, 450, 0.8, 0);
        let top = Neighbours::new(&context).around(&[vec![]], 5, 1, &Control::default()).unwrap();
        assert_eq!(top[0].n_below, None);
        check(&context, 5, 0).unwrap();
    }
}
