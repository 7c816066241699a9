//! The edges of the Hasse diagram.
//!
//! Adding a label to a concept's intent narrows its extent to that of a concept below. That one is
//! a lower cover exactly when every label that it adds leads to it (Lindig, 2000).

use rayon::prelude::*;

use super::columns::RowWord;
use super::narrowing::{Narrowing, Rows};
use super::walk::{Step, Walk};
use crate::random::Random;
use crate::{Context, Control, Labelsets, Result};

/// The concepts that a thread handles at a time.
const CONCEPTS_PER_CHUNK: usize = 512;
const LOOK_UPS_PER_BATCH: usize = 512;

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The digest of the sum of its extent (see `narrowing`). 0 marks a free slot.
    digest: u64,
    concept: u32,
    n_labels: u32,
}

fn digest(sum: u128) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let high = ((sum >> 64) as u64).wrapping_mul(ODD);
    (sum as u64 ^ high.rotate_left(32)).wrapping_mul(ODD) | 1
}

/// Finds concepts from the digests of their extents. Unlike a library's hash map, it lets many
/// look-ups wait for memory at once, and that wait is most of their cost.
struct ConceptsByExtent {
    slots: Vec<Slot>,
    /// Eight bits for each slot, of which a digest sets one. Most misses end here.
    filter: Vec<u8>,
}

impl ConceptsByExtent {
    /// Draws keys until no two concepts share a digest, so the extent of one always finds it.
    fn new(rows: &mut Rows, walk: &Walk, control: &Control) -> Result<Self> {
        let mut random = Random::new(0);
        loop {
            rows.draw_keys(&mut random);
            let digests_of = |steps: &[Step]| {
                let mut digests = Vec::with_capacity(steps.len());
                walk.follow(steps, &rows.columns, |_, extent| {
                    digests.push(digest(rows.sum(extent)));
                    control.check()
                })?;
                Ok(digests)
            };
            let chunks = walk.steps.par_chunks(CONCEPTS_PER_CHUNK).map(digests_of);
            let digests: Vec<Vec<u64>> = chunks.collect::<Result<_>>()?;
            let mut table = Self::with_slots(2 * walk.steps.len() + 1);
            let insert_all = |(digests, steps): (&Vec<u64>, &[Step])| {
                table.fetch(digests.iter().copied());
                digests.iter().zip(steps).all(|(&digest, &Step { concept, n_labels, .. })| {
                    table.insert(Slot { digest, concept, n_labels })
                })
            };
            if digests.iter().zip(walk.steps.chunks(CONCEPTS_PER_CHUNK)).all(insert_all) {
                return Ok(table);
            }
        }
    }

    fn with_slots(n_slots: usize) -> Self {
        Self { slots: vec![Slot::default(); n_slots], filter: vec![0; n_slots] }
    }

    /// Returns whether the digest is new.
    fn insert(&mut self, slot: Slot) -> bool {
        let (home, at) = (self.home(slot.digest), self.probe(slot.digest));
        self.filter[home] |= 1 << (slot.digest >> 32 & 7);
        std::mem::replace(&mut self.slots[at], slot).digest == 0
    }

    fn home(&self, digest: u64) -> usize {
        ((u128::from(digest) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that has `digest`, or else a free one.
    fn probe(&self, digest: u64) -> usize {
        let mut at = self.home(digest);
        while self.slots[at].digest != digest && self.slots[at].digest != 0 {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        at
    }

    fn may_have(&self, digest: u64) -> bool {
        self.filter[self.home(digest)] >> (digest >> 32 & 7) & 1 == 1
    }

    fn fetch(&self, digests: impl Iterator<Item = u64>) {
        std::hint::black_box(digests.fold(0, |any, at| any | self.slots[self.home(at)].digest));
    }

    fn get(&self, digest: u64) -> Option<Slot> {
        Some(self.slots[self.probe(digest)]).filter(|slot| slot.digest != 0)
    }
}

fn has_label(intent: &[u32], label: u32) -> bool {
    intent.binary_search(&label).is_ok()
}

/// Whether `larger` has all of `intent`.
fn extends(larger: &[u32], intent: &[u32]) -> bool {
    let mut rest = larger.iter();
    intent.iter().all(|own| rest.any(|other| other == own))
}

/// One thread's search for lower covers.
struct CoverSearch<'a> {
    walk: &'a Walk,
    table: &'a ConceptsByExtent,
    least_support: u32,
    narrowing: Narrowing<'a>,
    waiting: Vec<WaitingConcept>,
    narrowed: Vec<LabelAndDigest>,
    /// A small hash table of the concepts reached from one, and how many labels led to each.
    reached: Vec<(u32, u32)>,
}

/// A label that narrows an extent, and the digest of what it leaves.
type LabelAndDigest = (u32, u64);

/// A concept whose look-ups are put off until there is a batch of them.
struct WaitingConcept {
    step: Step,
    /// The end of its part of [`CoverSearch::narrowed`].
    end: usize,
    /// A label that leaves only long rows, and is known to lead to a cover.
    only_long: Option<LabelAndDigest>,
}

impl CoverSearch<'_> {
    fn narrow(&mut self, step: &Step, extent: &[RowWord]) {
        let only_long = self.narrowing.narrow(extent, |label, sum| {
            if self.least_support <= 1 || self.table.may_have(digest(sum)) {
                self.narrowed.push((label, digest(sum)));
            }
        });
        let only_long = only_long.map(|(label, sum)| (label, digest(sum)));
        self.waiting.push(WaitingConcept { step: *step, end: self.narrowed.len(), only_long });
    }

    /// Appends a row to `covers` for each waiting concept.
    fn look_up(&mut self, covers: &mut Context) {
        let Self { walk, table, least_support, .. } = *self;
        let intent = |concept: u32| walk.intents.row(concept as usize);
        let bottom = walk.steps.len() as u32 - 1;
        table.fetch(self.narrowed.iter().map(|&(_, digest)| digest));
        let (mut start, mut found) = (0, Vec::new());
        for WaitingConcept { step, end, only_long } in self.waiting.drain(..) {
            // An extent below an iceberg could share its digest with one inside, by chance. A match
            // is right if it has the label and the whole intent. Intents can be long, so the second
            // test is made only once for each cover.
            let find = |&(label, digest): &LabelAndDigest| {
                table
                    .get(digest)
                    .filter(|slot| least_support <= 1 || has_label(intent(slot.concept), label))
            };
            found.extend(only_long.iter().filter_map(find).map(|slot| slot.concept));
            let mask = (4 * (end - start)).next_power_of_two() - 1;
            self.reached.clear();
            self.reached.resize(mask + 1, (0, 0));
            for slot in self.narrowed[start..end].iter().filter_map(find) {
                let mut at = (slot.digest >> 16) as usize & mask;
                // The top, which is 0, is never reached.
                while self.reached[at].0 != slot.concept && self.reached[at].0 != 0 {
                    at = (at + 1) & mask;
                }
                let n_leading = self.reached[at].1 + 1;
                self.reached[at] = (slot.concept, n_leading);
                if step.n_labels + n_leading == slot.n_labels {
                    found.push(slot.concept);
                }
            }
            if least_support > 1 {
                found.retain(|&cover| extends(intent(cover), intent(step.concept)));
            }
            if found.is_empty() && least_support == 0 && step.concept != bottom {
                found.push(bottom);
            }
            found.sort_unstable();
            covers.push_row(found.drain(..));
            start = end;
        }
        self.narrowed.clear();
    }
}

/// The lower covers of each concept. `intents` must be all those with at least `min_support` rows,
/// by descending support. Call it inside a thread pool.
pub fn lower_covers(
    labelsets: &Labelsets,
    intents: &Context,
    supports: &[u32],
    control: &Control,
) -> Result<Context> {
    let n_concepts = intents.n_rows();
    control.set_total(n_concepts as u64);
    let least_support = supports.last().copied().unwrap_or(0);
    let mut rows = Rows::new(labelsets, least_support, control)?;
    let walk = &Walk::new(rows.renumber(intents, control)?, control)?;
    let table = &ConceptsByExtent::new(&mut rows, walk, control)?;

    let search = || CoverSearch {
        walk,
        table,
        least_support,
        narrowing: Narrowing::new(&rows),
        waiting: Vec::new(),
        narrowed: Vec::new(),
        reached: Vec::new(),
    };
    let covers_of = |search: &mut CoverSearch, steps: &[Step]| {
        let mut covers = Context::new(n_concepts);
        walk.follow(steps, &rows.columns, |step, extent| {
            search.narrow(step, extent);
            if search.narrowed.len() >= LOOK_UPS_PER_BATCH {
                search.look_up(&mut covers);
            }
            control.check()
        })?;
        search.look_up(&mut covers);
        control.advance(steps.len() as u64);
        Ok(covers)
    };
    let chunks = walk.steps.par_chunks(CONCEPTS_PER_CHUNK);
    let chunks: Vec<Context> = chunks.map_init(search, covers_of).collect::<Result<_>>()?;

    let mut rows = vec![&[][..]; n_concepts];
    for (step, row) in walk.steps.iter().zip(chunks.iter().flat_map(Context::rows)) {
        rows[step.concept as usize] = row;
    }
    Ok(Context::from_scattered_rows(rows, n_concepts))
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::{BTreeMap, BTreeSet};

    use proptest::prelude::*;
    use proptest::test_runner::TestCaseResult;

    use super::*;
    use crate::control::with_threads;
    use crate::lattice::columns::set_bits;
    use crate::lattice::testing::tags;
    use crate::testing::{contexts, seeded};

    /// The extents are the intersections of columns, and the covers of one are the largest of its
    /// intersections with one more column.
    fn check(context: &Context, min_support: usize) -> TestCaseResult {
        let columns = context.transpose();
        let within = |extent: &[u32], column: &[u32]| -> Vec<u32> {
            extent.iter().copied().filter(|row| column.binary_search(row).is_ok()).collect()
        };
        let mut below = BTreeMap::new();
        let mut open = vec![context.extent(&[])];
        while let Some(extent) = open.pop() {
            if extent.len() >= min_support && !below.contains_key(&extent) {
                let parts = columns.rows().map(|column| within(&extent, column));
                let parts: BTreeSet<_> = parts
                    .filter(|part| (min_support..extent.len()).contains(&part.len()))
                    .collect();
                open.extend(parts.iter().cloned());
                below.insert(extent, parts);
            }
        }
        let mut extents: Vec<&Vec<u32>> = below.keys().collect();
        extents.sort_by_key(|extent| Reverse(extent.len()));
        let mut intents = Context::new(context.n_labels());
        for extent in &extents {
            intents.push_row(context.intent(extent.iter().map(|&row| row as usize)));
        }
        let supports: Vec<u32> = extents.iter().map(|extent| extent.len() as u32).collect();
        let (labelsets, control) = (Labelsets::new(context), Control::default());
        let covers = with_threads(1, || lower_covers(&labelsets, &intents, &supports, &control))?;

        prop_assert_eq!(covers.n_rows(), extents.len());
        for (&extent, found) in extents.iter().zip(covers.rows()) {
            let parts = &below[extent];
            let is_largest = |&part: &&Vec<u32>| {
                parts.iter().all(|other| other.len() <= part.len() || within(part, other) != *part)
            };
            let expected: BTreeSet<_> = parts.iter().filter(is_largest).collect();
            let found: BTreeSet<_> = found.iter().map(|&at| extents[at as usize]).collect();
            prop_assert_eq!(found, expected);
        }
        Ok(())
    }

    proptest! {
        #![proptest_config(seeded(48))]

        #[test]
        fn covers_of_dense_data(context in contexts(0..200, 0..10), min_support in 0..6usize) {
            check(&context, min_support)?;
        }

        #[test]
        fn covers_of_wide_data(context in contexts(0..8, 100..200), min_support in 0..4usize) {
            check(&context, min_support)?;
        }

        #[test]
        fn covers_of_tags(context in tags(300, 200, 4), min_support in 0..5usize) {
            check(&context, min_support)?;
        }
    }

    #[test]
    fn covers_with_more_long_rows_than_a_word_holds() {
        let mut context = Context::new(400);
        (0..70).for_each(|more| context.push_row(0..200 + more));
        (0..1200).for_each(|row| context.push_row([row % 5, 5 + row % 389]));
        check(&context, 0).unwrap();
    }

    #[test]
    fn covers_of_intents_that_share_more_rare_labels_than_a_key_holds() {
        let mut context = Context::new(44);
        for subset in 0..16 {
            context.push_row(set_bits(subset).chain(4..44));
            (0..3).for_each(|_| context.push_row(set_bits(subset)));
        }
        check(&context, 0).unwrap();
    }

    #[test]
    fn concepts_that_share_a_digest_are_noticed() {
        let mut table = ConceptsByExtent::with_slots(7);
        let is_new = [5, 7, 5].map(|digest| table.insert(Slot { digest, ..Slot::default() }));
        assert_eq!(is_new, [true, true, false]);
    }

    #[test]
    fn a_chance_match_below_an_iceberg_is_told_from_a_concept() {
        assert!(has_label(&[1, 2, 4], 2));
        assert!(!has_label(&[1, 2, 4], 3));
        assert!(extends(&[1, 2, 4], &[1, 4]));
        assert!(!extends(&[1, 2, 4], &[1, 3]));
    }
}
