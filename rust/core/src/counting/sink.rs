//! Where found concepts go.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::bits::ensure_len;

/// Receives concepts. It is a type parameter of the search, so counting pays nothing for listing.
pub trait Sink {
    /// Whether the search must keep track of intents and supports.
    const NEEDS_INTENTS: bool;

    /// Takes one concept: the `labels`, in ascending order, for which the flag is set.
    fn push(&mut self, labels: impl ExactSizeIterator<Item = (u32, bool)>, support: u32);

    /// Takes one concept whose labels are in any order.
    fn push_unsorted(&mut self, intent: &[u32], support: u32);

    /// Passes on any concepts that are still buffered.
    fn flush(&mut self);
}

/// Drops the concepts; the search counts them anyway.
pub(super) struct Discard;

impl Sink for Discard {
    const NEEDS_INTENTS: bool = false;

    fn push(&mut self, _: impl ExactSizeIterator<Item = (u32, bool)>, _: u32) {}
    fn push_unsorted(&mut self, _: &[u32], _: u32) {}
    fn flush(&mut self) {}
}

/// Concepts as compressed sparse rows.
#[derive(Debug, Clone)]
pub struct Batch {
    /// Where each intent starts in `labels`, and where the last one ends.
    pub offsets: Vec<u32>,
    pub labels: Vec<u32>,
    pub supports: Vec<u32>,
}

impl Default for Batch {
    fn default() -> Self {
        Self { offsets: vec![0], labels: Vec::new(), supports: Vec::new() }
    }
}

impl Batch {
    /// The ascending intent and the support of each concept.
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], u32)> {
        let intents =
            self.offsets.windows(2).map(|ends| &self.labels[ends[0] as usize..ends[1] as usize]);
        intents.zip(self.supports.iter().copied())
    }

    /// A copy with the shortest intents first. Each run of one length is then a plain matrix, which
    /// a data frame can take without a look at each row.
    fn sorted_by_length(&self) -> Self {
        let lengths = self.offsets.windows(2).map(|ends| (ends[1] - ends[0]) as usize);
        // For each length: first its concepts, then where its next concept and labels go.
        let mut runs = vec![(0, 0); lengths.clone().max().unwrap_or(0) + 1];
        lengths.for_each(|length| runs[length].0 += 1);
        let (mut n_concepts, mut n_labels) = (0, 0);
        for (length, run) in runs.iter_mut().enumerate() {
            let (count, _) = std::mem::replace(run, (n_concepts, n_labels));
            (n_concepts, n_labels) = (n_concepts + count, n_labels + count * length);
        }
        let (offsets, supports) = (vec![0; n_concepts + 1], vec![0; n_concepts]);
        let mut sorted = Self { offsets, labels: vec![0; n_labels], supports };
        for (intent, support) in self.iter() {
            let (concept, start) = runs[intent.len()];
            let end = start + intent.len();
            sorted.labels[start..end].copy_from_slice(intent);
            (sorted.offsets[concept + 1], sorted.supports[concept]) = (end as u32, support);
            runs[intent.len()] = (concept + 1, end);
        }
        sorted
    }
}

/// Passes batches to `consume` until it returns false, then sets `stop` and drops any further ones.
pub(super) fn stop_when_refused(
    consume: &(dyn Fn(Batch) -> bool + Sync),
    stop: &AtomicBool,
) -> impl Fn(Batch) + Sync {
    move |batch| {
        if !stop.load(Relaxed) && !consume(batch) {
            stop.store(true, Relaxed);
        }
    }
}

/// Collects the concepts whose intents have one of `sizes`, and passes each full batch to `consume`.
pub(super) struct BatchingSink<'a> {
    /// Its `labels` are longer than the last offset says, so that `push` can write every label and
    /// keep only some, without a branch.
    batch: Batch,
    sizes: RangeInclusive<usize>,
    consume: &'a dyn Fn(Batch),
}

impl<'a> BatchingSink<'a> {
    const CONCEPTS: usize = 1 << 17;
    const LABELS: usize = 1 << 21;

    pub fn new(sizes: RangeInclusive<usize>, consume: &'a dyn Fn(Batch)) -> Self {
        Self { batch: Batch::default(), sizes, consume }
    }

    #[inline(always)]
    fn n_labels_stored(&self) -> usize {
        self.batch.offsets[self.batch.supports.len()] as usize
    }

    #[inline(always)]
    fn end_concept(&mut self, end: usize, support: u32) {
        if !self.sizes.contains(&(end - self.n_labels_stored())) {
            return;
        }
        self.batch.offsets.push(end as u32);
        self.batch.supports.push(support);
        if self.batch.supports.len() >= Self::CONCEPTS || end >= Self::LABELS {
            self.flush();
        }
    }
}

impl Sink for BatchingSink<'_> {
    const NEEDS_INTENTS: bool = true;

    #[inline(always)]
    fn push(&mut self, labels: impl ExactSizeIterator<Item = (u32, bool)>, support: u32) {
        let mut end = self.n_labels_stored();
        let slots = ensure_len(&mut self.batch.labels, end + labels.len());
        for (label, present) in labels {
            slots[end] = label;
            end += usize::from(present);
        }
        self.end_concept(end, support);
    }

    #[inline(always)]
    fn push_unsorted(&mut self, intent: &[u32], support: u32) {
        let start = self.n_labels_stored();
        let slots = &mut ensure_len(&mut self.batch.labels, start + intent.len())[start..];
        slots.copy_from_slice(intent);
        slots.sort_unstable();
        self.end_concept(start + intent.len(), support);
    }

    #[cold]
    fn flush(&mut self) {
        if !self.batch.supports.is_empty() {
            (self.consume)(self.batch.sorted_by_length());
            self.batch.offsets.truncate(1);
            self.batch.supports.clear();
        }
    }
}
