//! Finishes a small node without search.
//!
//! The extents are kept in one list. Each candidate in turn is intersected with all of them, and a
//! result joins the list if it is frequent and if no excluded or earlier column contains it that
//! did not contain the extent it came from. So each extent is made once, from its closure among
//! the earlier columns. That test runs over a vector of extents at a time, and hardly branches.

use super::bits::room;
use super::packed::Packed;
use super::sink::Sink;
use crate::kernel::{Kernel, Lane, SLACK};

/// Whether [`Flat::finish`] takes the node. If so it has at most 2^16 concepts, and its columns
/// can be counted in the narrowest lane. With more candidates, most intersections in the list
/// would fail, where a search inherits its failures.
#[inline(always)]
pub fn takes(node: &Packed) -> bool {
    let candidates = node.labels.len();
    node.words == 1
        && (candidates <= 14 || node.n_rows <= 16 && candidates <= 256)
        && node.n_excluded < 1 << 15
}

#[derive(Default)]
struct Lists<T> {
    columns: Vec<T>,
    extents: Vec<T>,
    /// How many of the columns so far contain each extent.
    covers: Vec<T>,
}

#[derive(Default)]
pub struct Flat {
    narrow: Lists<u16>,
    medium: Lists<u32>,
    wide: Lists<u64>,
    /// The labels that an intent may have, ascending, with their columns.
    menu: Vec<(u32, u64)>,
}

impl Flat {
    /// Sends the concepts below `node` to `sink` and returns their number.
    #[inline(always)]
    pub fn finish<K: Kernel, S: Sink>(
        &mut self,
        kernel: K,
        node: &Packed,
        intent: &[u32],
        sink: &mut S,
    ) -> u64 {
        if S::LISTS {
            self.menu.clear();
            self.menu.extend(intent.iter().map(|&label| (label, !0)));
            self.menu.extend(node.labels.iter().copied().zip(node.candidates().iter().copied()));
            self.menu.sort_unstable_by_key(|&(label, _)| label);
        }
        match node.n_rows {
            ..=16 => self.narrow.finish(kernel, node, &self.menu, sink),
            17..=32 => self.medium.finish(kernel, node, &self.menu, sink),
            _ => self.wide.finish(kernel, node, &self.menu, sink),
        }
    }
}

impl<T: Lane> Lists<T> {
    #[inline(always)]
    fn finish<K: Kernel, S: Sink>(
        &mut self,
        kernel: K,
        node: &Packed,
        menu: &[(u32, u64)],
        sink: &mut S,
    ) -> u64 {
        kernel.compiled(
            #[inline(always)]
            || {
                let scale = &node.scale;
                let len = if scale.needs_weighing() {
                    self.grow(kernel, node, |set| scale.is_frequent_word(set))
                } else {
                    let least = scale.sure_size();
                    self.grow(kernel, node, |set| set.count_ones() as usize >= least)
                };
                if S::LISTS {
                    for extent in self.extents[1..len].iter().map(|&extent| extent.into()) {
                        let support =
                            scale.support(&[extent], &[extent], extent.count_ones() as usize);
                        let labels =
                            menu.iter().map(|&(label, column)| (label, extent & !column == 0));
                        sink.push(labels, support as u32);
                    }
                }
                len as u64 - 1
            },
        )
    }

    /// Fills `extents`, the node's own first, and returns their number.
    #[inline(always)]
    fn grow<K: Kernel>(
        &mut self,
        kernel: K,
        node: &Packed,
        is_frequent: impl Fn(u64) -> bool,
    ) -> usize {
        let (n_excluded, n_candidates) = (node.n_excluded, node.labels.len());
        let columns = room(&mut self.columns, n_excluded + n_candidates + SLACK);
        for (lane, &column) in columns.iter_mut().zip(node.excluded()) {
            *lane = T::narrow(column);
        }
        // The largest candidates go first: the small ones then meet few new extents.
        let fresh = room(&mut self.extents, n_candidates + SLACK);
        for (lane, &column) in fresh.iter_mut().zip(node.candidates().iter().rev()) {
            *lane = T::narrow(column);
        }
        // Candidates that an excluded column covers go at once, all in one test.
        let none = room(&mut self.covers, n_candidates + SLACK);
        none.fill(T::default());
        let n_candidates =
            kernel.keep_covered_exactly(fresh, none, n_candidates, columns, n_excluded);
        if n_candidates == 0 {
            return 1;
        }
        columns[n_excluded..][..n_candidates].copy_from_slice(&fresh[..n_candidates]);
        fresh[..2].copy_from_slice(&[!T::default(), columns[n_excluded]]);
        none[..2].copy_from_slice(&[T::default(), T::narrow(1)]);
        let mut len = 2;
        for at in n_excluded + 1..n_excluded + n_candidates {
            let column = columns[at];
            let (extents, fresh) = room(&mut self.extents, 2 * len + SLACK).split_at_mut(len);
            let (covers, fresh_covers) = room(&mut self.covers, 2 * len + SLACK).split_at_mut(len);
            let mut n_fresh = 0;
            for (&extent, covers) in extents.iter().zip(covers) {
                let part = extent & column;
                let inside = part == extent;
                (fresh[n_fresh], fresh_covers[n_fresh]) = (part, T::narrow((*covers).into() + 1));
                *covers = T::narrow((*covers).into() + u64::from(inside));
                n_fresh += usize::from(!inside & is_frequent(part.into()));
            }
            len += kernel.keep_covered_exactly(fresh, fresh_covers, n_fresh, columns, at + 1);
        }
        len
    }
}
