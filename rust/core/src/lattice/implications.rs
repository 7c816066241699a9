//! Which labels imply, duplicate or exclude one another.

use std::cmp::Reverse;

use super::Columns;
use crate::{Context, Control, Labelsets, Result};

/// The labels ordered by inclusion of their rows. Equal labels form a class, which its first
/// label stands for.
#[derive(Debug)]
pub struct LabelOrder {
    /// The number of rows of each label.
    pub supports: Vec<u32>,
    /// The first label that has the same rows as each label.
    pub first_equal: Vec<u32>,
    /// Whether each label is the first of its class and no intersection of other classes.
    pub irreducible: Vec<bool>,
    /// For the first label of a class, the first labels of the other classes that it implies.
    above: Context,
    /// For the first label of a class, all labels of the class.
    members: Context,
}

impl LabelOrder {
    pub fn new(context: &Context, control: &Control) -> Result<Self> {
        let n_labels = context.n_labels();
        let columns = Columns::new(context);
        let mut classes = rustc_hash::FxHashMap::default();
        let first_equal: Vec<u32> = (0..n_labels as u32)
            .map(|label| *classes.entry(columns.rows(label)).or_insert(label))
            .collect();
        let is_first = |label: u32| first_equal[label as usize] == label;

        let (mut above, mut class_of) = (Context::new(n_labels), Context::new(n_labels));
        let mut irreducible = vec![false; n_labels];
        let all: Vec<u32> = (0..n_labels as u32).collect();
        for &label in &all {
            control.check()?;
            class_of.push_row([first_equal[label as usize]]);
            if !is_first(label) {
                above.push_row([]);
                continue;
            }
            let rows = columns.rows(label).iter().map(|&row| context.row(row as usize));
            let candidates = rows.min_by_key(|row| row.len()).unwrap_or(&all).iter().copied();
            above.push_row(candidates.filter(|&other| {
                other != label && is_first(other) && columns.implies(label, other)
            }));
            irreducible[label as usize] =
                !columns.visit_extent(above.row(label as usize), |row| columns.has(row, label));
        }
        let supports = context.label_counts();
        Ok(Self { supports, first_equal, irreducible, above, members: class_of.transpose() })
    }

    pub fn irreducible_labels(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.irreducible).filter(|&(_, &kept)| kept).map(|(label, _)| label)
    }

    fn classes_above(&self, label: u32) -> &[u32] {
        self.above.row(self.first_equal[label as usize] as usize)
    }

    fn labels_above(&self, label: u32) -> impl Iterator<Item = u32> {
        self.classes_above(label)
            .iter()
            .flat_map(|&class| self.members.row(class as usize))
            .copied()
    }

    /// All labels that `label` implies, itself included, in ascending order.
    pub fn closure(&self, label: u32) -> Vec<u32> {
        let equal = self.members.row(self.first_equal[label as usize] as usize);
        let mut closure: Vec<u32> = self.labels_above(label).chain(equal.iter().copied()).collect();
        closure.sort_unstable();
        closure
    }

    /// The `limit` best supported pairs of a used label and a more frequent one that it implies,
    /// and how many such pairs there are in all.
    pub fn implications(&self, limit: usize) -> (Vec<[u32; 2]>, u64) {
        let (mut pairs, mut total) = (Vec::new(), 0);
        for label in used_labels_by_support(&self.supports) {
            let classes = self.classes_above(label).iter();
            total += classes.map(|&at| self.members.row(at as usize).len() as u64).sum::<u64>();
            let n_wanted = limit - pairs.len();
            pairs.extend(self.labels_above(label).take(n_wanted).map(|other| [label, other]));
        }
        (pairs, total)
    }

    /// For each irreducible label, the irreducible labels that it implies.
    pub fn irreducibles_above(&self) -> Context {
        let mut above = Context::new(self.supports.len());
        for (row, &kept) in self.above.rows().zip(&self.irreducible) {
            above.push_row(row.iter().copied().filter(|&at| kept && self.irreducible[at as usize]));
        }
        above
    }

    /// For each irreducible label, those that it implies with no irreducible label in between,
    /// and the number of steps in the longest chain above it.
    pub fn covers_and_levels(&self, control: &Control) -> Result<(Context, Vec<u32>)> {
        let above = self.irreducibles_above();
        let mut covers = Context::new(above.n_labels());
        let mut reached_from = vec![u32::MAX; above.n_labels()];
        for (label, implied) in (0..).zip(above.rows()) {
            control.check()?;
            let mut nearest_first = implied.to_vec();
            nearest_first.sort_unstable_by_key(|&other| self.supports[other as usize]);
            for other in nearest_first {
                if reached_from[other as usize] != label {
                    above
                        .row(other as usize)
                        .iter()
                        .for_each(|&at| reached_from[at as usize] = label);
                }
            }
            covers
                .push_row(implied.iter().copied().filter(|&at| reached_from[at as usize] != label));
        }
        let mut downwards: Vec<usize> = self.irreducible_labels().map(|at| at as usize).collect();
        downwards.sort_unstable_by_key(|&label| Reverse(self.supports[label]));
        let mut levels = vec![0; above.n_labels()];
        for label in downwards {
            let below_each = covers.row(label).iter().map(|&other| levels[other as usize] + 1);
            levels[label] = below_each.max().unwrap_or(0);
        }
        Ok((covers, levels))
    }
}

fn used_labels_by_support(supports: &[u32]) -> Vec<u32> {
    let mut used: Vec<u32> =
        (0..).zip(supports).filter(|&(_, &support)| support > 0).map(|(label, _)| label).collect();
    used.sort_by_key(|&label| Reverse(supports[label as usize]));
    used
}

/// The first `limit` pairs of used labels that share no row, by descending support of the rarer
/// label, which comes first in its pair.
pub fn exclusions(context: &Context, limit: usize, control: &Control) -> Result<Vec<[u32; 2]>> {
    let labels = used_labels_by_support(&context.label_counts());
    let mut rank = vec![0; context.n_labels()];
    labels.iter().enumerate().for_each(|(at, &label)| rank[label as usize] = at);
    let sets = Labelsets::new(context).sets;
    let columns = sets.transpose();
    let mut last_seen_with = vec![u32::MAX; context.n_labels()];
    let mut pairs = Vec::new();
    for (at, &label) in labels.iter().enumerate() {
        if pairs.len() == limit {
            break;
        }
        control.check()?;
        let mut n_not_seen = at;
        for &set in columns.row(label as usize) {
            if n_not_seen == 0 {
                break;
            }
            for &other in sets.row(set as usize) {
                let new = std::mem::replace(&mut last_seen_with[other as usize], label) != label;
                n_not_seen -= usize::from(new && rank[other as usize] < at);
            }
        }
        let excluded =
            labels[..at].iter().filter(|&&other| last_seen_with[other as usize] != label);
        pairs.extend(excluded.take(limit - pairs.len()).map(|&other| [label, other]));
    }
    Ok(pairs)
}
