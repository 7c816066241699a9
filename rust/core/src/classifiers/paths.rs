//! Joins labels into paths, strongest pair first.

use std::cmp::Reverse;

use crate::{Control, Result};

/// The paths that result from taking the pairs by descending weight, and skipping any that is not
/// above `floor`, closes a cycle or gives a label a third edge. Of equal pairs the lower goes first.
///
/// `weight(a, b)` is asked with `a < b`. Each path starts at its lower end; longer ones come first.
///
/// Two paths that are each other's best partner are joined whatever happens elsewhere, so following
/// best partners until two agree gives the same result as sorting the pairs, in quadratic time and
/// linear memory.
pub fn strongest_paths(
    n_labels: usize,
    weight: impl Fn(usize, usize) -> f64,
    floor: f64,
    control: &Control,
) -> Result<Vec<Vec<u32>>> {
    let mut neighbours: Vec<Vec<usize>> = vec![Vec::new(); n_labels];
    // For the end of a path that may still grow, its other end.
    let mut far_end: Vec<Option<usize>> = (0..n_labels).map(Some).collect();
    // Ends of paths, each of which is the best partner of the one before.
    let mut trail = Vec::new();
    let mut start = 0;
    while start < n_labels {
        control.check()?;
        let end = trail.last().copied().unwrap_or(start);
        let Some(far) = far_end[end] else {
            start += 1;
            continue;
        };
        if trail.is_empty() {
            trail.push(end);
        }
        let best = (0..n_labels)
            .filter(|&other| far_end[other].is_some() && other != end && other != far)
            .flat_map(|other| [(end, other), (far, other)])
            .map(|(own, other)| {
                let pair = (own.min(other), own.max(other));
                (weight(pair.0, pair.1), Reverse(pair), own, other)
            })
            .filter(|&(weight, ..)| weight > floor)
            .reduce(|best, next| if next > best { next } else { best });
        let Some((_, _, own, other)) = best else {
            (far_end[end], far_end[far]) = (None, None);
            trail.pop();
            continue;
        };
        let previous = trail.len().checked_sub(2).map(|at| trail[at]);
        if previous != Some(other) && previous != far_end[other] {
            trail.push(other);
            continue;
        }
        trail.truncate(trail.len() - 2);
        neighbours[own].push(other);
        neighbours[other].push(own);
        if let (Some(first), Some(last)) = (far_end[own].take(), far_end[other].take()) {
            (far_end[first], far_end[last]) = (Some(last), Some(first));
        }
    }
    Ok(paths_from_neighbours(&neighbours))
}

fn paths_from_neighbours(neighbours: &[Vec<usize>]) -> Vec<Vec<u32>> {
    let mut seen = vec![false; neighbours.len()];
    let mut paths = Vec::new();
    for end in (0..neighbours.len()).filter(|&label| neighbours[label].len() < 2) {
        let mut path = Vec::new();
        let mut next = Some(end).filter(|&end| !seen[end]);
        while let Some(label) = next {
            seen[label] = true;
            path.push(label as u32);
            next = neighbours[label].iter().copied().find(|&other| !seen[other]);
        }
        paths.extend(Some(path).filter(|path| !path.is_empty()));
    }
    paths.sort_by_key(|path| Reverse(path.len()));
    paths
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::random::Random;
    use crate::testing::seeded;

    fn by_sorting(n: usize, weights: &[f64], floor: f64) -> Vec<Vec<u32>> {
        let mut pairs: Vec<_> = (0..n).flat_map(|a| (a + 1..n).map(move |b| (a, b))).collect();
        pairs.sort_by(|x, y| weights[y.0 * n + y.1].total_cmp(&weights[x.0 * n + x.1]));
        let mut neighbours = vec![Vec::new(); n];
        let mut group: Vec<usize> = (0..n).collect();
        for (a, b) in pairs {
            let free = neighbours[a].len() < 2 && neighbours[b].len() < 2;
            if weights[a * n + b] > floor && free && group[a] != group[b] {
                neighbours[a].push(b);
                neighbours[b].push(a);
                let (from, to) = (group[a], group[b]);
                group.iter_mut().filter(|group| **group == from).for_each(|group| *group = to);
            }
        }
        paths_from_neighbours(&neighbours)
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn equals_sorting_the_pairs(n in 0..24usize, levels in 1..40usize, floor in -1..30, seed: u64) {
            let mut random = Random::new(seed);
            let weights: Vec<f64> = (0..n * n).map(|_| random.below(levels) as f64).collect();
            let floor = f64::from(floor);
            let paths = strongest_paths(n, |a, b| weights[a * n + b], floor, &Control::default());
            prop_assert_eq!(paths.unwrap(), by_sorting(n, &weights, floor));
        }
    }
}
