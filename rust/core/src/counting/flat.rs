//! Finishes a small node without search.
//!
//! The extents are kept in one list. Each candidate in turn is intersected with all of them, and a
//! result joins the list if it is frequent and if no excluded or earlier column contains it that
//! did not contain the extent it came from. So each extent is made once, from its closure among
//! the earlier columns. That test runs over a vector of extents at a time, and hardly branches.

use super::bits::ensure_len;
use super::packed::PackedNode;
use super::sink::Sink;
use crate::kernel::{Kernel, Lane, PADDING_LANES};

/// Whether the node is small enough for [`FlatSolver::finish`]. Such a node has at most 2^16
/// concepts, and the number of its columns fits in the narrowest lane.
///
/// With more candidates the search is faster: most intersections in the list would be rejected one
/// by one, whereas the search drops a rejected candidate for a whole subtree.
#[inline(always)]
pub fn can_finish(node: &PackedNode) -> bool {
    let candidates = node.labels.len();
    node.words == 1
        && (candidates <= 14 || node.n_rows <= 16 && candidates <= 256)
        && node.n_excluded < 1 << 15
}

/// The buffers for nodes whose sets of rows fit in a `T`.
#[derive(Default)]
struct Lists<T> {
    columns: Vec<T>,
    extents: Vec<T>,
    /// How many of the columns so far contain each extent.
    covers: Vec<T>,
}

#[derive(Default)]
pub struct FlatSolver {
    narrow: Lists<u16>,
    medium: Lists<u32>,
    wide: Lists<u64>,
    /// The labels that an intent may have, ascending, with their columns.
    intent_labels: Vec<(u32, u64)>,
}

impl FlatSolver {
    /// Sends the concepts below `node` to `sink` and returns their number.
    #[inline(always)]
    pub fn finish<K: Kernel, S: Sink>(
        &mut self,
        kernel: K,
        node: &PackedNode,
        intent: &[u32],
        sink: &mut S,
    ) -> u64 {
        if S::NEEDS_INTENTS {
            self.intent_labels.clear();
            self.intent_labels.extend(intent.iter().map(|&label| (label, !0)));
            self.intent_labels
                .extend(node.labels.iter().copied().zip(node.candidates().iter().copied()));
            self.intent_labels.sort_unstable_by_key(|&(label, _)| label);
        }
        match node.n_rows {
            ..=16 => self.narrow.finish(kernel, node, &self.intent_labels, sink),
            17..=32 => self.medium.finish(kernel, node, &self.intent_labels, sink),
            _ => self.wide.finish(kernel, node, &self.intent_labels, sink),
        }
    }
}

impl<T: Lane> Lists<T> {
    #[inline(always)]
    fn finish<K: Kernel, S: Sink>(
        &mut self,
        kernel: K,
        node: &PackedNode,
        intent_labels: &[(u32, u64)],
        sink: &mut S,
    ) -> u64 {
        kernel.with_cpu_features(
            #[inline(always)]
            || {
                let threshold = &node.threshold;
                let len = if threshold.depends_on_weights() {
                    self.list_extents(kernel, node, |set| threshold.is_frequent_word(set))
                } else {
                    let least = threshold.always_frequent_size();
                    self.list_extents(kernel, node, |set| set.count_ones() as usize >= least)
                };
                if S::NEEDS_INTENTS {
                    for extent in self.extents[1..len].iter().map(|&extent| extent.into()) {
                        let support =
                            threshold.support(&[extent], &[extent], extent.count_ones() as usize);
                        let labels = intent_labels
                            .iter()
                            .map(|&(label, column)| (label, extent & !column == 0));
                        sink.push(labels, support as u32);
                    }
                }
                len as u64 - 1
            },
        )
    }

    /// Fills `extents`, the node's own first, and returns their number.
    #[inline(always)]
    fn list_extents<K: Kernel>(
        &mut self,
        kernel: K,
        node: &PackedNode,
        is_frequent: impl Fn(u64) -> bool,
    ) -> usize {
        let (n_excluded, n_candidates) = (node.n_excluded, node.labels.len());
        let columns = ensure_len(&mut self.columns, n_excluded + n_candidates + PADDING_LANES);
        for (lane, &column) in columns.iter_mut().zip(node.excluded()) {
            *lane = T::from_low_bits(column);
        }
        // The largest candidates go first, because the small ones then make few new extents.
        let new_extents = ensure_len(&mut self.extents, n_candidates + PADDING_LANES);
        for (lane, &column) in new_extents.iter_mut().zip(node.candidates().iter().rev()) {
            *lane = T::from_low_bits(column);
        }
        // One call drops all the candidates that an excluded column covers.
        let no_covers = ensure_len(&mut self.covers, n_candidates + PADDING_LANES);
        no_covers.fill(T::default());
        let n_candidates =
            kernel.keep_covered_exactly(new_extents, no_covers, n_candidates, columns, n_excluded);
        if n_candidates == 0 {
            return 1;
        }
        columns[n_excluded..][..n_candidates].copy_from_slice(&new_extents[..n_candidates]);
        new_extents[..2].copy_from_slice(&[!T::default(), columns[n_excluded]]);
        no_covers[..2].copy_from_slice(&[T::default(), T::from_low_bits(1)]);
        let mut len = 2;
        for at in n_excluded + 1..n_excluded + n_candidates {
            let column = columns[at];
            let (extents, new_extents) =
                ensure_len(&mut self.extents, 2 * len + PADDING_LANES).split_at_mut(len);
            let (covers, new_covers) =
                ensure_len(&mut self.covers, 2 * len + PADDING_LANES).split_at_mut(len);
            let mut n_new = 0;
            for (&extent, covers) in extents.iter().zip(covers) {
                let intersection = extent & column;
                let inside = intersection == extent;
                (new_extents[n_new], new_covers[n_new]) =
                    (intersection, T::from_low_bits((*covers).into() + 1));
                *covers = T::from_low_bits((*covers).into() + u64::from(inside));
                n_new += usize::from(!inside & is_frequent(intersection.into()));
            }
            len += kernel.keep_covered_exactly(new_extents, new_covers, n_new, columns, at + 1);
        }
        len
    }
}
