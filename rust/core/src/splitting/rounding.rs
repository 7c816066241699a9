//! Splitting single rows: controlled rounding of the table of labelsets × parts.
//!
//! Each labelset first gives every part the floor of its share. Its *spare* rows, fewer than there
//! are parts, then go to different parts, so that those have the ceiling. Only spare rows move.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::balance::{Balance, Entry, LabelFeatures};
use super::search::{Items, MoveRules, Placement, Search};
use super::{Parts, Share};
use crate::random::Random;
use crate::{Context, Control, Labelsets, Result};

/// So high that no gain in balance is worth a label's absence from a part.
const ABSENCE_PENALTY: f64 = 4096.0;

/// The part of each row. Sizes are exact, and each part has the floor or the ceiling of its share
/// of each labelset.
pub fn round_labelsets(
    context: &Context,
    labelsets: &Labelsets,
    parts: &Parts,
    random: &mut Random,
    control: &Control,
) -> Result<Vec<u32>> {
    let features = LabelFeatures::new(context);
    // The quotas first try to respect both the sizes and the shares that were asked for. The two
    // can differ: of 593 rows, some of five folds get 118, and for a labelset of 5 rows 5 × 118 /
    // 593 may be rounded to 0, although a fifth of 5 is 1. Equal parts can always meet both. If
    // other parts cannot, the second try uses the sizes alone.
    for shares in [&parts.shares[..], &[]] {
        let Some(table) = QuotaTable::new(&labelsets.counts, parts, shares) else { continue };
        let mut rounding =
            Rounding::assign_rows(labelsets, &features, parts, &table, random, control)?;
        if rounding.make_sizes_exact(control)? {
            rounding.improve_balance(random, control)?;
            return Ok(rounding.draw_rows(labelsets, random));
        }
    }
    unreachable!("a table with whole margins can always be rounded, as flows are integral")
}

/// How many rows each part may get of a labelset with a given count.
pub struct Quota {
    pub floors: Vec<u32>,
    /// Whether each part may have one more than its floor.
    pub may_round_up: Vec<bool>,
    /// The rows that are left once every part has its floor.
    spare: usize,
}

impl Quota {
    pub fn new(count: u32, parts: &Parts, shares: &[Share]) -> Option<Self> {
        let bounds = |(numerator, denominator): Share| {
            let (due, denominator) =
                (u128::from(count) * u128::from(numerator), u128::from(denominator));
            ((due / denominator) as u32, due.div_ceil(denominator) as u32)
        };
        let n_rows = parts.n_rows() as u64;
        let (mut floors, mut open) = (Vec::new(), Vec::new());
        for (part, &size) in parts.sizes.iter().enumerate() {
            let exact = bounds((size as u64, n_rows));
            let asked = shares.get(part).copied().map_or(exact, bounds);
            let floor = exact.0.max(asked.0);
            open.push(exact.1.min(asked.1).checked_sub(floor)? > 0);
            floors.push(floor);
        }
        let spare = count.checked_sub(floors.iter().sum())? as usize;
        (spare <= open.iter().filter(|&&open| open).count()).then_some(Self {
            floors,
            may_round_up: open,
            spare,
        })
    }
}

struct QuotaTable {
    quotas: BTreeMap<u32, Quota>,
    /// How many spare rows each part needs to reach its size.
    needs: Vec<usize>,
}

impl QuotaTable {
    /// The quotas by count, unless the floors and ceilings plainly contradict the sizes.
    fn new(counts: &[u32], parts: &Parts, shares: &[Share]) -> Option<Self> {
        let mut n_labelsets = BTreeMap::new();
        counts.iter().for_each(|&count| *n_labelsets.entry(count).or_insert(0) += 1);
        let mut table = Self { quotas: BTreeMap::new(), needs: parts.sizes.clone() };
        for (count, n_labelsets) in n_labelsets {
            let quota = Quota::new(count, parts, shares)?;
            for (need, &floor) in table.needs.iter_mut().zip(&quota.floors) {
                *need = need.checked_sub(n_labelsets * floor as usize)?;
            }
            table.quotas.insert(count, quota);
        }
        Some(table)
    }
}

/// The spare rows of one labelset, which are consecutive items.
struct SpareRows<'a> {
    labelset: u32,
    quota: &'a Quota,
    items: Range<usize>,
}

/// Keeps each part at the floor or the ceiling of its share of every labelset.
struct QuotaRules<'a> {
    spares: Vec<SpareRows<'a>>,
    of_item: Vec<u32>,
}

impl MoveRules for QuotaRules<'_> {
    fn allows_move(&self, placement: &Placement, item: u32, to: usize) -> bool {
        let spares = &self.spares[self.of_item[item as usize] as usize];
        spares.quota.may_round_up[to]
            && !placement.part_of[spares.items.clone()].contains(&(to as u32))
    }
}

struct Rounding<'a> {
    needs: &'a [usize],
    rules: QuotaRules<'a>,
    items: Items,
    placement: Placement,
}

impl<'a> Rounding<'a> {
    /// Gives each part its floors, and then puts each spare row in the part where its labels cost
    /// least.
    fn assign_rows(
        labelsets: &Labelsets,
        features: &LabelFeatures,
        parts: &Parts,
        table: &'a QuotaTable,
        random: &mut Random,
        control: &Control,
    ) -> Result<Self> {
        let labels = |set: u32| features.of(labelsets.sets.row(set as usize));
        let quota = |set: u32| &table.quotas[&labelsets.counts[set as usize]];
        let mut order: Vec<u32> = (0..labelsets.counts.len() as u32).collect();
        let mut balance = Balance::new(features.weights.clone(), parts, ABSENCE_PENALTY)?;
        for &set in &order {
            for (part, &amount) in quota(set).floors.iter().enumerate().filter(|cell| *cell.1 > 0) {
                labels(set).for_each(|feature| balance.add(Entry { feature, amount }, part));
            }
        }
        // Long labelsets go first, so that short ones are left to make up for them.
        random.shuffle(&mut order);
        order.sort_by_cached_key(|&set| Reverse(labelsets.sets.row(set as usize).len()));

        let mut placement = Placement::new(balance);
        let mut items = Items::new(features.weights.len());
        let mut rules = QuotaRules { spares: Vec::new(), of_item: Vec::new() };
        let (mut entries, mut costs, mut open) = (vec![], vec![0.0; parts.len()], vec![]);
        for labelset in order {
            control.check()?;
            let quota = quota(labelset);
            entries.clear();
            entries.extend(labels(labelset).map(|feature| Entry { feature, amount: 1 }));
            placement.balance.cost_in_each_part(&entries, &mut costs);
            let first = random.below(parts.len());
            open.clear();
            open.extend(
                (first..parts.len()).chain(0..first).filter(|&part| quota.may_round_up[part]),
            );
            let full = |part: usize| placement.members[part].len() >= table.needs[part];
            let rank =
                |&a: &usize, &b: &usize| full(a).cmp(&full(b)).then(costs[a].total_cmp(&costs[b]));
            if quota.spare == 1 {
                open[0] =
                    open.iter().copied().min_by(rank).expect("a quota has room for its spares");
            } else {
                open.sort_by(rank);
            }
            let start = items.len();
            for &part in &open[..quota.spare] {
                items.push(&entries);
                placement.push(&entries, part);
                rules.of_item.push(rules.spares.len() as u32);
            }
            rules.spares.push(SpareRows { labelset, quota, items: start..items.len() });
        }
        Ok(Self { needs: &table.needs, rules, items, placement })
    }

    fn surplus(&self, part: usize) -> isize {
        self.placement.members[part].len() as isize - self.needs[part] as isize
    }

    fn movable(&self, from: usize, to: usize) -> impl Iterator<Item = u32> {
        let members = self.placement.members[from].iter().rev().copied();
        members.filter(move |&item| self.rules.allows_move(&self.placement, item, to))
    }

    /// Makes the sizes exact, as a maximum flow does. False if the quotas do not permit it.
    fn make_sizes_exact(&mut self, control: &Control) -> Result<bool> {
        for source in 0..self.needs.len() {
            while self.surplus(source) > 0 {
                control.check()?;
                let Some(hops) = self.path_to_underfull_part(source) else { return Ok(false) };
                let mut flow = self.surplus(source).min(-self.surplus(hops[0].1)) as usize;
                for &(from, to) in &hops {
                    flow = self.movable(from, to).take(flow).count();
                }
                for (from, to) in hops {
                    for item in self.movable(from, to).take(flow).collect::<Vec<_>>() {
                        self.placement.relocate(&self.items, item, to);
                    }
                }
            }
        }
        Ok(true)
    }

    /// The moves, last one first, of a shortest chain that ends in a part with too few rows.
    fn path_to_underfull_part(&self, source: usize) -> Option<Vec<(usize, usize)>> {
        let mut came_from = vec![None; self.needs.len()];
        let mut queue = VecDeque::from([source]);
        while let Some(from) = queue.pop_front() {
            for to in (0..self.needs.len()).filter(|&to| to != source) {
                if came_from[to].is_some() || self.movable(from, to).next().is_none() {
                    continue;
                }
                came_from[to] = Some(from);
                if self.surplus(to) < 0 {
                    let back = |&(to, _): &(usize, usize)| came_from[to].map(|from| (from, to));
                    return Some(std::iter::successors(Some((from, to)), back).collect());
                }
                queue.push_back(to);
            }
        }
        None
    }

    fn improve_balance(&mut self, random: &mut Random, control: &Control) -> Result<()> {
        let by_feature = &self.items.by_feature();
        let search = Search { items: &self.items, by_feature, rules: &self.rules, control };
        let effort = 3_000_000 + 40 * self.items.n_entries() as u64;
        search.improve(&mut self.placement, effort, 2.0, random)
    }

    /// Draws which rows of each labelset fill its places in the parts.
    fn draw_rows(&self, labelsets: &Labelsets, random: &mut Random) -> Vec<u32> {
        let mut places = Vec::with_capacity(labelsets.of_row.len());
        let mut next = vec![0; labelsets.counts.len()];
        for SpareRows { labelset, quota, items } in &self.rules.spares {
            let start = places.len();
            for (part, &floor) in (0..).zip(&quota.floors) {
                places.extend(std::iter::repeat_n(part, floor as usize));
            }
            places.extend(&self.placement.part_of[items.clone()]);
            random.shuffle(&mut places[start..]);
            next[*labelset as usize] = start;
        }
        let take = |&set: &u32| {
            next[set as usize] += 1;
            places[next[set as usize] - 1]
        };
        labelsets.of_row.iter().map(take).collect()
    }
}
