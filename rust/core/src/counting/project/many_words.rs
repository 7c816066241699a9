//! Children of more than 64 rows.

use super::{BranchColumns, Projector};
use crate::counting::bits::{covers, ensure_len, intersection_size, ones, size};
use crate::counting::packed::PackedNode;
use crate::counting::threshold::SupportThreshold;
use crate::kernel::Kernel;

impl<K: Kernel> Projector<K> {
    #[inline(always)]
    fn pack_planes(&self, view: &BranchColumns, words: usize, threshold: &mut SupportThreshold) {
        for plane in view.threshold.weight_planes.chunks_exact(view.words) {
            let start = threshold.weight_planes.len();
            threshold.weight_planes.resize(start + words + 1, 0);
            self.pack(plane, &mut threshold.weight_planes[start..]);
            threshold.weight_planes.pop();
        }
        threshold.finish_planes(words);
    }

    /// Packs the columns that the child needs, over the rows that it needs.
    ///
    /// The rows that all candidates have are in every extent below, so they are left out. An
    /// excluded column that lacks any of them can cover nothing, and is left out too. On dense data
    /// this removes most rows and most excluded columns.
    #[inline(always)]
    pub(super) fn project_onto_many_words(
        &mut self,
        view: &BranchColumns,
        n_rows: usize,
        child: &mut PackedNode,
    ) {
        let &BranchColumns { words, extent, threshold, .. } = view;
        let (mut common_rows, mut kept_rows) =
            (std::mem::take(&mut self.common_rows), std::mem::take(&mut self.kept_rows));
        common_rows.clear();
        common_rows.extend_from_slice(extent);
        kept_rows.clear();
        kept_rows.resize(words, 0);
        self.picked.clear();
        for (at, column) in (0..).zip(view.later.chunks_exact(words)) {
            let size = intersection_size(column, extent);
            if size < n_rows && threshold.is_frequent(column, extent, size) {
                self.picked.push(at);
                for ((common_rows, kept_rows), column) in
                    common_rows.iter_mut().zip(&mut kept_rows).zip(column)
                {
                    *common_rows &= column;
                    *kept_rows |= column;
                }
            }
        }
        if !self.picked.is_empty() {
            let n_common = size(&common_rows);
            for ((kept_rows, common_rows), extent) in
                kept_rows.iter_mut().zip(&common_rows).zip(extent)
            {
                *kept_rows &= extent & !common_rows;
            }
            self.plan_packing(&kept_rows);
            child.n_rows = size(&kept_rows);
            child.words = child.n_rows.div_ceil(64).max(1);
            if let Some(origin) = view.origin {
                child.origin.get_or_insert_default().inherit(
                    origin,
                    ones(&kept_rows),
                    ones(&common_rows),
                );
            }
            let width = child.words;

            child.threshold.inherit(threshold);
            child.threshold.min_size = threshold.min_size.saturating_sub(n_common);
            child.threshold.base_support = threshold.support(&common_rows, &common_rows, n_common);
            self.pack_planes(view, width, &mut child.threshold);

            let columns =
                ensure_len(&mut child.columns, (view.n_earlier + self.picked.len()) * width + 1);
            let mut n_columns = 0;
            for column in view.earlier.chunks_exact(words) {
                if n_common == 0 || covers(column, &common_rows) {
                    let packed = &mut columns[n_columns * width..];
                    self.pack(column, packed);
                    let packed = &packed[..width];
                    n_columns +=
                        usize::from(child.threshold.is_frequent(packed, packed, size(packed)));
                }
            }
            child.n_excluded = n_columns;
            for &at in &self.picked {
                self.pack(
                    &view.later[at as usize * words..][..words],
                    &mut columns[n_columns * width..],
                );
                child.labels.push(view.labels[at as usize]);
                n_columns += 1;
            }
        }
        (self.common_rows, self.kept_rows) = (common_rows, kept_rows);
    }

    /// Packs a column as [`Self::plan_packing`] has prepared. It may overwrite one word past the
    /// packed column.
    #[inline(always)]
    fn pack(&self, column: &[u64], packed: &mut [u64]) {
        let (mut at, mut current, mut overflow) = (0, 0, 0);
        packed[0] = 0;
        for piece in &self.pieces {
            let bits = self.kernel.pack(column[piece.word as usize], &piece.packer);
            let (word, shift) = (piece.start as usize / 64, piece.start % 64);
            current =
                std::hint::select_unpredictable(word == at, current, overflow) | bits << shift;
            overflow = bits >> 1 >> (63 - shift);
            packed[word] = current;
            at = word;
        }
        packed[at + 1] = overflow;
    }
}
