//! The best few concepts, by stability or by support.
//!
//! If fewer than `s` rows of an extent lack some label, then no concept below it that lacks the label
//! has a stability of `s`. So the search adds such a label at once, and skips the unstable concepts
//! between. `s` is the stability of the worst concept kept, and rises as better ones are found.
//! The most frequent labels come first, which raises it early. Ties go by support, so below a concept
//! with less support than the worst one kept, a stability of `s + 1` is needed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Selection;
use super::table::{LabelSupport, Table};
use super::walk::{Goal, Node, Walker, walk};
use crate::kernel::CpuPath;
use crate::{Context, Control, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ranking {
    /// By stability, and then by support.
    Stability,
    Support,
}

impl Ranking {
    /// Greater is better.
    fn score(self, stability: u32, support: u32) -> u64 {
        match self {
            Self::Stability => u64::from(stability) << 32 | u64::from(support),
            Self::Support => u64::from(support),
        }
    }
}

/// Better concepts are less. Those of equal score are ordered by their intents.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct TopConcept {
    score: Reverse<u64>,
    pub intent: Vec<u32>,
    pub support: u32,
    /// Its support less the largest support of a concept below it.
    pub stability: u32,
}

impl Selection {
    /// The best `n` of these concepts, best first.
    pub fn top(
        self,
        context: &Context,
        n: usize,
        ranking: Ranking,
        threads: usize,
        path: CpuPath,
        control: &Control,
    ) -> Result<Vec<TopConcept>> {
        let (kept, least_score) = Default::default();
        let best = Best { selection: self, n, ranking, kept, least_score, control };
        let n_labels = context.n_labels();
        // The search finds only concepts that have rows.
        if self.min_support == 0 && !context.has_full_row() {
            best.offer(&Vec::from_iter(0..n_labels as u32), 0, 0);
        }
        let table = Table::new(&self.without_short_rows(context), path, control)?;
        walk(&table, self, threads, control, || &best)?;
        Ok(best.kept.into_inner().expect("no holder panics").into_sorted_vec())
    }
}

/// The best concepts so far, which all threads share.
struct Best<'a> {
    selection: Selection,
    n: usize,
    ranking: Ranking,
    kept: Mutex<BinaryHeap<TopConcept>>,
    /// The score of the worst concept kept, once there are `n`.
    least_score: AtomicU64,
    control: &'a Control,
}

impl Best<'_> {
    fn may_keep(&self, stability: u32, support: u32) -> bool {
        self.ranking.score(stability, support) >= self.least_score.load(Relaxed)
    }

    fn offer(&self, intent: &[u32], support: u32, stability: u32) {
        if !self.selection.allows_size(intent.len()) || !self.may_keep(stability, support) {
            return;
        }
        let (score, mut intent) = (self.ranking.score(stability, support), intent.to_vec());
        intent.sort_unstable();
        let mut kept = self.kept.lock().expect("no holder panics");
        kept.push(TopConcept { score: Reverse(score), intent, support, stability });
        if kept.len() > self.n {
            kept.pop();
        }
        if kept.len() == self.n {
            self.least_score.store(kept.peek().map_or(u64::MAX, |worst| worst.score.0), Relaxed);
        }
    }
}

impl Goal for &Best<'_> {
    fn may_want(&self, support: u32) -> bool {
        support as usize >= self.selection.min_support.max(1) && self.may_keep(support, support)
    }

    fn needs_label(&self, support: u32, lacking: u32) -> bool {
        lacking == 0 || !self.may_keep(lacking, support)
    }

    fn visit(&mut self, walker: &mut Walker, node: &Node, branches: &mut Vec<LabelSupport>) {
        self.control.advance(1);
        if self.selection.allows_size(walker.intent.len()) {
            // A label that is still wanted is more frequent than any that the node has dropped.
            let below = match node.labels.last() {
                Some(label) if self.may_want(label.support) => label.support,
                _ => walker.largest_support_below(&node.extent),
            };
            self.offer(&walker.intent, node.extent.support, node.extent.support - below);
        }
        branches.extend(node.labels.iter().filter(|other| walker.is_free(other.label)));
    }
}
