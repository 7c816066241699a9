//! The edges of the Hasse diagram.
//!
//! Adding a label to a concept's intent narrows its extent to that of a concept below. That one is
//! a lower cover exactly when every label that it adds leads to it (Lindig, 2000). One pass over
//! the rows of an extent finds where all labels lead, by summing a random key per row.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Columns;
use crate::random::Random;
use crate::{Context, Control, Labelsets, Result};

/// The concepts that a thread handles at a time.
const CONCEPTS_PER_CHUNK: usize = 512;

/// Finds a concept from the sum of the keys of its labelsets.
struct ConceptsByExtent {
    keys: Vec<u64>,
    concepts: FxHashMap<u64, u32>,
}

impl ConceptsByExtent {
    /// Draws keys until no two concepts share a sum. Only sums of these concepts are ever looked
    /// up, so the answers are exact.
    fn new(n_sets: usize, columns: &Columns, intents: &Context, control: &Control) -> Result<Self> {
        let mut random = Random::new(0);
        loop {
            let keys: Vec<u64> = (0..n_sets).map(|_| random.bits()).collect();
            let sum = |at| {
                control.check().map(|()| columns.sum_over_extent(intents.row(at), |set| keys[set]))
            };
            let sums: Vec<u64> =
                (0..intents.n_rows()).into_par_iter().map(sum).collect::<Result<_>>()?;
            let concepts: FxHashMap<u64, u32> = sums.into_iter().zip(0..).collect();
            if concepts.len() == intents.n_rows() {
                return Ok(Self { keys, concepts });
            }
        }
    }
}

/// The extent that is left when one label is added.
#[derive(Clone, Copy, Default)]
struct Narrowed {
    sum: u64,
    support: u32,
}

/// The lower covers of each concept. `intents` must be all those with at least `min_support` rows,
/// by descending support. Call it inside a thread pool.
pub fn lower_covers(
    labelsets: &Labelsets,
    columns: &Columns,
    intents: &Context,
    supports: &[u32],
    control: &Control,
) -> Result<Context> {
    let Labelsets { sets, counts, .. } = labelsets;
    let n_concepts = intents.n_rows();
    control.set_total(n_concepts as u64);
    let by_extent = ConceptsByExtent::new(sets.n_rows(), columns, intents, control)?;
    let least = supports.last().copied().unwrap_or(0);

    let covers_of = |concept: usize, by_label: &mut [Narrowed]| {
        let intent = intents.row(concept);
        let mut labels_seen = Vec::new();
        columns.visit_extent(intent, |set| {
            let (key, count) = (by_extent.keys[set as usize], counts[set as usize]);
            for &label in sets.row(set as usize) {
                let narrowed = &mut by_label[label as usize];
                if narrowed.support == 0 {
                    labels_seen.push(label);
                }
                narrowed.sum = narrowed.sum.wrapping_add(key);
                narrowed.support += count;
            }
            true
        });
        let mut reached: Vec<u32> = labels_seen
            .into_iter()
            .map(|label| std::mem::take(&mut by_label[label as usize]))
            .filter(|narrowed| (least..supports[concept]).contains(&narrowed.support))
            .map(|narrowed| by_extent.concepts[&narrowed.sum])
            .collect();
        if reached.is_empty() && least == 0 && supports[concept] > 0 {
            return vec![n_concepts as u32 - 1];
        }
        reached.sort_unstable();
        let same_concept = reached.chunk_by(u32::eq);
        same_concept
            .filter(|same_concept| {
                intent.len() + same_concept.len() == intents.row(same_concept[0] as usize).len()
            })
            .map(|same_concept| same_concept[0])
            .collect()
    };

    let chunks: Vec<Context> = (0..n_concepts.div_ceil(CONCEPTS_PER_CHUNK))
        .into_par_iter()
        .map_init(
            || vec![Narrowed::default(); sets.n_labels()],
            |by_label, chunk| {
                let mut covers = Context::new(n_concepts);
                for concept in (chunk * CONCEPTS_PER_CHUNK..n_concepts).take(CONCEPTS_PER_CHUNK) {
                    control.check()?;
                    covers.push_row(covers_of(concept, by_label));
                }
                control.advance(covers.n_rows() as u64);
                Ok(covers)
            },
        )
        .collect::<Result<_>>()?;
    let mut covers = Context::new(n_concepts);
    for chunk in chunks {
        chunk.rows().for_each(|row| covers.push_row(row.iter().copied()));
    }
    Ok(covers)
}
