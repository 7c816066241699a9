//! A context prepared for the search, and the few concepts that the search leaves out.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::bits::ensure_len;
use super::long_rows::LongRows;
use super::maximal::MaximalSets;
use super::report::Reporter;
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
    /// How many labelsets have each label.
    pub(super) label_counts: Vec<u32>,
    pub(super) long_rows: LongRows,
    /// How many rows have each labelset.
    pub(super) weights: Vec<u32>,
    pub(super) min_support: usize,
    /// The fewest labels that an intent needs. In a transposed problem that is the least support.
    pub(super) min_intent: usize,
    /// A listing does not search below an intent of this many labels.
    pub(super) max_intent: usize,
    /// The sizes of the original context's intents that a listing passes on. The search is pruned by
    /// the limits above, but still meets some others.
    pub(super) listed_sizes: RangeInclusive<usize>,
    pub(super) n_rows: usize,
    /// In a transposed problem, the labels of the original context that each labelset stands for.
    pub(super) original_labels: Option<Context>,
    // Some searches need neither of these, and the others make them while their threads run.
    columns: OnceLock<Context>,
    maximal_sets: OnceLock<MaximalSets>,
}

impl Problem {
    /// Prepares the search of `context` as it is given.
    pub fn as_given(context: &Context, min_support: usize, control: &Control) -> Result<Self> {
        let labelsets = if min_support > 1 {
            Labelsets::with_control(&without_rare_labels(context, min_support, control)?, control)?
        } else {
            Labelsets::with_control(context, control)?
        };
        Ok(Self { min_support, ..Self::from_labelsets(&labelsets, control)?.0 })
    }

    /// Prepares a search that finds the same concepts in the transpose of `context`. There a
    /// support is the size of an intent.
    pub fn transposed(context: &Context, min_support: usize, control: &Control) -> Result<Self> {
        let columns = context.transpose();
        let is_frequent = |&label: &usize| columns.row(label).len() >= min_support;
        let frequent: Vec<usize> = (0..columns.n_rows()).filter(is_frequent).collect();
        control.check()?;
        let labelsets = Labelsets::with_control(&columns.take(frequent.iter().copied()), control)?;
        let (problem, order) = Self::from_labelsets(&labelsets, control)?;
        let mut set_of_label = Context::new(order.len());
        let mut sets = frequent.iter().zip(&labelsets.of_row).peekable();
        for label in 0..context.n_labels() {
            set_of_label.push_row(sets.next_if(|(next, _)| **next == label).map(|(_, &set)| set));
        }
        let members = set_of_label.transpose().take(order.iter().map(|&set| set as usize));
        Ok(Self { min_intent: min_support, original_labels: Some(members), ..problem })
    }

    /// A problem without limits, and the order in which it keeps the labelsets.
    fn from_labelsets(labelsets: &Labelsets, control: &Control) -> Result<(Self, Vec<u32>)> {
        let Labelsets { sets, counts, of_row } = labelsets;
        let longest = sets.longest_row();
        let shortfalls = sets.rows().map(|set| (longest - set.len()) as u32).collect();
        let order = Context::positions_by_key(shortfalls, longest + 1).entries().to_vec();
        control.check()?;
        let weights = order.iter().map(|&set| counts[set as usize]).collect();
        let sets = sets.take(order.iter().map(|&set| set as usize));
        control.check()?;
        let problem = Self {
            label_counts: sets.label_counts(),
            long_rows: LongRows::new(&sets),
            sets,
            weights,
            min_support: 0,
            min_intent: 0,
            max_intent: usize::MAX,
            listed_sizes: 0..=usize::MAX,
            n_rows: of_row.len(),
            original_labels: None,
            columns: OnceLock::new(),
            maximal_sets: OnceLock::new(),
        };
        Ok((problem, order))
    }

    pub fn is_transposed(&self) -> bool {
        self.original_labels.is_some()
    }

    pub fn n_labels(&self) -> usize {
        self.sets.n_labels()
    }

    /// The labelsets that have each label.
    pub(super) fn columns(&self) -> &Context {
        self.columns.get_or_init(|| self.sets.transpose())
    }

    pub(super) fn maximal_sets(&self) -> &MaximalSets {
        self.maximal_sets.get_or_init(|| MaximalSets::new(self))
    }

    /// The task that stands for the whole search.
    pub fn root(&self) -> Task {
        let varies = |&label: &u32| {
            (2..self.sets.n_rows()).contains(&(self.label_counts[label as usize] as usize))
        };
        Task { branches: (0..self.n_labels() as u32).filter(varies).collect(), ..Task::default() }
    }

    /// Whether a count needs the weights: any two labelsets already have a support of two.
    pub(super) fn count_needs_weights(&self) -> bool {
        self.min_support > 2 && self.sets.n_rows() < self.n_rows
    }

    /// The labelsets that have all of `labels`.
    pub(super) fn extent(&self, labels: &[u32]) -> Vec<u32> {
        let columns = labels.iter().map(|&label| self.columns().row(label as usize));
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
    pub(super) fn find_top_and_bottom<S: Sink>(&self, reporter: &mut Reporter<S>) -> u64 {
        let (n_sets, mut found) = (self.sets.n_rows(), 0);
        if n_sets >= 2 && self.n_rows >= self.min_support {
            reporter.intent = self.sets.intent(0..n_sets);
            found += reporter.report(self.n_rows, 0..n_sets as u32);
        }
        let longest = self.sets.rows().next();
        if self.min_support == 0 && longest.is_none_or(|set| set.len() < self.n_labels()) {
            reporter.intent = self.sets.intent([]);
            found += reporter.report(0, 0..0);
        }
        found
    }

    /// How many concepts belong to no task.
    pub fn count_outside_tasks(&self, control: &Control) -> Result<u64> {
        let (reporter, maximal) = (&mut Reporter::new(self, Discard), self.maximal_sets());
        Ok(self.find_top_and_bottom(reporter)
            + maximal.find(self, 0..maximal.len(), reporter, control)?)
    }
}

/// Whether one ascending list contains another.
pub(super) fn contains(outer: &[u32], inner: &[u32]) -> bool {
    if outer.len() > 16 * inner.len() {
        return inner.iter().all(|label| outer.binary_search(label).is_ok());
    }
    let mut outer = outer.iter();
    inner.iter().all(|label| outer.find(|&other| other >= label) == Some(label))
}

fn without_rare_labels(
    context: &Context,
    min_support: usize,
    control: &Control,
) -> Result<Context> {
    let is_frequent: Vec<bool> =
        context.label_counts().iter().map(|&count| count as usize >= min_support).collect();
    let (mut kept, mut labels) = (Context::new(context.n_labels()), Vec::new());
    for row in context.rows() {
        control.check()?;
        let (labels, mut len) = (ensure_len(&mut labels, row.len()), 0);
        for &label in row {
            labels[len] = label;
            len += usize::from(is_frequent[label as usize]);
        }
        kept.push_row(labels[..len].iter().copied());
    }
    Ok(kept)
}
