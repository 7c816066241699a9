//! How many rows must go before a concept does.

use rayon::prelude::*;

use super::Lattice;
use crate::control::with_threads;
use crate::{Control, Result};

impl Lattice {
    /// Each concept's support less the largest support of a concept below it in the whole lattice.
    pub fn stabilities(&self, threads: usize, control: &Control) -> Result<Vec<u32>> {
        let supports = &self.concepts.supports;
        let stability = |tally: &mut Vec<u32>, at: usize| {
            let covers = self.lower.row(at).iter().map(|&cover| supports[cover as usize]);
            let below = covers.max().unwrap_or_else(|| self.largest_support_below(at, tally));
            control.check().map(|()| supports[at] - below)
        };
        with_threads(threads, || {
            let new_tally = || vec![0; self.concepts.intents.n_labels()];
            (0..supports.len()).into_par_iter().map_init(new_tally, stability).collect()
        })
    }

    /// Counts the labels of an extent, for a concept whose lower covers an iceberg lacks. `tally` has
    /// a 0 for each label, before and after.
    fn largest_support_below(&self, concept: usize, tally: &mut [u32]) -> u32 {
        let (sets, extent) =
            (&self.labelsets.sets, self.extent(self.concepts.intents.row(concept)));
        for &set in &extent {
            let weight = self.labelsets.counts[set];
            sets.row(set).iter().for_each(|&label| tally[label as usize] += weight);
        }
        let labels = extent.iter().flat_map(|&set| sets.row(set));
        let supports = labels.map(|&label| std::mem::take(&mut tally[label as usize]));
        supports.filter(|&support| support < self.concepts.supports[concept]).max().unwrap_or(0)
    }
}
