//! What a row adds to its part: its labels, their instances, and its values in other columns.

use super::balance::{Entry, LabelFeatures};
use crate::{Context, Error, Result};

/// What is left of the weight of a label's rows if its instances are balanced too.
const PRESENCE_WEIGHT: f64 = 1.0 / 64.0;

/// Larger totals are counted in coarser units, so that a counter has room for them.
const MAX_TOTAL: u128 = 1 << 30;

/// What is balanced beside the rows of each label.
#[derive(Debug, Clone, Copy, Default)]
pub struct Extras<'a> {
    /// The number of instances of each label assignment, in the order of [`Context::entries`].
    pub counts: Option<&'a [u64]>,
    /// For each row, its values in other columns, as labels.
    pub strata: Option<&'a Context>,
}

#[derive(Debug, Clone, Copy)]
struct InstanceFeature {
    feature: u32,
    unit: u64,
}

/// The features of rows: first those of the labels, then of the instances, then of the strata.
pub struct RowFeatures<'a> {
    context: &'a Context,
    labels: LabelFeatures,
    counts: &'a [u64],
    /// A label has this feature only if its rows differ in their counts. Otherwise, balancing its
    /// rows balances its instances too.
    instances: Vec<Option<InstanceFeature>>,
    strata: Option<(&'a Context, LabelFeatures)>,
    first_stratum: u32,
    pub weights: Vec<f64>,
    /// See [`Balance::with_absence_factors`](super::balance::Balance::with_absence_factors).
    pub absence_factors: Vec<f64>,
}

impl<'a> RowFeatures<'a> {
    pub fn new(context: &'a Context, extras: Extras<'a>) -> Result<Self> {
        let Extras { counts, strata } = extras;
        if counts.is_some_and(|counts| counts.len() != context.n_ones() || counts.contains(&0))
            || strata.is_some_and(|strata| strata.n_rows() != context.n_rows())
        {
            return Err(Error::Input(
                "Give a count above 0 for each label of a row, and strata for each row.".into(),
            ));
        }
        let labels = LabelFeatures::new(context);
        let mut features = Self {
            context,
            weights: labels.weights.clone(),
            absence_factors: vec![1.0; labels.weights.len()],
            labels,
            counts: counts.unwrap_or_default(),
            instances: Vec::new(),
            strata: strata.map(|strata| (strata, LabelFeatures::new(strata))),
            first_stratum: 0,
        };
        if counts.is_some() {
            features.add_instances();
        }
        features.first_stratum = features.weights.len() as u32;
        if let Some((_, values)) = &features.strata {
            // A column weighs as much as all the labels of a row, or else long rows would make it
            // negligible. The absence of a label must still cost more.
            let weight = (context.n_ones() as f64 / context.n_rows() as f64).max(1.0);
            features.weights.extend(values.weights.iter().map(|_| weight));
            features.absence_factors.iter_mut().for_each(|factor| *factor *= weight);
        }
        features.absence_factors.resize(features.weights.len(), 0.0);
        Ok(features)
    }

    fn add_instances(&mut self) {
        let n_labels = self.context.n_labels();
        let (mut totals, mut largest) = (vec![0u128; n_labels], vec![0; n_labels]);
        for (&label, &count) in self.context.entries().iter().zip(self.counts) {
            totals[label as usize] += u128::from(count);
            largest[label as usize] = count.max(largest[label as usize]);
        }
        self.instances = vec![None; n_labels];
        for (label, n_rows) in self.context.label_counts().into_iter().enumerate() {
            if totals[label] == u128::from(largest[label]) * u128::from(n_rows) {
                continue;
            }
            let unit = totals[label].div_ceil(MAX_TOTAL) as u64;
            self.instances[label] =
                Some(InstanceFeature { feature: self.weights.len() as u32, unit });
            // A row with the mean count then weighs as much as a row of a plain label.
            let mean = totals[label] as f64 / unit as f64 / f64::from(n_rows);
            self.weights.push(1.0 / (mean * mean));
            for feature in self.labels.of(&[label as u32]) {
                self.weights[feature as usize] *= PRESENCE_WEIGHT;
                self.absence_factors[feature as usize] /= PRESENCE_WEIGHT;
            }
        }
    }

    pub fn has_instances(&self) -> bool {
        self.instances.iter().any(Option::is_some)
    }

    pub fn has_strata(&self) -> bool {
        self.weights.len() > self.first_stratum as usize
    }

    /// The entries of `row`, with ascending features.
    pub fn of(&self, row: usize) -> impl Iterator<Item = Entry> + '_ {
        let labels = self.context.row(row);
        let counts = self.counts.get(self.context.offsets()[row]..).unwrap_or_default();
        let instances = labels.iter().zip(counts).filter_map(|(&label, count)| {
            let InstanceFeature { feature, unit } = self.instances[label as usize]?;
            Some(Entry { feature, amount: count.div_ceil(unit) as u32 })
        });
        let present = self.labels.of(labels).map(|feature| Entry { feature, amount: 1 });
        present.chain(instances).chain(self.strata_of(row))
    }

    /// Those entries of `row` that stand for its values in other columns.
    pub fn strata_of(&self, row: usize) -> impl Iterator<Item = Entry> + '_ {
        let values =
            self.strata.iter().flat_map(move |(strata, values)| values.of(strata.row(row)));
        values.map(|value| Entry { feature: self.first_stratum + value, amount: 1 })
    }
}
