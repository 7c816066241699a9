//! Finishes a node of a few rows, with one bit for each subset of them.
//!
//! A subset is an extent if no excluded column covers it and if, for each row outside it, some
//! candidate covers it and lacks that row. One [`Wide`] holds the 256 subsets of the first eight
//! rows, and there is one of those for each subset of the other rows.

use crate::counting::bits::{bit_table, ensure_len, ones};
use crate::counting::packed::PackedNode;
use crate::kernel::{Kernel, Vector, Wide};

pub const MAX_ROWS: usize = 12;
const MAX_PARTS: usize = 1 << (MAX_ROWS - 8);

static SUBSETS_OF: [Wide; 256] = bit_table!(|set < 256, subset| subset & !set == 0);
/// Entry `row * MAX_PARTS + part` has the subsets of that part that have the row.
static WITH_ROW: [Wide; MAX_ROWS * MAX_PARTS] = bit_table!(|at < MAX_ROWS * MAX_PARTS, subset| (at % MAX_PARTS * 256 + subset) >> (at / MAX_PARTS) & 1 == 1);
/// Word `row` of entry `set` is full if the set lacks that row, and otherwise empty.
static LACKS: [Wide; 16] = bit_table!(|set < 16, bit| set >> (bit / 64) & 1 == 0);
static AT_LEAST: [Wide; 10] = bit_table!(|n < 10, subset| subset.count_ones() as usize >= n);

#[derive(Default)]
pub struct RowSubsets {
    extents: [Wide; MAX_PARTS],
    candidates: Vec<u16>,
}

impl RowSubsets {
    /// The extents below `node`, as a bitset in which position `p` stands for the rows that are the
    /// bits of `p`.
    pub fn solve<K: Kernel>(&mut self, kernel: K, node: &PackedNode) -> &[u64] {
        kernel.with_cpu_features(
            #[inline(always)]
            || self.find_extents(kernel, node),
        )
    }

    #[inline(always)]
    fn find_extents<K: Kernel>(&mut self, kernel: K, node: &PackedNode) -> &[u64] {
        let words = match node.n_rows {
            ..=4 => self.solve_with::<K, 4, 1>(kernel, node),
            5..=8 => self.solve_with::<K, 8, 1>(kernel, node),
            9 => self.solve_with::<K, 9, 2>(kernel, node),
            10 => self.solve_with::<K, 10, 4>(kernel, node),
            11 => self.solve_with::<K, 11, 8>(kernel, node),
            _ => self.solve_with::<K, MAX_ROWS, MAX_PARTS>(kernel, node),
        };
        let extents: &mut [u64] = &mut bytemuck::cast_slice_mut(&mut self.extents)[..words];
        if node.threshold.depends_on_weights() {
            for (at, word) in extents.iter_mut().enumerate() {
                for bit in ones(&[*word]) {
                    let is_frequent = node.threshold.is_frequent_word((64 * at + bit) as u64);
                    *word ^= u64::from(!is_frequent) << bit;
                }
            }
        }
        extents
    }

    /// Fills `extents`, and returns how many of its words count.
    #[inline(always)]
    fn solve_with<K: Kernel, const ROWS: usize, const PARTS: usize>(
        &mut self,
        kernel: K,
        node: &PackedNode,
    ) -> usize {
        let none = kernel.splat(0);
        let mut covered = [none; PARTS];
        for &column in node.excluded() {
            let part = &mut covered[(column >> 8) as usize % PARTS];
            *part = *part | kernel.load(&SUBSETS_OF[column as usize % 256]);
        }
        spread_to_subsets(&mut covered);
        let least = node.threshold.smallest_frequent_size();
        let mut extents = [none; PARTS];
        for part in 0..PARTS {
            let large = &AT_LEAST[least.saturating_sub(part.count_ones()).min(9) as usize];
            extents[part] = kernel.load(large) & !covered[part];
            extents[part].store(&mut self.extents[part]);
        }

        // Leave out the candidates that are covered, or that equal an earlier one.
        let unseen: &mut [u64] = bytemuck::cast_slice_mut(&mut self.extents);
        let candidates = ensure_len(&mut self.candidates, node.labels.len());
        let mut n_candidates = 0;
        for &column in node.candidates() {
            let word = &mut unseen[column as usize / 64 % (4 * PARTS)];
            candidates[n_candidates] = column as u16;
            n_candidates += (*word >> (column % 64) & 1) as usize;
            *word &= !(1 << (column % 64));
        }
        if n_candidates == 0 {
            return 0;
        }

        let (mut in_any, mut without_row) = ([none; PARTS], [[none; PARTS]; ROWS]);
        for &column in &candidates[..n_candidates] {
            let (part, subsets) =
                ((column >> 8) as usize % PARTS, kernel.load(&SUBSETS_OF[column as usize % 256]));
            in_any[part] = in_any[part] | subsets;
            for row in 0..ROWS {
                let lacks_row = kernel
                    .splat(LACKS[column as usize >> (row / 4 * 4) & 15].as_array_ref()[row % 4]);
                without_row[row][part] = without_row[row][part] | subsets & lacks_row;
            }
        }
        spread_to_subsets(&mut in_any);
        for (row, &(mut without_row)) in without_row.iter().enumerate() {
            spread_to_subsets(&mut without_row);
            for part in 0..PARTS {
                let with_row = kernel.load(&WITH_ROW[row * MAX_PARTS + part]);
                extents[part] = extents[part] & (with_row | without_row[part]);
            }
        }
        for part in 0..PARTS {
            (extents[part] & in_any[part]).store(&mut self.extents[part]);
        }
        4 * PARTS
    }
}

/// Adds each entry to those whose position is a subset of its own.
#[inline(always)]
fn spread_to_subsets<V: Vector, const PARTS: usize>(parts: &mut [V; PARTS]) {
    #[inline(always)]
    fn spread<V: Vector, const PARTS: usize, const BIT: usize>(parts: &mut [V; PARTS]) {
        for part in 0..PARTS.saturating_sub(BIT) {
            if part & BIT == 0 {
                parts[part] = parts[part] | parts[part + BIT];
            }
        }
    }
    spread::<V, PARTS, 1>(parts);
    spread::<V, PARTS, 2>(parts);
    spread::<V, PARTS, 4>(parts);
    spread::<V, PARTS, 8>(parts);
}
