//! An order of the concepts in which each extent follows from an earlier one and a single label.
//!
//! Read each intent from its last label down, and sort the intents as words. Of all that begin with
//! the same labels, the closure of those labels comes first, since the others contain it. So an
//! intent is the closure of what it shares with the one before it, and of its next label.

use std::ops::Range;

use super::columns::{Columns, RowWord};
use crate::{Context, Control, Result};

/// As many of the first `labels` as fit, so that the keys of two lists are in their order or equal.
pub fn prefix_key<'a>(labels: impl Iterator<Item = &'a u32>, n_labels: usize) -> u128 {
    let label_bits = (n_labels | 1).ilog2() as usize + 1;
    let shifts = (0..128 / label_bits).map(|nth| 128 - (nth + 1) * label_bits);
    labels.zip(shifts).fold(0, |key, (&label, shift)| key | u128::from(label + 1) << shift)
}

/// One concept of the walk.
#[derive(Clone, Copy)]
pub struct Step {
    pub concept: u32,
    pub n_labels: u32,
    /// How many of its last labels are those of the step before, and the label below them.
    n_shared: u32,
    label: u32,
}

pub struct Walk {
    pub intents: Context,
    pub steps: Vec<Step>,
}

impl Walk {
    /// `intents` must be all those that reach some support. It is quickest if rare labels are last.
    pub fn new(intents: Context, control: &Control) -> Result<Self> {
        let labels = |key: u128| intents.row(key as u32 as usize).iter().rev();
        let key = |at| prefix_key(labels(at), intents.n_labels()) >> 32 << 32 | at;
        let mut keys: Vec<u128> = (0..intents.n_rows() as u128).map(key).collect();
        keys.sort_unstable();
        for tied in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            control.check()?;
            tied.sort_unstable_by(|&a, &b| labels(a).cmp(labels(b)));
        }
        let (mut steps, mut last) = (Vec::with_capacity(keys.len()), &[][..]);
        for batch in keys.chunks(64) {
            control.check()?;
            let concepts: Vec<u32> = batch.iter().map(|&key| key as u32).collect();
            intents.fetch(&concepts);
            for concept in concepts {
                let intent = intents.row(concept as usize);
                let pairs = intent.iter().rev().zip(last.iter().rev());
                let n_shared = pairs.take_while(|(own, other)| own == other).count();
                // Only the top can lack that label, and a first step does not use it.
                let label = intent.iter().rev().nth(n_shared).copied().unwrap_or(0);
                let (n_labels, n_shared) = (intent.len() as u32, n_shared as u32);
                steps.push(Step { concept, n_labels, n_shared, label });
                last = intent;
            }
        }
        Ok(Self { intents, steps })
    }

    /// Calls `visit` with each of a run of `steps` and its extent.
    pub fn follow(
        &self,
        steps: &[Step],
        columns: &Columns,
        mut visit: impl FnMut(&Step, &[RowWord]) -> Result<()>,
    ) -> Result<()> {
        let Some((first, others)) = steps.split_first() else { return Ok(()) };
        let mut extents = Extents { columns, words: Vec::new(), levels: Vec::new() };
        let intent = self.intents.row(first.concept as usize);
        (0..).zip(intent.iter().rev()).for_each(|(n_shared, &at)| extents.push(n_shared, at));
        match intent {
            [] => visit(first, &columns.all_words())?,
            _ => visit(first, extents.last())?,
        }
        others.iter().try_for_each(|step| {
            extents.push(step.n_shared, step.label);
            visit(step, extents.last())
        })
    }
}

/// The extents of ever more of the last labels of the current intent.
struct Extents<'a> {
    columns: &'a Columns,
    words: Vec<RowWord>,
    /// The number of labels of each extent, and its place in `words`.
    levels: Vec<(u32, Range<usize>)>,
}

impl Extents<'_> {
    fn last(&self) -> &[RowWord] {
        self.levels.last().map_or(&[], |(_, words)| &self.words[words.clone()])
    }

    /// Goes back to `n_shared` labels, and adds `label`.
    fn push(&mut self, n_shared: u32, label: u32) {
        while self.levels.pop_if(|(n_labels, _)| *n_labels > n_shared).is_some() {}
        let Some((_, old)) = self.levels.last() else {
            self.words = self.columns.words(label);
            return self.levels.push((1, 0..self.words.len()));
        };
        let end = old.end;
        if self.words.len() < end + old.len() {
            self.words.resize(end + old.len(), (0, 0));
        }
        let (old, new) = self.words[old.start..].split_at_mut(old.len());
        let n_kept = self.columns.narrow(old, label, new);
        // A label that changes nothing needs no level, so a long intent takes no memory.
        if new[..n_kept] != *old {
            self.levels.push((n_shared + 1, end..end + n_kept));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn keys_keep_the_order_of_lists(
            n_labels in prop_oneof![1..10u32, Just(128), Just(100_000_000)],
            shared in 0..40usize,
            ends in [vec(0..3u32, 0..4), vec(0..3u32, 0..4)],
        ) {
            let label = |from_last: u32| (n_labels - 1).saturating_sub(from_last);
            let [a, b] = ends.map(|end| [vec![0; shared], end].concat())
                .map(|list| list.into_iter().map(label).collect::<Vec<_>>());
            let [key_a, key_b] = [&a, &b].map(|list| prefix_key(list.iter(), n_labels as usize));
            prop_assert!(key_a.cmp(&key_b) == a.cmp(&b) || (key_a == key_b && shared > 0));
        }
    }
}
