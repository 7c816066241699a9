//! Picks the labelset with the best expected score.

use rayon::prelude::*;

use crate::{Context, Control, Result};

/// A score of a predicted labelset against the true one. Two empty sets score 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    Jaccard,
    F1,
    Subset,
}

impl Metric {
    /// The score of two sets that have `shared` > 0 labels in common and `sizes` in all.
    fn score(self, shared: u32, sizes: u32) -> f64 {
        match self {
            Self::Jaccard => f64::from(shared) / f64::from(sizes - shared),
            Self::F1 => f64::from(2 * shared) / f64::from(sizes),
            Self::Subset => f64::from(2 * shared == sizes),
        }
    }
}

/// For each distribution, the row of `sets` whose expected `metric` is best. Ties go to the first.
///
/// A distribution lists rows of `sets` with their probabilities. The rows of `sets` are distinct.
/// With `never_empty`, the empty set is chosen only if there is no other.
pub fn best_labelsets(
    sets: &Context,
    distributions: &[Vec<(usize, f64)>],
    metric: Metric,
    never_empty: bool,
    control: &Control,
) -> Result<Vec<u32>> {
    let sets_of_label = sets.transpose();
    let sizes: Vec<u32> = sets.rows().map(|set| set.len() as u32).collect();
    let scratch = || (vec![0u32; sizes.len()], Vec::new());
    let choose = |(shared, overlapping): &mut (Vec<u32>, Vec<usize>),
                  distribution: &Vec<(usize, f64)>| {
        let mut expected = vec![0.0; sizes.len()];
        for &(truth, probability) in distribution {
            control.check()?;
            if metric == Metric::Subset || sizes[truth] == 0 {
                expected[truth] += probability;
                continue;
            }
            // Sets that share no label with the truth score 0, and are never visited.
            for &set in sets.row(truth).iter().flat_map(|&label| sets_of_label.row(label as usize))
            {
                if shared[set as usize] == 0 {
                    overlapping.push(set as usize);
                }
                shared[set as usize] += 1;
            }
            for set in overlapping.drain(..) {
                let common = std::mem::take(&mut shared[set]);
                expected[set] += probability * metric.score(common, sizes[set] + sizes[truth]);
            }
        }
        let best = (0..sizes.len())
            .filter(|&set| sizes[set] > 0 || !never_empty)
            .reduce(|best, set| if expected[set] > expected[best] { set } else { best });
        Ok(best.unwrap_or(0) as u32)
    };
    distributions.par_iter().map_init(scratch, choose).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Labelsets;
    use crate::control::with_threads;
    use crate::random::Random;
    use crate::testing::{contexts, seeded};

    fn naive(metric: Metric, a: &[u32], b: &[u32]) -> f64 {
        let shared = a.iter().filter(|label| b.contains(label)).count() as f64;
        let sizes = (a.len() + b.len()) as f64;
        match metric {
            _ if a == b => 1.0,
            Metric::Jaccard => shared / (sizes - shared),
            Metric::F1 => 2.0 * shared / sizes,
            Metric::Subset => 0.0,
        }
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn no_labelset_is_better(context in contexts(1..30, 1..7), seed: u64) {
            let sets = Labelsets::new(&context).sets;
            let mut random = Random::new(seed);
            let distribution: Vec<_> = (0..6).map(|_| (random.below(sets.n_rows()), random.unit())).collect();
            for metric in [Metric::Jaccard, Metric::F1, Metric::Subset] {
                let expected = |set: &[u32]| -> f64 {
                    distribution.iter().map(|&(truth, p)| p * naive(metric, set, sets.row(truth))).sum()
                };
                let distributions = std::slice::from_ref(&distribution);
                let control = Control::default();
                let best = with_threads(1, || best_labelsets(&sets, distributions, metric, false, &control));
                let found = expected(sets.row(best.unwrap()[0] as usize));
                prop_assert!(sets.rows().all(|set| expected(set) <= found + 1e-12));
            }
        }
    }
}
