//! Children of up to 64 rows.

use super::{BranchColumns, Piece, Projector};
use crate::counting::bits::{ensure_len, ones};
use crate::counting::packed::PackedNode;
use crate::kernel::Kernel;

impl<K: Kernel> Projector<K> {
    /// Packs every column first and tests it afterwards, because for a child of one word, packing a
    /// column costs no more than counting its rows.
    #[inline(always)]
    pub(super) fn project_onto_one_word<const W: usize>(
        &mut self,
        view: &BranchColumns,
        n_rows: usize,
        child: &mut PackedNode,
    ) {
        let &BranchColumns { words, n_earlier, extent, labels, .. } = view;
        if W == 0 {
            self.plan_packing(extent);
        }
        let packer = WordPacker::<K, W>::new(self.kernel, extent, &self.pieces);
        let threshold = &mut child.threshold;
        threshold.inherit(view.threshold);
        for plane in view.threshold.weight_planes.chunks_exact(words) {
            threshold.weight_planes.push(packer.pack(plane));
        }
        threshold.finish_planes(1);
        let least = threshold.smallest_frequent_size();

        let full = u64::MAX.checked_shr(64 - n_rows as u32).unwrap_or(0);
        let candidates = ensure_len(&mut self.candidates, labels.len());
        let picked = ensure_len(&mut self.picked, labels.len());
        let mut n_candidates = 0;
        for (column, &label) in view.later.chunks_exact(words).zip(labels) {
            let set = packer.pack(column);
            (candidates[n_candidates], picked[n_candidates]) = (set, label);
            n_candidates += usize::from((set.count_ones() >= least) & (set != full));
        }
        if threshold.depends_on_weights() {
            for at in 0..std::mem::take(&mut n_candidates) {
                (candidates[n_candidates], picked[n_candidates]) = (candidates[at], picked[at]);
                n_candidates += usize::from(threshold.is_frequent_word(candidates[at]));
            }
        }
        if n_candidates == 0 {
            return;
        }

        // An excluded column can only cover rows that some candidate has.
        let used = candidates[..n_candidates].iter().fold(0, |used, set| used | set);
        let columns = ensure_len(&mut child.columns, n_earlier + n_candidates);
        let mut n_excluded = 0;
        for column in view.earlier.chunks_exact(words) {
            let set = packer.pack(column) & used;
            columns[n_excluded] = set;
            n_excluded += usize::from(set.count_ones() >= least);
        }
        if threshold.depends_on_weights() {
            for at in 0..std::mem::take(&mut n_excluded) {
                columns[n_excluded] = columns[at];
                n_excluded += usize::from(threshold.is_frequent_word(columns[at]));
            }
        }
        columns[n_excluded..][..n_candidates].copy_from_slice(&candidates[..n_candidates]);
        child.labels.extend_from_slice(&picked[..n_candidates]);
        (child.n_rows, child.words, child.n_excluded) = (n_rows, 1, n_excluded);
        if let Some(origin) = view.origin {
            child.origin.get_or_insert_default().inherit(origin, ones(extent), []);
        }
    }
}

/// Packs columns of `W` words, or of any width if that is 0, into one word.
struct WordPacker<'a, K: Kernel, const W: usize> {
    kernel: K,
    /// Each word's packer and its number of rows.
    words: [(K::Packer, u32); W],
    pieces: &'a [Piece<K::Packer>],
}

impl<'a, K: Kernel, const W: usize> WordPacker<'a, K, W> {
    #[inline(always)]
    fn new(kernel: K, rows: &[u64], pieces: &'a [Piece<K::Packer>]) -> Self {
        let mut words = [Default::default(); W];
        for (word, &mask) in words.iter_mut().zip(rows) {
            *word = (kernel.packer(mask), mask.count_ones());
        }
        Self { kernel, words, pieces }
    }

    #[inline(always)]
    fn pack(&self, column: &[u64]) -> u64 {
        let mut packed = 0u64;
        if W == 0 {
            for piece in self.pieces {
                packed |=
                    self.kernel.pack(column[piece.word as usize], &piece.packer) << piece.start;
            }
        }
        for ((packer, n_rows), &word) in self.words.iter().zip(&column[..W]).rev() {
            packed = packed.wrapping_shl(*n_rows) | self.kernel.pack(word, packer);
        }
        packed
    }
}
