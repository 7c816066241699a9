//! The pairs of labels with the most mutual information, without a matrix of all pairs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cooccurrence, PairTable};
use crate::{Context, Control, Result};

/// Two labels, `a < b`, with their table and its mutual information.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    pub a: u32,
    pub b: u32,
    pub table: PairTable,
    pub information: f64,
}

/// The `n` strongest pairs, exactly, strongest first. Among equals, commoner labels come first.
///
/// Each label is paired with the commoner ones. Two bounds save most of the work. No pair has more
/// information than the entropy of either label. And among the labels that never occur with a given
/// one, a commoner label has more information about it.
pub fn strongest_pairs(context: &Context, n: usize, control: &Control) -> Result<Vec<Pair>> {
    let (order, ranked) = commonest_first(context);
    let (rows, counts) = (ranked.n_rows() as u32, ranked.label_counts());
    let cooccurrence = Cooccurrence::new(&ranked);
    drop(ranked);
    let table = |a: usize, b: usize, both| PairTable { rows, a: counts[a], b: counts[b], both };

    let mut best = StrongestSoFar { heap: BinaryHeap::new(), n };
    let mut shared = vec![0; counts.len()];
    control.set_total(counts.len() as u64);
    for (rare, &count) in counts.iter().enumerate() {
        control.check()?;
        control.advance(1);
        let entropy = table(rare, rare, count).mutual_information();
        if !best.would_keep(&Entry::new(entropy, rare, 0, 0)) {
            continue;
        }
        // One long row makes every pair occur together. Labels of similar rank then have the same
        // few tables, so a small cache saves most of the logarithms.
        let mut recent = [(table(rare, rare, count), entropy); 32];
        let mut offer = |common: usize, both: u32| {
            let table = table(rare, common, both);
            let last = &mut recent[both as usize % recent.len()];
            if table != last.0 {
                *last = (table, table.mutual_information().min(entropy));
            }
            best.offer(Entry::new(last.1, rare, common, both))
        };
        let n_increments = cooccurrence.count(rare, &mut shared);
        for common in (0..rare).filter(|&common| shared[common] == 0) {
            if !offer(common, 0) {
                break;
            }
        }
        cooccurrence.drain(rare, n_increments, &mut shared, |common, both| {
            offer(common, both);
        });
    }

    let pair = |Entry { information, rare, common, both }| {
        let mut ranks = [rare as usize, common as usize];
        ranks.sort_by_key(|&rank| order[rank]);
        let ([a, b], information) = (ranks, f64::from_bits(information.0));
        Pair { a: order[a], b: order[b], table: table(a, b, both), information }
    };
    Ok(best.heap.into_sorted_vec().into_iter().map(pair).collect())
}

/// The labels by descending count, and the context with its labels in that order.
fn commonest_first(context: &Context) -> (Vec<u32>, Context) {
    let counts = context.label_counts();
    let mut order: Vec<u32> = (0..counts.len() as u32).collect();
    order.sort_by_key(|&label| Reverse(counts[label as usize]));
    let ranked = context.transpose().take(order.iter().map(|&label| label as usize)).transpose();
    (order, ranked)
}

/// A pair by the ranks of its labels. A stronger pair sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The bits of a float that is not negative, which sort as the float does.
    information: Reverse<u64>,
    rare: u32,
    common: u32,
    both: u32,
}

impl Entry {
    fn new(information: f64, rare: usize, common: usize, both: u32) -> Self {
        let information = Reverse(information.abs().to_bits());
        Self { information, rare: rare as u32, common: common as u32, both }
    }
}

/// The `n` strongest entries so far, the weakest on top.
struct StrongestSoFar {
    heap: BinaryHeap<Entry>,
    n: usize,
}

impl StrongestSoFar {
    fn would_keep(&self, entry: &Entry) -> bool {
        self.heap.len() < self.n || self.heap.peek().is_some_and(|weakest| entry < weakest)
    }

    fn offer(&mut self, entry: Entry) -> bool {
        let wanted = self.would_keep(&entry);
        if wanted {
            if self.heap.len() == self.n {
                self.heap.pop();
            }
            self.heap.push(entry);
        }
        wanted
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::measures::pair_matrix;
    use crate::testing::{contexts, seeded};

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn the_bounds_lose_no_pair(context in contexts(1..30, 1..40), n in 0..60usize) {
            let (control, n_labels) = (Control::default(), context.n_labels());
            let matrix = pair_matrix(&context, PairTable::mutual_information, &control).unwrap();
            let mut expected: Vec<f64> =
                (0..n_labels).flat_map(|a| &matrix[a * n_labels..][..a]).copied().collect();
            expected.sort_by(|a, b| b.total_cmp(a));
            expected.truncate(n);

            let found = strongest_pairs(&context, n, &control).unwrap();
            prop_assert_eq!(found.len(), expected.len());
            for (pair, expected) in found.iter().zip(expected) {
                prop_assert!(pair.a < pair.b);
                prop_assert!((pair.information - expected).abs() < 1e-12);
                prop_assert!((pair.table.mutual_information() - expected).abs() < 1e-12);
                prop_assert_eq!(pair.table.both as usize, context.extent(&[pair.a, pair.b]).len());
            }
            let all = strongest_pairs(&context, usize::MAX, &control).unwrap();
            prop_assert_eq!(&all[..found.len()], &found[..]);
        }
    }
}
