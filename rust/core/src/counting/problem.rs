//! A context prepared for the search, and the few concepts that the search leaves out.

use std::cmp::Reverse;

use super::sink::{Discard, Sink};
use super::task::Task;
use crate::{Context, Control, Labelsets, Result};

/// The distinct labelsets of a context, without the labels that are too rare to matter.
///
/// The search finds the concepts below the top whose extents hold two or more of these labelsets.
/// Leaving out the rest removes most columns from every node.
#[derive(Debug)]
pub struct Problem {
    /// Longest first, so that only earlier labelsets can contain a later one.
    pub(super) sets: Context,
    /// The labelsets that have each label.
    pub(super) columns: Context,
    /// How many rows have each labelset.
    pub(super) weights: Vec<u32>,
    pub(super) min_support: usize,
    pub(super) n_rows: usize,
    /// A one-word digest of each labelset, in which each label sets one bit. Comparing two digests
    /// rules out most pairs in which one labelset is no subset of the other.
    signatures: Vec<u64>,
    /// How many labelsets are longer than each length.
    n_longer: Vec<u32>,
}

impl Problem {
    pub fn new(context: &Context, min_support: usize, control: &Control) -> Result<Self> {
        let Labelsets { sets, counts, .. } = if min_support > 1 {
            Labelsets::with_control(&without_rare_labels(context, min_support, control)?, control)?
        } else {
            Labelsets::with_control(context, control)?
        };
        let mut order: Vec<u32> = (0..sets.n_rows() as u32).collect();
        order.sort_by_cached_key(|&set| Reverse(sets.row(set as usize).len() as u32));
        control.check()?;
        let weights = order.iter().map(|&set| counts[set as usize]).collect();
        let sets = sets.take(order.iter().map(|&set| set as usize));
        control.check()?;
        let signature = |set: &[u32]| set.iter().fold(0, |bits, label| bits | 1 << (label % 64));
        let signatures = sets.rows().map(signature).collect();
        let mut n_longer = vec![0; sets.rows().next().map_or(0, |longest| longest.len() + 1)];
        for at in (0..sets.n_rows()).rev() {
            n_longer[sets.row(at).len()] = at as u32;
        }
        control.check()?;
        let (columns, n_rows) = (sets.transpose(), context.n_rows());
        Ok(Self { sets, columns, weights, min_support, n_rows, signatures, n_longer })
    }

    pub fn n_labels(&self) -> usize {
        self.sets.n_labels()
    }

    /// The task that stands for the whole search.
    pub fn root(&self) -> Task {
        let varies = |&label: &u32| {
            (2..self.sets.n_rows()).contains(&self.columns.row(label as usize).len())
        };
        Task { branches: (0..self.n_labels() as u32).filter(varies).collect(), ..Task::default() }
    }

    /// Whether a count needs the weights: any two labelsets already have a support of two.
    pub(super) fn count_needs_weights(&self) -> bool {
        self.min_support > 2 && self.sets.n_rows() < self.n_rows
    }

    /// The labelsets that have all of `labels`.
    pub(super) fn extent(&self, labels: &[u32]) -> Vec<u32> {
        let columns = labels.iter().map(|&label| self.columns.row(label as usize));
        let Some(rarest) = columns.min_by_key(|column| column.len()) else {
            return (0..self.sets.n_rows() as u32).collect();
        };
        let mut wanted = labels.to_vec();
        wanted.sort_unstable();
        wanted.dedup();
        rarest
            .iter()
            .copied()
            .filter(|&set| contains(self.sets.row(set as usize), &wanted))
            .collect()
    }

    /// Finds the top concept and a bottom concept with no rows, where those exist and are frequent.
    /// Returns their number.
    pub(super) fn find_top_and_bottom<S: Sink>(&self, sink: &mut S) -> u64 {
        let has_top = self.sets.n_rows() >= 2 && self.n_rows >= self.min_support;
        let longest = self.sets.rows().next();
        let has_bottom =
            self.min_support == 0 && longest.is_none_or(|set| set.len() < self.n_labels());
        if S::NEEDS_INTENTS && has_top {
            sink.push_unsorted(&self.sets.intent(0..self.sets.n_rows()), self.n_rows as u32);
        }
        if S::NEEDS_INTENTS && has_bottom {
            sink.push_unsorted(&self.sets.intent([]), 0);
        }
        u64::from(has_top) + u64::from(has_bottom)
    }

    /// Finds those of `sets` that are frequent and maximal, which means that no other labelset
    /// contains them. Each is a concept whose extent is that labelset alone. Returns their number.
    pub(super) fn find_maximal_sets(
        &self,
        sets: impl Iterator<Item = usize>,
        sink: &mut impl Sink,
        control: &Control,
    ) -> Result<u64> {
        let mut found = 0;
        for at in sets.filter(|&at| self.weights[at] as usize >= self.min_support) {
            control.check()?;
            if !self.is_contained(at) {
                sink.push_unsorted(self.sets.row(at), self.weights[at]);
                found += 1;
            }
        }
        Ok(found)
    }

    fn is_contained(&self, at: usize) -> bool {
        let (set, signature) = (self.sets.row(at), self.signatures[at]);
        let n_longer = self.n_longer[set.len()];
        let columns = set.iter().map(|&label| self.columns.row(label as usize));
        columns.min_by_key(|column| column.len()).map_or(n_longer > 0, |rarest| {
            let longer = rarest.iter().take_while(|&&other| other < n_longer);
            longer.map(|&other| other as usize).any(|other| {
                self.signatures[other] & signature == signature
                    && contains(self.sets.row(other), set)
            })
        })
    }

    /// How many concepts belong to no task.
    pub fn count_outside_tasks(&self, control: &Control) -> Result<u64> {
        Ok(self.find_top_and_bottom(&mut Discard)
            + self.find_maximal_sets(0..self.sets.n_rows(), &mut Discard, control)?)
    }
}

/// Whether one ascending list contains another.
fn contains(outer: &[u32], inner: &[u32]) -> bool {
    let mut outer = outer.iter();
    inner.iter().all(|label| outer.find(|&other| other >= label) == Some(label))
}

fn without_rare_labels(
    context: &Context,
    min_support: usize,
    control: &Control,
) -> Result<Context> {
    let counts = context.label_counts();
    let mut kept = Context::new(context.n_labels());
    for row in context.rows() {
        control.check()?;
        kept.push_row(
            row.iter().copied().filter(|&label| counts[label as usize] as usize >= min_support),
        );
    }
    Ok(kept)
}
