//! Which labels imply, duplicate or exclude one another.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::columns::{Columns, set_bits};
use crate::{Context, Control, Labelsets, Result};

/// A row with no more labels than this is always cheap to read.
const LONG_ROW: usize = 32;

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
        let mut classes = FxHashMap::default();
        let first_equal: Vec<u32> = (0..n_labels as u32)
            .map(|label| *classes.entry(columns.rows(label)).or_insert(label))
            .collect();
        let is_first = |label: u32| first_equal[label as usize] == label;

        // A label that only long rows have is tested against all their labels. One word settles
        // most of those tests: it says which of the 64 longest rows have a label.
        let mut longest: Vec<&[u32]> = context.rows().filter(|row| row.len() > LONG_ROW).collect();
        longest.sort_by_key(|row| Reverse(row.len()));
        let mut digests = vec![0u64; n_labels];
        for (bit, row) in (0..64).zip(longest) {
            row.iter().for_each(|&label| digests[label as usize] |= 1 << bit);
        }

        let mut above = Context::new(n_labels);
        let mut irreducible = vec![false; n_labels];
        let all: Vec<u32> = (0..n_labels as u32).collect();
        for &label in &all {
            control.check()?;
            if !is_first(label) {
                above.push_row([]);
                continue;
            }
            let rows = columns.rows(label).iter().map(|&row| context.row(row as usize));
            let candidates = rows.min_by_key(|row| row.len()).unwrap_or(&all).iter().copied();
            let digest = digests[label as usize];
            let only_long =
                digest != 0 && digest.count_ones() as usize == columns.rows(label).len();
            above.push_row(candidates.filter(|&other| {
                digest & !digests[other as usize] == 0
                    && other != label
                    && is_first(other)
                    && (only_long || columns.implies(label, other))
            }));
            let above = above.row(label as usize);
            let rarest =
                above.iter().map(|&other| columns.rows(other)).min_by_key(|rows| rows.len());
            irreducible[label as usize] = match rarest {
                // Where the labels above are many, it is slow to confirm that a row has them all.
                Some(rows) if rows.len() < above.len() => rows.iter().any(|&row| {
                    !columns.has(row, label) && above.iter().all(|&other| columns.has(row, other))
                }),
                _ => !columns.visit_extent(above, |row| columns.has(row, label)),
            };
        }
        let supports = context.label_counts();
        let members = Context::positions_by_key(first_equal.clone(), n_labels);
        Ok(Self { supports, first_equal, irreducible, above, members })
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
        let n_members = |class: u32| self.members.row(class as usize).len() as u64;
        for (class, above) in (0..).zip(self.above.rows()) {
            if self.supports[class as usize] > 0 {
                total += n_members(class) * above.iter().copied().map(n_members).sum::<u64>();
            }
        }
        for label in used_labels_by_support(&self.supports) {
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
    let sets = Labelsets::with_control(context, control)?.sets;
    let mut rank = vec![0; context.n_labels()];
    labels.iter().enumerate().for_each(|(at, &label)| rank[label as usize] = at);
    let add = |seen: &mut [u64], set: &[u32]| {
        set.iter()
            .map(|&label| rank[label as usize])
            .for_each(|at| seen[at / 64] |= 1 << (at % 64));
    };
    // A long row would be read for each of its labels, so it is kept as a bitset too.
    let n_words = labels.len().div_ceil(64);
    let mut bitsets = FxHashMap::default();
    let is_long = |set: &[u32]| set.len() > n_words.max(LONG_ROW);
    for (at, set) in (0..).zip(sets.rows()).filter(|(_, set)| is_long(set)) {
        add(bitsets.entry(at).or_insert(vec![0; n_words]), set);
    }

    let columns = sets.transpose();
    let (mut seen, mut pairs) = (vec![0u64; n_words], Vec::new());
    for (at, &label) in labels.iter().enumerate() {
        if pairs.len() == limit {
            break;
        }
        control.check()?;
        seen[..=at / 64].fill(0);
        seen[at / 64] = !0 << (at % 64);
        let mut n_full = 0;
        for row in columns.row(label as usize) {
            let set = sets.row(*row as usize);
            if is_long(set) {
                seen[..=at / 64].iter_mut().zip(&bitsets[row]).for_each(|(seen, set)| *seen |= set);
            } else {
                add(&mut seen, set);
            }
            n_full += seen[n_full..=at / 64].iter().take_while(|&&word| word == !0).count();
            if n_full > at / 64 {
                break;
            }
        }
        let unseen = |word: usize| set_bits(!seen[word]).map(move |bit| word * 64 + bit as usize);
        let excluded = (n_full..=at / 64).flat_map(unseen).take(limit - pairs.len());
        pairs.extend(excluded.map(|other| [label, labels[other]]));
    }
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lattice::testing::tags;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(32))]

        #[test]
        fn rules_follow_the_definitions(
            context in prop_oneof![tags(200, 200, 5), tags(40, 100, 120)],
            limit in prop_oneof![0..50usize, Just(usize::MAX)],
        ) {
            let (control, columns) = (Control::default(), context.transpose());
            let rows = |label: u32| columns.row(label as usize);
            let n_shared = |a, b| rows(a).iter().filter(|row| rows(b).contains(row)).count();
            let order = LabelOrder::new(&context, &control)?;
            let used = used_labels_by_support(&context.label_counts());
            let (mut n_implied, mut excluded) = (0, Vec::new());
            for (at, &label) in used.iter().enumerate() {
                let implied = context.intent(rows(label).iter().map(|&row| row as usize));
                prop_assert_eq!(&order.closure(label), &implied);
                n_implied += implied.iter().filter(|&&other| rows(other) != rows(label)).count();
                let apart = used[..at].iter().filter(|&&other| n_shared(label, other) == 0);
                excluded.extend(apart.map(|&other| [label, other]));
            }
            let (pairs, total) = order.implications(limit);
            prop_assert_eq!((pairs.len(), total), (n_implied.min(limit), n_implied as u64));
            excluded.truncate(limit);
            prop_assert_eq!(exclusions(&context, limit, &control)?, excluded);
        }
    }
}
