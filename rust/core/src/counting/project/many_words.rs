//! Children of more than 64 rows.

use super::{Family, Projector, around};
use crate::counting::bits::{Scale, covers, room, shared, size};
use crate::counting::index::ones;
use crate::counting::packed::Packed;
use crate::kernel::Kernel;

impl<K: Kernel> Projector<K> {
    /// If the child has few of the parent's words, its rows are first taken from the
    /// index, which is cheaper than a look at every word of every column.
    #[inline(always)]
    pub(super) fn onto_words<const W: usize>(
        &mut self,
        parent: &Packed,
        branch: usize,
        n_rows: usize,
        child: &mut Packed,
    ) {
        self.kernel.compiled(
            #[inline(always)]
            || {
                let mut family = Family::new::<W>(parent, branch);
                let (mut columns, mut scale) = std::mem::take(&mut self.narrowed);
                let words = n_rows.div_ceil(64);
                if W == 0 && parent.index.is_built() && family.words >= 4 * words {
                    self.plan(family.extent);
                    scale.inherit(family.scale);
                    self.pack_planes(&family, words, &mut scale);
                    let rows = ones(family.extent, n_rows, &mut self.rows);
                    let columns = parent.index.columns_over(rows, parent.n_columns(), &mut columns);
                    (family.earlier, family.extent, family.later) =
                        around(&columns[..parent.n_columns() * words], family.n_earlier, words);
                    (family.words, family.scale) = (words, &scale);
                }
                self.pack_survivors(&family, n_rows, child);
                self.narrowed = (columns, scale);
            },
        )
    }

    #[inline(always)]
    fn pack_planes(&self, family: &Family, words: usize, scale: &mut Scale) {
        for plane in family.scale.planes.chunks_exact(family.words) {
            let start = scale.planes.len();
            scale.planes.resize(start + words + 1, 0);
            self.pack(plane, &mut scale.planes[start..]);
            scale.planes.pop();
        }
        scale.drop_empty_planes(words);
    }

    /// Packs the columns that the child needs, over the rows that it needs.
    ///
    /// The core, the rows that all candidates have, is in every extent below. It is left out, and
    /// an excluded column that lacks any of it can cover nothing. On dense data that is most rows
    /// and most excluded columns.
    #[inline(always)]
    fn pack_survivors(&mut self, family: &Family, n_rows: usize, child: &mut Packed) {
        let &Family { words, extent, scale, .. } = family;
        let (mut core, mut rest) = (std::mem::take(&mut self.core), std::mem::take(&mut self.rest));
        core.clear();
        core.extend_from_slice(extent);
        rest.clear();
        rest.resize(words, 0);
        self.picked.clear();
        for (at, column) in (0..).zip(family.later.chunks_exact(words)) {
            let size = shared(column, extent);
            if size < n_rows && scale.is_frequent(column, extent, size) {
                self.picked.push(at);
                for ((core, rest), column) in core.iter_mut().zip(&mut rest).zip(column) {
                    *core &= column;
                    *rest |= column;
                }
            }
        }
        if !self.picked.is_empty() {
            let n_core = size(&core);
            // One row that no candidate has is kept, to tell the child's own extent from theirs.
            if let Some((used, all)) =
                rest.iter_mut().zip(extent).find(|(used, all)| **all & !**used != 0)
            {
                *used |= 1 << (all & !*used).trailing_zeros();
            }
            for ((rest, core), extent) in rest.iter_mut().zip(&core).zip(extent) {
                *rest &= extent & !core;
            }
            self.plan(&rest);
            child.n_rows = size(&rest);
            child.words = child.n_rows.div_ceil(64);
            let width = child.words;

            child.scale.inherit(scale);
            child.scale.min_size = scale.min_size.saturating_sub(n_core);
            child.scale.base = scale.support(&core, &core, n_core);
            self.pack_planes(family, width, &mut child.scale);

            let columns =
                room(&mut child.columns, (family.n_earlier + self.picked.len()) * width + 1);
            let mut n_columns = 0;
            for column in family.earlier.chunks_exact(words) {
                if n_core == 0 || covers(column, &core) {
                    let packed = &mut columns[n_columns * width..];
                    self.pack(column, packed);
                    let packed = &packed[..width];
                    n_columns += usize::from(child.scale.is_frequent(packed, packed, size(packed)));
                }
            }
            child.n_excluded = n_columns;
            for &at in &self.picked {
                self.pack(
                    &family.later[at as usize * words..][..words],
                    &mut columns[n_columns * width..],
                );
                child.labels.push(family.labels[at as usize]);
                n_columns += 1;
            }
        }
        (self.core, self.rest) = (core, rest);
    }

    /// Packs a column by the plan. It may overwrite one word past the packed column.
    #[inline(always)]
    fn pack(&self, column: &[u64], packed: &mut [u64]) {
        let (mut at, mut filling, mut spilt) = (0, 0, 0);
        for piece in &self.pieces {
            let bits = self.kernel.pack(column[piece.word as usize], &piece.packer);
            let (word, shift) = (piece.start as usize / 64, piece.start % 64);
            filling = std::hint::select_unpredictable(word == at, filling, spilt) | bits << shift;
            spilt = bits >> 1 >> (63 - shift);
            packed[word] = filling;
            at = word;
        }
        packed[at + 1] = spilt;
    }
}
