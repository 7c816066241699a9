//! Finds the nearest frequent labelset for each row whose own labelset is rare.

use crate::random::Random;
use crate::{Context, Control, Error, Labelsets, Result};

/// How one of several equally near labelsets is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ties {
    Uniform,
    ByFrequency,
}

/// For each row, a row that has the labelset which it should take: itself, if its own occurs more
/// than `threshold` times, and otherwise one of the nearest in Hamming distance that do.
pub fn donors(
    context: &Context,
    threshold: usize,
    ties: Ties,
    seed: u64,
    control: &Control,
) -> Result<Vec<u32>> {
    let Labelsets { sets, counts, of_row } = Labelsets::new(context);
    let mut of_row_as_context = Context::new(counts.len());
    of_row.iter().for_each(|&set| of_row_as_context.push_row([set]));
    let rows_of_set = of_row_as_context.transpose();

    let (mut frequent, rare): (Vec<usize>, Vec<usize>) =
        (0..counts.len()).partition(|&set| counts[set] as usize > threshold);
    if frequent.is_empty() {
        return Err(Error::Input(format!(
            "No labelset occurs more than {threshold} times. Lower the threshold."
        )));
    }
    frequent.sort_by_key(|&set| sets.row(set).len());
    let mut index = Index::new(sets.take(frequent.iter().copied()));

    let mut random = Random::new(seed);
    let mut donors: Vec<u32> = (0..context.n_rows() as u32).collect();
    let mut ends = Vec::new();
    for set in rare {
        control.check()?;
        let nearest = index.nearest(sets.row(set));
        let mut total = 0;
        ends.clear();
        ends.extend(nearest.iter().map(|&at| {
            total += if ties == Ties::Uniform { 1 } else { counts[frequent[at as usize]] as usize };
            total
        }));
        for &row in rows_of_set.row(set) {
            let draw = random.below(total);
            let drawn = nearest[ends.partition_point(|&end| end <= draw)];
            donors[row as usize] = rows_of_set.row(frequent[drawn as usize])[0];
        }
    }
    Ok(donors)
}

/// Labelsets, shortest first, and the ones that have each label.
struct Index {
    sets: Context,
    by_label: Context,
    /// For each label of the query, its place among them by rarity, counted from 1. Otherwise 0.
    rank: Vec<u32>,
}

impl Index {
    fn new(sets: Context) -> Self {
        Self { by_label: sets.transpose(), rank: vec![0; sets.n_labels()], sets }
    }

    /// All the labelsets at the least distance from `query`.
    fn nearest(&mut self, query: &[u32]) -> Vec<u32> {
        let mut labels = query.to_vec();
        labels.sort_by_key(|&label| self.by_label.row(label as usize).len());
        (1..).zip(&labels).for_each(|(rank, &label)| self.rank[label as usize] = rank);

        let (mut least, mut nearest) = (usize::MAX, Vec::new());
        // Each labelset is looked at under the rarest label that it shares with the query, or
        // last of all if it shares none. It then lacks all the rarer ones, which bounds its
        // distance, so the long lists of the frequent labels are cut short or never read.
        let mut scan = |n_lacking: usize, candidates: &mut dyn Iterator<Item = u32>| {
            for candidate in candidates {
                let set = self.sets.row(candidate as usize);
                if n_lacking + set.len().saturating_sub(query.len() - n_lacking) > least {
                    break;
                }
                let ranks = set.iter().map(|&label| self.rank[label as usize] as usize);
                if ranks.clone().any(|rank| (1..=n_lacking).contains(&rank)) {
                    continue;
                }
                let distance = query.len() + set.len() - 2 * ranks.filter(|&rank| rank > 0).count();
                if distance < least {
                    least = distance;
                    nearest.clear();
                }
                if distance == least {
                    nearest.push(candidate);
                }
            }
        };
        for (n_lacking, &label) in labels.iter().enumerate() {
            scan(n_lacking, &mut self.by_label.row(label as usize).iter().copied());
        }
        scan(query.len(), &mut (0..self.sets.n_rows() as u32));

        labels.iter().for_each(|&label| self.rank[label as usize] = 0);
        nearest
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{contexts, seeded};

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn the_index_finds_what_a_full_scan_finds(context in contexts(2..40, 0..12)) {
            let mut known: Vec<usize> = (0..context.n_rows() / 2).collect();
            known.sort_by_key(|&row| context.row(row).len());
            let sets = context.take(known);
            let mut index = Index::new(sets.clone());
            for query in context.rows() {
                let differs = |set: &[u32], label| set.contains(&label) != query.contains(&label);
                let distance = |set| (0..12).filter(|&label| differs(set, label)).count();
                let least = sets.rows().map(distance).min().unwrap();
                let all = (0..).zip(sets.rows()).filter(|&(_, set)| distance(set) == least);
                let mut found = index.nearest(query);
                found.sort_unstable();
                prop_assert_eq!(found, all.map(|(at, _)| at).collect::<Vec<u32>>());
            }
        }
    }
}
