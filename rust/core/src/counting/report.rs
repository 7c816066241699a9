//! Turns what the search finds into concepts of the caller's context.
//!
//! In a transposed problem the two sides change places: the labels to report are those of the rows
//! of an extent, and the support is the size of the intent.

use super::packed::PackedNode;
use super::problem::Problem;
use super::sink::Sink;

/// Says which of the concepts that `subsets` finds have a label. Each such concept is a subset of
/// up to 16 rows or candidates, and has the label if the subset meets this condition.
#[derive(Debug, Clone, Copy)]
pub struct Condition {
    /// The low half has the bits that the subset must lack, and the high half those it must have.
    mask: u32,
}

impl Condition {
    const ALWAYS: Self = Self { mask: 0 };

    #[inline(always)]
    pub fn within(superset: u16) -> Self {
        Self { mask: u32::from(!superset) }
    }

    #[inline(always)]
    pub fn has(member: usize) -> Self {
        Self { mask: 1 << (16 + member) }
    }

    #[inline(always)]
    fn holds_for(self, subset: usize) -> bool {
        (subset as u32 | !(subset as u32) << 16) & self.mask == 0
    }
}

pub struct Reporter<'a, S> {
    problem: &'a Problem,
    pub sink: S,
    /// The intent of the current node. Once it is long enough, a count stops adding to it.
    pub intent: Vec<u32>,
    /// The labels that the concepts below a node may have, ascending.
    labels: Vec<(u32, Condition)>,
    /// The candidates of that node, where only their number matters.
    candidates: Vec<Condition>,
    original_labels: Vec<u32>,
}

impl<'a, S: Sink> Reporter<'a, S> {
    pub fn new(problem: &'a Problem, sink: S) -> Self {
        let (intent, labels, candidates, original_labels) = Default::default();
        Self { problem, sink, intent, labels, candidates, original_labels }
    }

    /// How many labels the current intent is short of the least that a concept needs.
    #[inline(always)]
    pub fn n_missing(&self) -> usize {
        self.problem.min_intent.saturating_sub(self.intent.len())
    }

    /// Whether the concepts below the current node must be reported one by one. If not, counting
    /// them is enough.
    #[inline(always)]
    pub fn needs_each_concept_below(&self) -> bool {
        S::NEEDS_INTENTS || self.n_missing() > 1
    }

    /// Reports the current intent, whose extent has the labelsets `sets`, if it is long enough.
    /// Returns the number of concepts reported.
    #[inline(always)]
    pub fn report(&mut self, support: usize, sets: impl Iterator<Item = u32>) -> u64 {
        if self.n_missing() > 0 {
            return 0;
        }
        if S::NEEDS_INTENTS {
            if let Some(members) = &self.problem.original_labels {
                self.original_labels.clear();
                self.original_labels.extend(sets.flat_map(|set| members.row(set as usize)));
                self.sink.push_unsorted(&self.original_labels, self.intent.len() as u32);
            } else {
                self.sink.push_unsorted(&self.intent, support as u32);
            }
        }
        1
    }

    /// Reports those concepts below `node` whose intents are long enough, and returns their number.
    /// Each is a subset with its support. `candidates` and `rows` say to which subsets each
    /// candidate and each row of the node belongs, if to any.
    #[inline(always)]
    pub fn report_subsets(
        &mut self,
        node: &PackedNode,
        candidates: impl Iterator<Item = Option<Condition>>,
        rows: impl Fn(usize) -> Condition,
        concepts: impl Iterator<Item = (usize, usize)>,
    ) -> u64 {
        let Self { problem, sink, intent, labels, .. } = self;
        labels.clear();
        self.candidates.clear();
        let members = problem.original_labels.as_ref();
        if let Some(members) = members {
            self.candidates.extend(candidates.flatten());
            if let Some(origin) = &node.origin {
                let common = origin.common_sets.iter().map(|set| (set, Condition::ALWAYS));
                let own = origin.sets.iter().enumerate().map(|(row, set)| (set, rows(row)));
                for (&set, condition) in common.chain(own) {
                    labels
                        .extend(members.row(set as usize).iter().map(|&label| (label, condition)));
                }
            }
        } else {
            labels.extend(intent.iter().map(|&label| (label, Condition::ALWAYS)));
            labels.extend(
                node.labels.iter().zip(candidates).filter_map(|(&label, at)| Some((label, at?))),
            );
        }
        labels.sort_unstable_by_key(|&(label, _)| label);

        let mut found = 0;
        for (subset, mut support) in concepts {
            if members.is_some() {
                let added = self.candidates.iter().filter(|candidate| candidate.holds_for(subset));
                support = intent.len() + added.count();
                if support < problem.min_intent {
                    continue;
                }
            }
            let labels =
                labels.iter().map(|&(label, condition)| (label, condition.holds_for(subset)));
            sink.push(labels, support as u32);
            found += 1;
        }
        found
    }
}
