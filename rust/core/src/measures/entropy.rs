//! The terms of the source multivariate entropy triangle.

use crate::random::Random;
use crate::{Context, Control, Result};

/// The entropies of the labels of a context.
#[derive(Debug, Clone)]
pub struct Entropies {
    /// H(Y).
    pub joint: f64,
    /// H(Y_i).
    pub marginal: Vec<f64>,
    /// H(Y_i | all other labels).
    pub residual: Vec<f64>,
    /// How many rows have each labelset, in no useful order.
    pub labelset_counts: Vec<u32>,
}

impl Entropies {
    /// There must be at least one row.
    pub fn new(context: &Context, control: &Control) -> Result<Self> {
        let mut random = Random::new(0);
        let keys: Vec<u64> = (0..context.n_labels()).map(|_| random.bits()).collect();
        Self::with_keys(context, &keys, control)
    }

    /// Given the others, a label is uncertain only between two labelsets that differ in it alone.
    /// A labelset's hash is the XOR of its labels' keys, so one more XOR takes a label out.
    fn with_keys(context: &Context, keys: &[u64], control: &Control) -> Result<Self> {
        let index = SetIndex::new(context, keys);
        let mut residual = vec![0.0; keys.len()];
        let (mut shortened, mut alike) = (Vec::new(), Vec::new());
        // Matches are confirmed for a batch of rows at once, so that their waits for memory overlap.
        for first in (0..context.n_rows()).step_by(64) {
            control.check()?;
            for row in (first..context.n_rows()).take(64).filter(|&row| index.counts[row] > 0) {
                let labels = context.row(row);
                let hash = hash_of(labels, keys);
                for (at, &label) in labels.iter().enumerate() {
                    for set in index.with_hash(hash ^ keys[label as usize]) {
                        shortened.push((row, at));
                        alike.push(set.row);
                    }
                }
            }
            context.fetch(&alike);
            for ((row, at), other) in shortened.drain(..).zip(alike.drain(..)) {
                let (labels, other) = (context.row(row), other as usize);
                let rest = (&labels[..at], &labels[at + 1..]);
                if context.row(other).split_at_checked(at) == Some(rest) {
                    residual[labels[at] as usize] +=
                        binary_code_length(index.counts[row], index.counts[other]);
                }
            }
        }

        let rows = context.n_rows() as u32;
        let per_row = |bits: f64| bits / f64::from(rows);
        let entropy = |count| per_row(binary_code_length(count, rows - count));
        let marginal: Vec<f64> = context.label_counts().into_iter().map(entropy).collect();
        // Rounding must not let conditioning raise an entropy.
        let residual = residual.iter().zip(&marginal).map(|(&bits, &h)| per_row(bits).min(h));
        let mut labelset_counts = index.counts;
        labelset_counts.retain(|&count| count > 0);
        Ok(Self {
            joint: per_row(labelset_counts.iter().map(|&count| code_length(count, rows)).sum()),
            residual: residual.collect(),
            marginal,
            labelset_counts,
        })
    }
}

/// The bits needed to encode all `count` occurrences of an outcome among `total` observations.
fn code_length(count: u32, total: u32) -> f64 {
    if count == 0 { 0.0 } else { f64::from(count) * (f64::from(total) / f64::from(count)).log2() }
}

/// The bits needed to encode which rows are which, among `a` of one kind and `b` of another.
fn binary_code_length(a: u32, b: u32) -> f64 {
    code_length(a, a + b) + code_length(b, a + b)
}

fn hash_of(labels: &[u32], keys: &[u64]) -> u64 {
    labels.iter().fold(0, |hash, &label| hash ^ keys[label as usize])
}

/// A labelset, by one of the rows that have it.
#[derive(Clone, Copy)]
struct HashedSet {
    hash: u64,
    row: u32,
}

/// The distinct labelsets, sorted by hash and cut into buckets of about four.
///
/// Unlike a hash map, it is built in order and answers a miss from one word, so its cost per row
/// hardly grows when the rows outgrow the processor's cache.
struct SetIndex {
    sets: Vec<HashedSet>,
    /// By row: the count of the labelset that it stands for, or 0 if another row does.
    counts: Vec<u32>,
    starts: Vec<u32>,
    /// A Bloom filter of one word for each bucket.
    filters: Vec<u64>,
}

impl SetIndex {
    fn new(context: &Context, keys: &[u64]) -> Self {
        let single = |(row, labels)| HashedSet { hash: hash_of(labels, keys), row };
        let mut sets: Vec<HashedSet> = (0..).zip(context.rows()).map(single).collect();
        sets.sort_unstable_by_key(|set| set.hash);
        let labels = |set: &HashedSet| context.row(set.row as usize);
        for alike in sets.chunk_by_mut(|a, b| a.hash == b.hash) {
            alike.sort_unstable_by_key(labels);
        }
        let mut counts = vec![1; sets.len()];
        sets.dedup_by(|next, kept| {
            let same = next.hash == kept.hash && labels(next) == labels(kept);
            if same {
                counts[kept.row as usize] += std::mem::take(&mut counts[next.row as usize]);
            }
            same
        });

        let n_buckets = sets.len() / 4 + 1;
        let (mut starts, mut filters) = (vec![0; n_buckets], vec![0; n_buckets]);
        for (at, set) in sets.iter().enumerate().rev() {
            let (bucket, bits) = bucket_and_bits(set.hash, n_buckets);
            starts[bucket] = at as u32;
            filters[bucket] |= bits;
        }
        Self { sets, counts, starts, filters }
    }

    fn with_hash(&self, hash: u64) -> impl Iterator<Item = &HashedSet> {
        let (bucket, bits) = bucket_and_bits(hash, self.filters.len());
        let possible = self.filters[bucket] & bits == bits;
        let sets = if possible { &self.sets[self.starts[bucket] as usize..] } else { &[] };
        sets.iter().take_while(move |set| set.hash <= hash).filter(move |set| set.hash == hash)
    }
}

fn bucket_and_bits(hash: u64, n_buckets: usize) -> (usize, u64) {
    let bucket = ((hash >> 32) * n_buckets as u64) >> 32;
    (bucket as usize, 1 << (hash & 63) | 1 << (hash >> 6 & 63) | 1 << (hash >> 12 & 63))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Labelsets;
    use crate::testing::{contexts, seeded};

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn colliding_hashes_change_nothing(context in contexts(1..60, 1..7)) {
            let control = Control::default();
            let poor_keys: Vec<u64> = (0..context.n_labels() as u64).map(|key| key % 2).collect();
            let poor = Entropies::with_keys(&context, &poor_keys, &control).unwrap();
            let good = Entropies::new(&context, &control).unwrap();
            prop_assert_eq!(poor.labelset_counts.len(), Labelsets::new(&context).counts.len());
            prop_assert!((poor.joint - good.joint).abs() < 1e-12);
            for (poor, good) in poor.residual.iter().zip(good.residual) {
                prop_assert!((poor - good).abs() < 1e-12);
            }
        }
    }
}
