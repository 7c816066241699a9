//! How evenly the labels are spread over the parts, and what a move would change.
//!
//! A *feature* is anything counted per part: a label, and with groups also a labelset or the size.
//! With `S` rows of a feature in a part of `n` rows where `e` are due, the cost is the feature's
//! weight times `(S - e)² / n`, plus a penalty if `S` is 0. As `e / n` is the same in every part,
//! `e` drops out of the cost of a move.

use super::Parts;
use crate::{Context, Error, Result};

/// The most counters, one for each part and used label.
const MAX_CELLS: usize = 250_000_000;

/// The most that a frequent label may outweigh a rare one.
const MAX_WEIGHT: f64 = 8.0;

/// Something that moves between parts as one has `amount` rows with `feature`.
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
        let number = |count: u32| {
            (count > 0 && (count as usize) < context.n_rows()).then(|| {
                // One row shifts the odds of a label by this much, and balance is judged on odds.
                let rarity_of_absence = n_rows / (n_rows - f64::from(count));
                weights.push((rarity_of_absence * rarity_of_absence).min(MAX_WEIGHT));
                weights.len() as u32 - 1
            })
        };
        let of_label = context.label_counts().into_iter().map(number).collect();
        Self { of_label, weights }
    }

    pub fn of<'a>(&'a self, labels: &'a [u32]) -> impl Iterator<Item = u32> + 'a {
        labels.iter().filter_map(|&label| self.of_label[label as usize])
    }
}

#[derive(Debug, Clone, Copy)]
struct Prices {
    /// The size of the smallest part over the size of this one.
    scale: f64,
    absence: f64,
}

impl Prices {
    #[inline]
    fn of_adding(self, count: u32, amount: u32) -> f64 {
        let squares = f64::from(amount) * f64::from(2 * count + amount);
        squares * self.scale - if count == 0 { self.absence } else { 0.0 }
    }
}

/// The count of each feature in each part.
#[derive(Debug, Clone)]
pub struct Balance {
    counts: Vec<u32>,
    prices: Vec<Prices>,
    pub weights: Vec<f64>,
}

impl Balance {
    /// Empty parts. `absence` is the penalty for a feature that the largest wanted part lacks.
    pub fn new(weights: Vec<f64>, parts: &Parts, absence: f64) -> Result<Self> {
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
        // A label is missed more in training than in a small test part. The steps keep folds that
        // differ by a row alike.
        let largest = parts.sizes[..parts.wanted].iter().copied().max().unwrap_or(1);
        let steps = |size: usize| ((largest + size / 2) / size).min(4) as f64;
        let prices = parts.sizes.iter().enumerate().map(|(part, &size)| Prices {
            scale: smallest / size as f64,
            absence: if part < parts.wanted { absence / steps(size) } else { 0.0 },
        });
        Ok(Self { counts: vec![0; cells], prices: prices.collect(), weights })
    }

    pub fn n_parts(&self) -> usize {
        self.prices.len()
    }

    #[inline]
    pub fn counts(&self, feature: u32) -> &[u32] {
        &self.counts[feature as usize * self.n_parts()..][..self.n_parts()]
    }

    pub fn add(&mut self, entry: Entry, part: usize) {
        self.counts[entry.feature as usize * self.prices.len() + part] += entry.amount;
    }

    pub fn shift(&mut self, entries: &[Entry], from: usize, to: usize) {
        for &entry in entries {
            self.counts[entry.feature as usize * self.prices.len() + from] -= entry.amount;
            self.add(entry, to);
        }
    }

    /// What it costs to put `entries` in each part.
    pub fn price_parts(&self, entries: &[Entry], costs: &mut [f64]) {
        costs.fill(0.0);
        for &Entry { feature, amount } in entries {
            let weight = self.weights[feature as usize];
            let cells = self.counts(feature).iter().zip(&self.prices);
            for (cost, (&count, prices)) in costs.iter_mut().zip(cells) {
                *cost += weight * prices.of_adding(count, amount);
            }
        }
    }

    /// What it costs to move `entries`, which are in part `from`. A gain is negative.
    #[inline]
    pub fn price_move(&self, entries: &[Entry], from: usize, to: usize) -> f64 {
        let (source, target) = (self.prices[from], self.prices[to]);
        let price = |&Entry { feature, amount }: &Entry| {
            let counts = self.counts(feature);
            let change = target.of_adding(counts[to], amount)
                - source.of_adding(counts[from] - amount, amount);
            self.weights[feature as usize] * change
        };
        entries.iter().map(price).sum()
    }

    /// What one row of `feature` more would cost in each part, and what one less would save.
    pub fn margins(&self, feature: u32) -> impl Iterator<Item = (f64, f64)> + '_ {
        self.counts(feature).iter().zip(&self.prices).map(|(&count, prices)| {
            let saving = count.checked_sub(1).map(|fewer| prices.of_adding(fewer, 1));
            (prices.of_adding(count, 1), saving.unwrap_or(f64::NEG_INFINITY))
        })
    }

    /// The cost of moving one row of a rare label between two parts that had it in balance.
    pub fn unit(&self, from: usize, to: usize) -> f64 {
        self.prices[from].scale + self.prices[to].scale
    }

    /// The whole cost, but for a constant.
    pub fn cost(&self) -> f64 {
        let of_feature = |(feature, weight): (u32, &f64)| {
            let cells = self.counts(feature).iter().zip(&self.prices).filter(|cell| *cell.0 > 0);
            weight * cells.map(|(&count, prices)| prices.of_adding(0, count)).sum::<f64>()
        };
        (0..).zip(&self.weights).map(of_feature).sum()
    }
}
