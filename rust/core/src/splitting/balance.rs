//! How evenly the labels are spread over the parts, and what a move would change.
//!
//! A *feature* is anything counted per part: a label, its instances, a value of another column,
//! and with groups also a labelset or the size.
//!
//! Suppose that a part of `n` rows has `S` rows with a feature, where its fair share is `e`. The
//! cost is then the feature's weight times `(S - e)² / n`, plus a penalty if `S` is 0. As `e / n`
//! is the same in every part, `e` drops out of the cost of a move.

use super::Parts;
use crate::{Context, Error, Result};

/// The most counters, one for each part and used label.
const MAX_CELLS: usize = 250_000_000;

/// The most that a frequent label may outweigh a rare one.
const MAX_WEIGHT: f64 = 8.0;

/// Says that an item, which is a row or a group of rows, has `amount` of `feature`.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub feature: u32,
    pub amount: u32,
}

/// The labels that some rows have and some lack, as features. No split can unbalance the others.
pub struct LabelFeatures {
    of_label: Vec<Option<u32>>,
    pub weights: Vec<f64>,
}

impl LabelFeatures {
    pub fn new(context: &Context) -> Self {
        let n_rows = context.n_rows() as f64;
        let mut weights = Vec::new();
        let new_feature = |count: u32| {
            (count > 0 && (count as usize) < context.n_rows()).then(|| {
                // One row shifts the odds of a label by this much, and balance is judged on odds.
                let odds_sensitivity = n_rows / (n_rows - f64::from(count));
                weights.push((odds_sensitivity * odds_sensitivity).min(MAX_WEIGHT));
                weights.len() as u32 - 1
            })
        };
        let of_label = context.label_counts().into_iter().map(new_feature).collect();
        Self { of_label, weights }
    }

    pub fn of<'a>(&'a self, labels: &'a [u32]) -> impl Iterator<Item = u32> + 'a {
        labels.iter().filter_map(|&label| self.of_label[label as usize])
    }
}

#[derive(Debug, Clone, Copy)]
struct PartCosts {
    /// The size of the smallest part over the size of this one.
    scale: f64,
    absence_penalty: f64,
}

impl PartCosts {
    #[inline]
    fn cost_of_adding(self, count: u32, amount: u32, absence_factor: f64) -> f64 {
        let squares = f64::from(amount) * (2.0 * f64::from(count) + f64::from(amount));
        squares * self.scale - if count == 0 { self.absence_penalty * absence_factor } else { 0.0 }
    }
}

/// The count of each feature in each part.
#[derive(Debug, Clone)]
pub struct Balance {
    counts: Vec<u32>,
    part_costs: Vec<PartCosts>,
    absence_factors: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Balance {
    /// Empty parts. `absence_penalty` is the penalty for a feature that the largest wanted part lacks.
    pub fn new(weights: Vec<f64>, parts: &Parts, absence_penalty: f64) -> Result<Self> {
        let cells = weights.len().saturating_mul(parts.len());
        if cells > MAX_CELLS {
            return Err(Error::TooLarge(format!(
                "Balancing {} labels over {} parts takes {cells} counters, and the limit is \
                 {MAX_CELLS}. Ask for fewer parts.",
                weights.len(),
                parts.len()
            )));
        }
        let smallest = parts.sizes.iter().copied().min().unwrap_or(1) as f64;
        // A missing label does more harm in a large training part than in a small test part. The
        // ratio of sizes is rounded, so that folds which differ by one row get the same penalty.
        let largest = parts.sizes[..parts.n_requested].iter().copied().max().unwrap_or(1);
        let times_smaller = |size: usize| ((largest + size / 2) / size).min(4) as f64;
        let part_costs = parts.sizes.iter().enumerate().map(|(part, &size)| PartCosts {
            scale: smallest / size as f64,
            absence_penalty: if part < parts.n_requested {
                absence_penalty / times_smaller(size)
            } else {
                0.0
            },
        });
        let absence_factors = vec![1.0; weights.len()];
        Ok(Self {
            counts: vec![0; cells],
            part_costs: part_costs.collect(),
            absence_factors,
            weights,
        })
    }

    /// Multiplies the penalty for the absence of each of the first features by its factor.
    pub fn with_absence_factors(mut self, factors: &[f64]) -> Self {
        self.absence_factors[..factors.len()].copy_from_slice(factors);
        self
    }

    pub fn n_parts(&self) -> usize {
        self.part_costs.len()
    }

    #[inline]
    pub fn counts(&self, feature: u32) -> &[u32] {
        &self.counts[feature as usize * self.n_parts()..][..self.n_parts()]
    }

    pub fn add(&mut self, entry: Entry, part: usize) {
        self.counts[entry.feature as usize * self.part_costs.len() + part] += entry.amount;
    }

    pub fn shift(&mut self, entries: &[Entry], from: usize, to: usize) {
        for &entry in entries {
            self.counts[entry.feature as usize * self.part_costs.len() + from] -= entry.amount;
            self.add(entry, to);
        }
    }

    /// What it costs to put `entries` in each part.
    pub fn cost_in_each_part(&self, entries: &[Entry], costs: &mut [f64]) {
        costs.fill(0.0);
        for &Entry { feature, amount } in entries {
            let weight = self.weights[feature as usize];
            let factor = self.absence_factors[feature as usize];
            let cells = self.counts(feature).iter().zip(&self.part_costs);
            for (cost, (&count, part_costs)) in costs.iter_mut().zip(cells) {
                *cost += weight * part_costs.cost_of_adding(count, amount, factor);
            }
        }
    }

    /// What it costs to move `entries`, which are in part `from`. A gain is negative.
    #[inline]
    pub fn cost_of_move(&self, entries: &[Entry], from: usize, to: usize) -> f64 {
        let (source, target) = (self.part_costs[from], self.part_costs[to]);
        let cost_of_entry = |&Entry { feature, amount }: &Entry| {
            let (counts, factor) = (self.counts(feature), self.absence_factors[feature as usize]);
            let change = target.cost_of_adding(counts[to], amount, factor)
                - source.cost_of_adding(counts[from] - amount, amount, factor);
            self.weights[feature as usize] * change
        };
        entries.iter().map(cost_of_entry).sum()
    }

    /// What one row of `feature` more would cost in each part, and what one less would save.
    pub fn marginal_costs(&self, feature: u32) -> impl Iterator<Item = (f64, f64)> + '_ {
        let factor = self.absence_factors[feature as usize];
        self.counts(feature).iter().zip(&self.part_costs).map(move |(&count, part_costs)| {
            let saving =
                count.checked_sub(1).map(|fewer| part_costs.cost_of_adding(fewer, 1, factor));
            (part_costs.cost_of_adding(count, 1, factor), saving.unwrap_or(f64::NEG_INFINITY))
        })
    }

    /// The cost of moving one row of a rare label between two parts that had it in balance.
    pub fn unit_cost(&self, from: usize, to: usize) -> f64 {
        self.part_costs[from].scale + self.part_costs[to].scale
    }

    /// The total cost, up to a constant.
    pub fn cost(&self) -> f64 {
        let of_feature = |(feature, weight): (u32, &f64)| {
            let factor = self.absence_factors[feature as usize];
            let cells =
                self.counts(feature).iter().zip(&self.part_costs).filter(|cell| *cell.0 > 0);
            weight
                * cells
                    .map(|(&count, part_costs)| part_costs.cost_of_adding(0, count, factor))
                    .sum::<f64>()
        };
        (0..).zip(&self.weights).map(of_feature).sum()
    }
}
