//! A lattice with its cover relation. An *iceberg* is the top part of one: the concepts that reach
//! a minimum support.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::concepts::sort_key;
use super::covers::lower_covers;
use super::{Columns, Concepts};
use crate::control::with_threads;
use crate::{Context, Control, Labelsets, Result};

/// A concept is known by its position in `concepts`.
#[derive(Debug)]
pub struct Lattice {
    pub concepts: Concepts,
    /// The lower covers of each concept.
    pub lower: Context,
    /// The upper covers of each concept.
    pub upper: Context,
    pub(super) labelsets: Labelsets,
    columns: OnceLock<Columns>,
}

impl Lattice {
    /// Orders what [`Concepts::sorted`] found in `context`.
    pub fn new(
        context: &Context,
        concepts: Concepts,
        threads: usize,
        control: &Control,
    ) -> Result<Self> {
        let labelsets = Labelsets::with_control(context, control)?;
        let lower = with_threads(threads, || {
            lower_covers(&labelsets, &concepts.intents, &concepts.supports, control)
        })?;
        Ok(Self { concepts, upper: lower.transpose(), lower, labelsets, columns: OnceLock::new() })
    }

    pub(super) fn extent(&self, labels: &[u32]) -> Vec<usize> {
        let mut sets = Vec::new();
        let columns = self.columns.get_or_init(|| Columns::new(&self.labelsets.sets));
        columns.visit_extent(labels, |set| {
            sets.push(set as usize);
            true
        });
        sets
    }

    /// The highest concept that has all of `labels`, unless it lies below the iceberg.
    pub fn find(&self, labels: &[u32]) -> Option<usize> {
        let Concepts { intents, supports } = &self.concepts;
        let extent = self.extent(labels);
        let support = extent.iter().map(|&set| self.labelsets.counts[set]).sum();
        let intent = self.labelsets.sets.intent(extent);
        let (mut low, mut high) = (0, supports.len());
        while low < high {
            let middle = low.midpoint(high);
            if sort_key(intents.row(middle), supports[middle]) < sort_key(&intent, support) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        (low < supports.len()).then_some(low)
    }

    /// For each row, the concept whose intent is its labelset, unless it lies below the iceberg.
    pub fn object_concepts(&self) -> Vec<Option<u32>> {
        let by_intent: rustc_hash::FxHashMap<&[u32], u32> =
            self.concepts.intents.rows().zip(0..).collect();
        let of_set: Vec<_> = self.labelsets.sets.rows().map(|set| by_intent.get(set)).collect();
        self.labelsets.of_row.iter().map(|&set| of_set[set as usize].copied()).collect()
    }

    /// For each concept, the labels that no concept above it has.
    pub fn own_labels(&self) -> Context {
        let intents = &self.concepts.intents;
        let mut own = Context::new(intents.n_labels());
        let mut seen = vec![false; intents.n_labels()];
        for intent in intents.rows() {
            let labels = intent.iter().copied();
            own.push_row(labels.filter(|&at| !std::mem::replace(&mut seen[at as usize], true)));
        }
        own
    }

    /// Whether each concept has exactly one lower cover in the whole lattice, which the edges of
    /// an iceberg do not tell.
    pub fn join_irreducible(&self, threads: usize, control: &Control) -> Result<Vec<bool>> {
        let (sets, intents) = (&self.labelsets.sets, &self.concepts.intents);
        let is_irreducible = |intent: &[u32]| {
            let extent = self.extent(intent);
            let larger = extent.iter().copied().filter(|&set| sets.row(set).len() > intent.len());
            larger.clone().count() < extent.len() && sets.intent(larger) != intent
        };
        with_threads(threads, || {
            let concepts = (0..intents.n_rows()).into_par_iter();
            concepts.map(|at| control.check().map(|()| is_irreducible(intents.row(at)))).collect()
        })
    }
}

/// `start` and all that the rows of `covers` lead to from it, in ascending order.
pub fn reachable(covers: &Context, start: u32) -> Vec<u32> {
    let mut seen = vec![false; covers.n_rows()];
    let mut found = vec![start];
    let mut next = 0;
    while let Some(&concept) = found.get(next) {
        let neighbours = covers.row(concept as usize).iter();
        found.extend(neighbours.filter(|&&at| !std::mem::replace(&mut seen[at as usize], true)));
        next += 1;
    }
    found.sort_unstable();
    found
}
