//! Local search: exchange items between parts until the features are in balance.
//!
//! Each step takes a feature that one part has too much of and another too little, moves an item
//! with that feature across, and looks for the item to send back that best undoes the side effects.
//! An exchange that costs a little is accepted too: it shifts the imbalance to another feature, for
//! which a later exchange may remove it. The best state seen is the one that is kept.

use std::collections::VecDeque;

use super::balance::{Balance, Entry};
use crate::random::Random;
use crate::{Context, Control, Result};

/// Smaller differences of cost are rounding errors.
const ROUNDING_ERROR: f64 = 1e-9;

/// How many items are compared for one choice.
const ITEMS_PER_CHOICE: usize = 16;

/// The things that move: single rows, or groups.
#[derive(Debug)]
pub struct Items {
    features: Context,
    entries: Vec<Entry>,
}

impl Items {
    pub fn new(n_features: usize) -> Self {
        Self { features: Context::new(n_features), entries: Vec::new() }
    }

    /// Appends an item whose features are ascending.
    pub fn push(&mut self, entries: &[Entry]) {
        self.features.push_row(entries.iter().map(|entry| entry.feature));
        self.entries.extend(entries);
    }

    pub fn len(&self) -> usize {
        self.features.n_rows()
    }

    pub fn n_entries(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn get(&self, item: u32) -> &[Entry] {
        let offsets = self.features.offsets();
        &self.entries[offsets[item as usize]..offsets[item as usize + 1]]
    }

    /// The items that have each feature.
    pub fn by_feature(&self) -> Context {
        self.features.transpose()
    }
}

/// Which part each item is in, and which items each part has.
#[derive(Debug, Clone)]
pub struct Placement {
    pub part_of: Vec<u32>,
    pub members: Vec<Vec<u32>>,
    position_in_part: Vec<u32>,
    pub balance: Balance,
}

impl Placement {
    /// No items yet, on top of what `balance` holds.
    pub fn new(balance: Balance) -> Self {
        let members = vec![Vec::new(); balance.n_parts()];
        Self { part_of: Vec::new(), members, position_in_part: Vec::new(), balance }
    }

    /// Puts the next item in `part`.
    pub fn push(&mut self, entries: &[Entry], part: usize) {
        self.position_in_part.push(self.members[part].len() as u32);
        self.members[part].push(self.part_of.len() as u32);
        self.part_of.push(part as u32);
        entries.iter().for_each(|&entry| self.balance.add(entry, part));
    }

    pub fn relocate(&mut self, items: &Items, item: u32, to: usize) {
        let (from, position_in_part) =
            (self.part_of[item as usize] as usize, self.position_in_part[item as usize]);
        self.members[from].swap_remove(position_in_part as usize);
        if let Some(&moved) = self.members[from].get(position_in_part as usize) {
            self.position_in_part[moved as usize] = position_in_part;
        }
        self.position_in_part[item as usize] = self.members[to].len() as u32;
        self.members[to].push(item);
        self.part_of[item as usize] = to as u32;
        self.balance.shift(items.get(item), from, to);
    }
}

/// The moves that keep a split valid.
pub trait MoveRules {
    /// Whether `item` may go to part `to`.
    fn allows_move(&self, _placement: &Placement, _item: u32, _to: usize) -> bool {
        true
    }

    /// Whether `part`, which an item has just left, may do without one in return.
    fn allows_loss(&self, _placement: &Placement, _part: usize) -> bool {
        false
    }

    /// The items that may come in return for `item`, unless all may.
    fn only_partners(&self, _item: u32) -> Option<&[u32]> {
        None
    }
}

pub struct Search<'a, R> {
    pub items: &'a Items,
    pub by_feature: &'a Context,
    pub rules: &'a R,
    pub control: &'a Control,
}

#[derive(Debug, Clone, Copy)]
struct Candidate {
    item: Option<u32>,
    cost: f64,
}

const NO_CANDIDATE: Candidate = Candidate { item: None, cost: f64::INFINITY };

/// One run of a [`Search`].
struct SearchRun<'a, R> {
    search: &'a Search<'a, R>,
    placement: &'a mut Placement,
    random: &'a mut Random,
    work: u64,
}

impl<R: MoveRules> Search<'_, R> {
    /// Improves `placement` until no feature could be better, or about `effort` entries are read.
    /// At first an exchange may cost up to `initial_tolerance` times [`Balance::unit_cost`]; by the end, nothing.
    pub fn improve(
        &self,
        placement: &mut Placement,
        effort: u64,
        initial_tolerance: f64,
        random: &mut Random,
    ) -> Result<()> {
        let mut features: Vec<u32> = (0..self.by_feature.n_rows() as u32).collect();
        random.shuffle(&mut features);
        let mut queued = vec![true; features.len()];
        let mut queue = VecDeque::from(features);
        let mut run = SearchRun { search: self, placement, random, work: 0 };
        // The moves since the best state, each with the part that its item came from.
        let (mut moves_since_best, mut above_best, mut work_at_best) = (Vec::new(), 0.0, 0);
        while let Some(feature) = queue.pop_front() {
            if run.work > effort || run.work - work_at_best > effort / 3 {
                break;
            }
            self.control.check()?;
            let Some((from, to)) = run.uneven_parts(feature) else {
                queued[feature as usize] = false;
                continue;
            };
            queue.push_back(feature);
            let left = 1.0 - run.work as f64 / effort as f64;
            let tolerance = initial_tolerance
                * left
                * run.random.unit()
                * run.placement.balance.unit_cost(from, to);
            let Some((sent, returned, cost)) = run.exchange(feature, from, to, tolerance) else {
                continue;
            };
            for (item, origin) in [(sent, from)].into_iter().chain(returned.map(|item| (item, to)))
            {
                moves_since_best.push((item, origin));
                for entry in self.items.get(item) {
                    if !std::mem::replace(&mut queued[entry.feature as usize], true) {
                        queue.push_back(entry.feature);
                    }
                }
            }
            above_best += cost;
            if above_best < -ROUNDING_ERROR {
                (above_best, work_at_best) = (0.0, run.work);
                moves_since_best.clear();
            }
        }
        for (item, origin) in moves_since_best.into_iter().rev() {
            placement.relocate(self.items, item, origin);
        }
        Ok(())
    }
}

impl<R: MoveRules> SearchRun<'_, R> {
    /// Two parts such that `feature` would gain if one of its rows went from the first to the second.
    fn uneven_parts(&mut self, feature: u32) -> Option<(usize, usize)> {
        let balance = &self.placement.balance;
        self.work += 3 * balance.n_parts() as u64;
        let marginal_costs = || balance.marginal_costs(feature);
        let cheapest = marginal_costs().map(|(cost, _)| cost).fold(f64::INFINITY, f64::min);
        let from = random_true_position(self.random, || {
            marginal_costs().map(|(_, saving)| saving > cheapest + ROUNDING_ERROR)
        })?;
        let (_, saving) = marginal_costs().nth(from)?;
        let to = random_true_position(self.random, || {
            marginal_costs().map(|(cost, _)| saving > cost + ROUNDING_ERROR)
        })?;
        Some((from, to))
    }

    /// Sends an item with `feature` across and usually another one back, unless that costs more
    /// than `tolerance`. Returns the two items and the cost.
    fn exchange(
        &mut self,
        feature: u32,
        from: usize,
        to: usize,
        tolerance: f64,
    ) -> Option<(u32, Option<u32>, f64)> {
        let Search { items, by_feature, rules, .. } = *self.search;
        // A varying sample, or the same item would be tried for ever.
        let sample = 1 + self.random.below(ITEMS_PER_CHOICE);
        let first = self.cheapest(Some(by_feature.row(feature as usize)), sample, from, to, None);
        let sent = first.item?;
        self.placement.relocate(items, sent, to);
        self.work += 4 * items.get(sent).len() as u64;

        let mut second = NO_CANDIDATE;
        if rules.allows_loss(self.placement, from) {
            second.cost = 0.0;
        }
        let mut consider = |other: Candidate| {
            if other.cost < second.cost {
                second = other;
            }
        };
        let partners = rules.only_partners(sent);
        if partners.is_none()
            && let Some(harmed) = self.most_harmed(sent, feature, from, to)
        {
            consider(self.cheapest(
                Some(by_feature.row(harmed as usize)),
                ITEMS_PER_CHOICE,
                to,
                from,
                Some(sent),
            ));
        }
        consider(self.cheapest(partners, ITEMS_PER_CHOICE, to, from, Some(sent)));

        let cost = first.cost + second.cost;
        if cost > tolerance + ROUNDING_ERROR {
            self.placement.relocate(items, sent, from);
            return None;
        }
        if let Some(returned) = second.item {
            self.placement.relocate(items, returned, from);
        }
        Some((sent, second.item, cost))
    }

    /// The feature of `item`, other than `target`, that would gain most if the item went back.
    fn most_harmed(&self, item: u32, target: u32, from: usize, to: usize) -> Option<u32> {
        let entries = self.search.items.get(item).iter().filter(|entry| entry.feature != target);
        entries
            .map(|&entry| (self.placement.balance.cost_of_move(&[entry], to, from), entry.feature))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, feature)| feature)
    }

    /// The cheapest to move of up to `sample` items of `pool`, by default the whole of part `from`.
    fn cheapest(
        &mut self,
        pool: Option<&[u32]>,
        sample: usize,
        from: usize,
        to: usize,
        except: Option<u32>,
    ) -> Candidate {
        let placement = &*self.placement;
        let pool = pool.unwrap_or(&placement.members[from]);
        let (before, after) = pool.split_at(self.random.below(pool.len()));
        let (mut best, mut seen) = (NO_CANDIDATE, 0);
        for &item in after.iter().chain(before) {
            self.work += 1;
            if placement.part_of[item as usize] as usize != from || Some(item) == except {
                continue;
            }
            let entries = self.search.items.get(item);
            self.work += 2 + entries.len() as u64;
            let cost = placement.balance.cost_of_move(entries, from, to);
            if cost < best.cost && self.search.rules.allows_move(placement, item, to) {
                best = Candidate { item: Some(item), cost };
            }
            seen += 1;
            if seen >= sample && (best.item.is_some() || seen >= 8 * sample) {
                break;
            }
        }
        best
    }
}

/// The position of one of the true `flags`, each as likely as the others.
fn random_true_position<I: Iterator<Item = bool>>(
    random: &mut Random,
    flags: impl Fn() -> I,
) -> Option<usize> {
    let chosen = random.below(flags().filter(|&flag| flag).count());
    flags().enumerate().filter(|&(_, flag)| flag).nth(chosen).map(|(at, _)| at)
}
