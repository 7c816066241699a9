//! Splitting groups of rows, each of which stays whole.
//!
//! Nothing can be exact here, so the size of a part and its frequent labelsets become features
//! beside the labels. The weight of the size starts low, which lets groups of unlike sizes change
//! places, and ends far above that of all labels together.

use std::cmp::Reverse;

use super::balance::{Balance, Entry};
use super::features::{Extras, RowFeatures};
use super::search::{Items, MoveRules, Placement, Search};
use super::{Parts, split_rows};
use crate::random::Random;
use crate::{Context, Control, Error, Labelsets, Result};

const LABELSET_WEIGHT: f64 = 0.25;

/// The penalty for a label's absence from a part, for each row of the average group.
const ABSENCE_PENALTY: f64 = 64.0;

/// Instances and other columns give a group more to gain at the expense of a rare label.
const ABSENCE_PENALTY_WITH_EXTRAS: f64 = 4.0 * ABSENCE_PENALTY;

/// The part of each row. `groups` has a number below the count of rows for each row.
pub fn split_groups(
    context: &Context,
    extras: Extras,
    groups: &[usize],
    parts: &Parts,
    seed: u64,
    control: &Control,
) -> Result<Vec<u32>> {
    let random = &mut Random::new(seed);
    let members = members_of(groups, random);
    if members.len() == groups.len() {
        return split_rows(context, extras, parts, seed, control);
    }
    if members.len() < parts.n_requested {
        return Err(Error::Input(match members.len() {
            1 => "All rows are in one group, which cannot be split. Use smaller groups.".into(),
            n => format!(
                "There are {n} groups, too few for {} parts. Ask for at most {n} parts, or use \
                 smaller groups.",
                parts.n_requested
            ),
        }));
    }
    let features = RowFeatures::new(context, extras)?;
    let (items, mut weights) = count_features(context, &features, &members, parts, control)?;
    let size_feature = weights.len();
    let factors = features.absence_factors.iter().chain(std::iter::repeat(&1.0));
    let absence_weights =
        weights.iter().zip(factors).map(|(weight, factor)| weight * factor.max(1.0));
    let all_others = absence_weights.sum::<f64>().max(1.0);
    let mean_size = groups.len() as f64 / members.len() as f64;
    let has_extras = features.has_instances() || features.has_strata();
    let absence_penalty =
        mean_size * if has_extras { ABSENCE_PENALTY_WITH_EXTRAS } else { ABSENCE_PENALTY };
    // At the last stage, one row of error in the sizes costs more than the absence of every label.
    let size_weights = [0.0625, 0.5, 4.0, 32.0, absence_penalty].map(|ratio| ratio * all_others);
    weights.push(size_weights[0]);
    let balance = Balance::new(weights, parts, absence_penalty)?
        .with_absence_factors(&features.absence_factors);
    let rules = &NoEmptyPart { n_requested: parts.n_requested };
    let search = Search { items: &items, by_feature: &items.by_feature(), rules, control };

    // With few groups there are many local optima, so many short searches do better than a long
    // one.
    let effort = 20 * items.n_entries() as u64 + (1000 * items.len() as u64).min(2_000_000);
    let attempts = (10_000_000 / effort).clamp(1, 150);
    let mut best = assign_groups(&items, balance, parts, random, control)?;
    let mut least_cost = f64::INFINITY;
    for attempt in 0..attempts {
        let mut placement = best.clone();
        if attempt > 0 {
            move_random_groups(&mut placement, &items, rules, random);
        }
        // The early stages can lead back to the same sizes every time, so some attempts skip them.
        let n_skipped_stages = if attempt % 3 == 2 { size_weights.len() - 1 } else { 0 };
        for &weight in &size_weights[n_skipped_stages..] {
            placement.balance.weights[size_feature] = weight;
            search.improve(&mut placement, effort, mean_size, random)?;
        }
        let cost = placement.balance.cost();
        if cost < least_cost {
            (best, least_cost) = (placement, cost);
        }
    }
    let mut part_of_row = vec![0; groups.len()];
    for (rows, part) in members.iter().zip(best.part_of) {
        rows.iter().for_each(|&row| part_of_row[row as usize] = part);
    }
    Ok(part_of_row)
}

/// The rows of each group, largest group first. What the groups are called makes no difference.
fn members_of(groups: &[usize], random: &mut Random) -> Vec<Vec<u32>> {
    let mut position = vec![None; groups.len()];
    let mut members: Vec<Vec<u32>> = Vec::new();
    for (row, &group) in (0..).zip(groups) {
        let at = *position[group].get_or_insert_with(|| {
            members.push(Vec::new());
            members.len() - 1
        });
        members[at].push(row);
    }
    random.shuffle(&mut members);
    members.sort_by_key(|rows| Reverse(rows.len()));
    members
}

/// The groups as items, and the weights of their features. The size is the next feature.
fn count_features(
    context: &Context,
    features: &RowFeatures,
    members: &[Vec<u32>],
    parts: &Parts,
    control: &Control,
) -> Result<(Items, Vec<f64>)> {
    let labelsets = Labelsets::with_control(context, control)?;
    let mut weights = features.weights.clone();
    let has_instances = features.has_instances();
    let new_feature = |&count: &u32| {
        (count as usize >= parts.len() && !has_instances).then(|| {
            weights.push(LABELSET_WEIGHT);
            weights.len() as u32 - 1
        })
    };
    let of_labelset: Vec<_> = labelsets.counts.iter().map(new_feature).collect();
    let mut items = Items::new(weights.len() + 1);
    let (mut of_rows, mut entries) = (Vec::new(), Vec::new());
    for rows in members {
        of_rows.clear();
        for &row in rows {
            control.check()?;
            of_rows.extend(features.of(row as usize));
            let labelset = of_labelset[labelsets.of_row[row as usize] as usize];
            let others = labelset.into_iter().chain([weights.len() as u32]);
            of_rows.extend(others.map(|feature| Entry { feature, amount: 1 }));
        }
        of_rows.sort_unstable_by_key(|entry| entry.feature);
        let runs = of_rows.chunk_by(|a, b| a.feature == b.feature);
        entries.clear();
        entries.extend(runs.map(|run| Entry {
            feature: run[0].feature,
            amount: run.iter().map(|entry| entry.amount).sum(),
        }));
        items.push(&entries);
    }
    Ok((items, weights))
}

/// Puts each group in turn in the part where it costs least. The last groups go to any parts that
/// are still empty.
fn assign_groups(
    items: &Items,
    balance: Balance,
    parts: &Parts,
    random: &mut Random,
    control: &Control,
) -> Result<Placement> {
    let mut placement = Placement::new(balance);
    let mut costs = vec![0.0; parts.len()];
    let mut n_empty = parts.n_requested;
    for item in 0..items.len() {
        control.check()?;
        let entries = items.get(item as u32);
        placement.balance.cost_in_each_part(entries, &mut costs);
        let empty = |part: usize| part < parts.n_requested && placement.members[part].is_empty();
        let first = random.below(parts.len());
        let part = (first..parts.len())
            .chain(0..first)
            .filter(|&part| items.len() - item > n_empty || empty(part))
            .min_by(|&a, &b| costs[a].total_cmp(&costs[b]))
            .expect("there are at least as many groups as parts");
        n_empty -= usize::from(empty(part));
        placement.push(entries, part);
    }
    Ok(placement)
}

/// Moves a few groups at random.
fn move_random_groups(
    placement: &mut Placement,
    items: &Items,
    rules: &NoEmptyPart,
    random: &mut Random,
) {
    for _ in 0..2 + random.below(8) {
        let item = random.below(items.len());
        let from = placement.part_of[item] as usize;
        placement.relocate(items, item as u32, random.below(placement.members.len()));
        if !rules.allows_loss(placement, from) {
            placement.relocate(items, item as u32, from);
        }
    }
}

struct NoEmptyPart {
    n_requested: usize,
}

impl MoveRules for NoEmptyPart {
    fn allows_loss(&self, placement: &Placement, part: usize) -> bool {
        part >= self.n_requested || !placement.members[part].is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_context;

    #[test]
    fn counting_the_features_of_groups_can_be_cancelled() {
        let (context, control) = (random_context(4, 3, 0.5, 0), Control::default());
        let features = RowFeatures::new(&context, Extras::default()).unwrap();
        let parts = Parts::new(vec![2, 2], vec![(1, 2); 2], 4).unwrap();
        control.cancel();
        let members = [vec![0, 1], vec![2, 3]];
        let result = count_features(&context, &features, &members, &parts, &control);
        assert_eq!(result.err(), Some(Error::Cancelled));
    }
}
