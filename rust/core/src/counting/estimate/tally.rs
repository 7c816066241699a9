//! The sums that a pass over the search tree collects, and their variance.

use super::MAX_ESTIMATE;

/// What a pass has found in one subtree, or in all.
#[derive(Debug, Default)]
pub struct Tally {
    /// The concepts found, each divided by the chance of finding it.
    pub concepts: f64,
    /// The effort, likewise.
    pub work: f64,
    /// The concepts that were really found.
    pub seen: u64,
    /// The share in `concepts` of each subtree that was entered by chance from the exact top.
    pub parts: Vec<f64>,
    /// Whether anything was left to chance.
    pub is_sample: bool,
    /// The effort that the pass took. Past its budget, this depends on the threads.
    pub spent: u64,
    /// Whether `spent` is more than the budget of the pass.
    pub is_over_budget: bool,
    /// Whether the pass gave up, for lack of budget or because the sums grew too large.
    pub is_cut_short: bool,
}

impl Tally {
    /// Adds the tally of a subtree, which lies within `part` or else in the exact top.
    pub fn add_subtree(&mut self, below: Self, part: Option<usize>) {
        self.concepts += below.concepts;
        self.work += below.work;
        self.seen += below.seen;
        self.is_sample |= below.is_sample;
        match part {
            Some(part) => self.parts[part] += below.concepts,
            None => self.parts.extend(below.parts),
        }
    }

    /// Whether the sums are near the end of what a float can hold. A transposed problem can have
    /// any amount of work and no concepts.
    pub fn is_too_large(&self) -> bool {
        self.concepts > MAX_ESTIMATE || self.work > 1e250
    }

    /// The estimated effort of the whole search, which is infinite if the pass gave up.
    pub fn whole_work(&self) -> f64 {
        if self.is_cut_short { f64::INFINITY } else { self.work }
    }

    /// How many parts hold a concept.
    pub fn n_parts(&self) -> usize {
        self.parts.iter().filter(|&&part| part > 0.0).count()
    }

    /// The variance of `concepts`, relative to its square. It is that of independent draws, which
    /// evenly spaced ones seldom exceed.
    pub fn relative_variance(&self) -> f64 {
        let n = self.parts.len() as f64;
        let shares = self.parts.iter().map(|part| part / self.concepts.max(1.0));
        let mean = shares.clone().sum::<f64>() / n.max(1.0);
        let squares: f64 = shares.map(|share| (share - mean) * (share - mean)).sum();
        // The last term allows for the number of parts, which is itself a matter of chance.
        squares * n / (n - 1.0).max(1.0) + mean * mean * n / 8.0
    }
}
