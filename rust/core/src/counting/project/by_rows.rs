//! Children of a node with an index. Their rows are gathered and turned back into columns.

use super::{BranchColumns, Projector};
use crate::counting::bits::{ensure_len, ones, positions_of_ones, size};
use crate::counting::index::columns_before;
use crate::counting::packed::PackedNode;
use crate::counting::transpose::transpose_squares;
use crate::kernel::{Kernel, Vector, WIDE_BITS};

impl<K: Kernel> Projector<K> {
    /// Does the work of [`Self::project`]. The child keeps the columns that have two of its rows,
    /// and the rows that one of its candidates has.
    #[inline(always)]
    pub(super) fn gather_rows(
        &mut self,
        parent: &PackedNode,
        view: &BranchColumns,
        n_rows: usize,
        child: &mut PackedNode,
        mut intent: Option<&mut Vec<u32>>,
    ) {
        let (kernel, index, n_earlier) = (self.kernel, &parent.index, view.n_earlier);
        let later = n_earlier + 1..parent.n_columns();
        let later_stripes = later.start / WIDE_BITS..later.end.div_ceil(WIDE_BITS);
        let rows = positions_of_ones(view.extent, n_rows, &mut self.rows);
        let wanted = ensure_len(&mut self.wanted, later_stripes.end);
        let mut n_candidates = 0;
        for stripe in later_stripes.clone() {
            let (two, all) = index.stripe(kernel, stripe).with_two_and_all(rows);
            let mask = columns_before(kernel, later.end, stripe)
                & !columns_before(kernel, later.start, stripe);
            (two & !all & mask).store(&mut wanted[stripe]);
            n_candidates += size(wanted[stripe].as_array_ref());
            if let Some(intent) = &mut intent {
                let label = |at| view.labels[WIDE_BITS * stripe + at - later.start];
                intent.extend(ones(&(all & mask).words()).map(label));
            }
        }
        if n_candidates == 0 {
            return;
        }

        let mut n_rows = 0;
        for at in 0..rows.len() {
            let (row, mut candidates) = (rows[at], kernel.splat(0));
            for stripe in later_stripes.clone() {
                candidates = candidates
                    | index.stripe(kernel, stripe).of(row) & kernel.load(&wanted[stripe]);
            }
            rows[n_rows] = row;
            n_rows += usize::from(!candidates.is_zero());
        }
        let rows = &rows[..n_rows];

        let mut n_excluded = 0;
        for (stripe, wanted) in wanted[..=n_earlier / WIDE_BITS].iter_mut().enumerate() {
            let (two, _) = index.stripe(kernel, stripe).with_two_and_all(rows);
            let excluded = two & columns_before(kernel, n_earlier, stripe);
            n_excluded += size(&excluded.words());
            let candidates = kernel.load(wanted) & !columns_before(kernel, later.start, stripe);
            (excluded | candidates).store(wanted);
        }
        let n_columns = n_excluded + n_candidates;

        let words = n_rows.div_ceil(64);
        let columns = ensure_len(&mut child.columns, n_columns * words);
        let mut n_done = 0;
        for (stripe, wanted) in wanted.iter().enumerate() {
            if kernel.load(wanted).is_zero() {
                continue;
            }
            let positions = positions_of_ones(wanted.as_array_ref(), WIDE_BITS, &mut self.picked);
            let (columns, of_rows) = (&mut columns[n_done * words..], index.stripe(kernel, stripe));
            for (word, rows) in rows.chunks(64).enumerate() {
                // The lines past the rows hold anything, and are masked out below.
                let (side, lines) = (rows.len().next_power_of_two().max(8), &mut *self.lines);
                for (line, &row) in lines.iter_mut().zip(rows) {
                    of_rows.of(row).store(line);
                }
                transpose_squares(kernel, &mut lines[..side]);
                let mask = u64::MAX >> (64 - rows.len());
                for (column, &at) in positions.iter().enumerate() {
                    let (at, line) = (at as usize, at as usize & (side - 1) & 63);
                    columns[column * words + word] =
                        lines[line].as_array_ref()[at / 64 % 4] >> ((at - line) % 64) & mask;
                }
            }
            let candidates = &positions[n_excluded.saturating_sub(n_done).min(positions.len())..];
            let label = |&at: &u32| view.labels[WIDE_BITS * stripe + at as usize - later.start];
            child.labels.extend(candidates.iter().map(label));
            n_done += positions.len();
        }
        (child.n_rows, child.words, child.n_excluded) = (n_rows, words, n_excluded);

        child.threshold.inherit(view.threshold);
        for plane in view.threshold.weight_planes.chunks_exact(view.words) {
            for rows in rows.chunks(64) {
                let bit = |row: u32| plane[row as usize / 64] >> (row % 64) & 1;
                let packed = rows.iter().rfold(0, |packed, &row| packed << 1 | bit(row));
                child.threshold.weight_planes.push(packed);
            }
        }
        child.threshold.finish_planes(words);
        if child.threshold.always_frequent_size() > 2 {
            child.drop_infrequent_columns();
        }
        if let Some(origin) = &parent.origin {
            child.origin.get_or_insert_default().inherit(
                origin,
                rows.iter().map(|&row| row as usize),
                [],
            );
        }
    }
}
