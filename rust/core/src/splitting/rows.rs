//! Splitting single rows by more than their labels.
//!
//! The split by labels comes first. Rows then change places in pairs, which keeps the sizes.

use std::collections::BTreeMap;

use super::Parts;
use super::balance::{Balance, Entry};
use super::features::{Extras, RowFeatures};
use super::rounding::{Quota, round_labelsets};
use super::search::{Items, MoveRules, Placement, Search};
use crate::random::Random;
use crate::{Context, Control, Labelsets, Result};

/// So high that no gain in balance is worth a label's absence from a part.
const ABSENCE_PENALTY: f64 = 1_048_576.0;

/// The rows of a more frequent labelset have enough choice among themselves.
const MAX_ROWS_OF_RARE_LABELSET: u32 = 32;

/// The part of each row. Sizes are exact. Unless instances are balanced, each part has the floor or
/// the ceiling of its share of each labelset.
pub fn split_rows(
    context: &Context,
    extras: Extras,
    parts: &Parts,
    seed: u64,
    control: &Control,
) -> Result<Vec<u32>> {
    let features = &RowFeatures::new(context, extras)?;
    let (labelsets, mut random) = (Labelsets::with_control(context, control)?, Random::new(seed));
    let part_of_row = round_labelsets(context, &labelsets, parts, &mut random, control)?;
    let mut split = Split { part_of_row, features, parts, random, control };
    if features.has_instances() {
        split.improve(|row| features.of(row), &AnyExchange)?;
    } else if features.has_strata() {
        let rows = &Context::positions_by_key(labelsets.of_row.clone(), labelsets.counts.len());
        let same_labels = &WithinLabelset { labelset_of_row: &labelsets.of_row, rows };
        split.improve(|row| features.strata_of(row), same_labels)?;
        split.improve(|row| features.of(row), &WithinQuotas::new(same_labels, parts))?;
        split.improve(|row| features.strata_of(row), same_labels)?;
    }
    Ok(split.part_of_row)
}

struct Split<'a> {
    part_of_row: Vec<u32>,
    features: &'a RowFeatures<'a>,
    parts: &'a Parts,
    random: Random,
    control: &'a Control,
}

impl Split<'_> {
    /// Exchanges rows, to balance the features that `entries_of` gives for each.
    fn improve<I: Iterator<Item = Entry>>(
        &mut self,
        entries_of: impl Fn(usize) -> I,
        rules: &impl MoveRules,
    ) -> Result<()> {
        let RowFeatures { weights, absence_factors, .. } = self.features;
        let balance = Balance::new(weights.clone(), self.parts, ABSENCE_PENALTY)?;
        let mut placement = Placement::new(balance.with_absence_factors(absence_factors));
        let (mut items, mut entries) = (Items::new(weights.len()), Vec::new());
        for (row, &part) in self.part_of_row.iter().enumerate() {
            self.control.check()?;
            entries.clear();
            entries.extend(entries_of(row));
            items.push(&entries);
            placement.push(&entries, part as usize);
        }
        let by_feature = &items.by_feature();
        let search = Search { items: &items, by_feature, rules, control: self.control };
        let n_entries = items.n_entries() as u64;
        let effort = (2000 * n_entries).min(10_000_000) + 40 * n_entries;
        search.improve(&mut placement, effort, 2.0, &mut self.random)?;
        self.part_of_row = placement.part_of;
        Ok(())
    }
}

struct AnyExchange;

impl MoveRules for AnyExchange {}

/// Exchanges rows that have the same labels.
struct WithinLabelset<'a> {
    labelset_of_row: &'a [u32],
    rows: &'a Context,
}

impl WithinLabelset<'_> {
    fn rows_like(&self, row: u32) -> &[u32] {
        self.rows.row(self.labelset_of_row[row as usize] as usize)
    }
}

impl MoveRules for WithinLabelset<'_> {
    fn only_partners(&self, row: u32) -> Option<&[u32]> {
        Some(self.rows_like(row))
    }
}

/// Moves rows of rare labelsets, from a part that has the ceiling to one that has the floor.
struct WithinQuotas<'a> {
    labelsets: &'a WithinLabelset<'a>,
    quotas: BTreeMap<usize, Quota>,
}

impl<'a> WithinQuotas<'a> {
    fn new(labelsets: &'a WithinLabelset<'a>, parts: &Parts) -> Self {
        let quota = |count| Some((count as usize, Quota::new(count, parts, &parts.shares)?));
        Self { labelsets, quotas: (1..=MAX_ROWS_OF_RARE_LABELSET).filter_map(quota).collect() }
    }
}

impl MoveRules for WithinQuotas<'_> {
    fn allows_move(&self, placement: &Placement, row: u32, to: usize) -> bool {
        let rows = self.labelsets.rows_like(row);
        let part_of = |row: u32| placement.part_of[row as usize] as usize;
        let n_in = |part| rows.iter().filter(|&&row| part_of(row) == part).count() as u32;
        self.quotas.get(&rows.len()).is_some_and(|quota| {
            n_in(part_of(row)) > quota.floors[part_of(row)]
                && n_in(to) < quota.floors[to] + u32::from(quota.may_round_up[to])
        })
    }
}
