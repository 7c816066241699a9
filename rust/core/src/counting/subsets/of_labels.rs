//! Finds the concepts that a few candidates make, with one table entry for each subset of them.
//!
//! Each row, as a mask of columns, is intersected into the entry of the candidates that it has.
//! Then each entry is intersected into those of its subsets. After that an entry holds the closure
//! of its subset, so the subset is an intent if the two are equal. Supports add up in the same way.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::counting::bits::ensure_len;
use crate::counting::packed::PackedNode;
use crate::counting::transpose::{columns_to_rows, copy_word};
use crate::kernel::{Kernel, Vector, Wide};

pub const MAX_LABELS: usize = 12;

#[derive(Default)]
pub struct LabelSubsets {
    len: usize,
    /// For each row, the candidates that have it.
    subset_of_row: Vec<u16>,
    /// The rows that any candidate has, with their subsets.
    rows_in_use: Vec<(u32, u16)>,
    /// One word for each subset.
    closures: Vec<Wide>,
    /// The closures within a further block of 64 columns.
    more_closures: Vec<Wide>,
    /// One `u32` for each subset.
    sizes: Vec<Wide>,
    /// The sizes with the weights added. It is empty in a node without weights.
    supports: Vec<Wide>,
}

impl LabelSubsets {
    /// Fills the tables for the candidates in `range`. All columns before them count as excluded.
    pub fn solve<K: Kernel>(&mut self, kernel: K, node: &PackedNode, range: Range<usize>) {
        kernel.with_cpu_features(
            #[inline(always)]
            || self.fill_tables(kernel, node, range),
        )
    }

    #[inline(always)]
    fn fill_tables<K: Kernel>(&mut self, kernel: K, node: &PackedNode, range: Range<usize>) {
        let (words, n_labels, n_excluded) =
            (node.words, range.len(), node.n_excluded + range.start);
        let (excluded, labels) =
            node.columns[..(n_excluded + n_labels) * words].split_at(n_excluded * words);
        self.len = 1 << n_labels;
        let n_vectors = (self.len / 4).max(4);
        let subset_of_row = ensure_len(&mut self.subset_of_row, node.n_rows);

        // The first block of columns starts with the candidates, so they are the low bits of a row.
        // The lines of a square that get no column are masked out by the table's first values.
        let n_beside = n_excluded.min(64 - n_labels);
        let (further, beside) = excluded.split_at((n_excluded - n_beside) * words);
        let closures = fill_table(
            kernel,
            &mut self.closures,
            n_vectors,
            u64::MAX >> (64 - n_labels - n_beside),
        );
        let sizes = fill_table(kernel, &mut self.sizes, n_vectors / 2, 0);
        let square = &mut [Wide::default(); 16];
        for (word, subsets) in subset_of_row.chunks_mut(64).enumerate() {
            copy_word(labels, words, word, square, 0);
            copy_word(beside, words, word, square, n_labels);
            let closures = &mut cast_slice_mut::<_, u64>(closures)[..self.len];
            let sizes = &mut cast_slice_mut::<_, u32>(sizes)[..self.len];
            for (&row, subset) in columns_to_rows(kernel, square, subsets.len()).iter().zip(subsets)
            {
                let at = row as usize & (self.len - 1);
                *subset = at as u16;
                closures[at] &= row;
                sizes[at] += 1;
            }
        }
        fold_supersets::<K, INTERSECT>(kernel, closures);
        fold_supersets::<K, ADD>(kernel, sizes);

        let mut n_left = n_excluded - n_beside;
        let rows_in_use = if node.index.is_built() && n_left > 0 {
            let rows = ensure_len(&mut self.rows_in_use, node.n_rows);
            let mut len = 0;
            for (row, &subset) in (0..).zip(&*subset_of_row) {
                rows[len] = (row, subset);
                len += usize::from(subset != 0);
            }
            &rows[..len]
        } else {
            &[]
        };
        for (block, columns) in further.chunks(64 * words).enumerate() {
            let more = fill_table(
                kernel,
                &mut self.more_closures,
                n_vectors,
                u64::MAX >> 64usize.saturating_sub(n_left),
            );
            n_left = n_left.saturating_sub(64);
            let entries = cast_slice_mut::<_, u64>(more);
            if node.index.is_built() {
                for &(row, subset) in rows_in_use {
                    entries[subset as usize] &= node.index.block(row as usize, block);
                }
            } else {
                for (word, subsets) in subset_of_row.chunks(64).enumerate() {
                    copy_word(columns, words, word, square, 0);
                    for (&row, &subset) in
                        columns_to_rows(kernel, square, subsets.len()).iter().zip(subsets)
                    {
                        entries[subset as usize] &= row;
                    }
                }
            }
            fold_supersets::<K, INTERSECT>(kernel, more);
            // A bit that is left is an excluded column that covers the subset. It is moved to the
            // high half, past the candidates, so that the closure differs from the subset.
            for (closures, more) in closures.iter_mut().zip(more) {
                let more = kernel.load(more);
                (kernel.load(closures) | (more | more >> 32) << 32).store(closures);
            }
        }
        // The empty subset is the node itself.
        closures[0].as_array_mut()[0] = u64::MAX;

        self.supports.clear();
        if !node.threshold.weight_planes.is_empty() {
            self.supports.resize(n_vectors / 2, Wide::default());
            let repeats = cast_slice_mut::<_, u32>(&mut self.supports);
            for (word, subsets) in subset_of_row.chunks(64).enumerate() {
                let planes = &node.threshold.weight_planes;
                let mut repeated =
                    planes.iter().skip(word).step_by(words).fold(0, |any, plane| any | plane);
                if repeated.count_ones() > 8 {
                    // With the planes as its columns, each row is its number of repeats.
                    *square = Default::default();
                    copy_word(planes, words, word, square, 0);
                    for (&row, &subset) in
                        columns_to_rows(kernel, square, subsets.len()).iter().zip(subsets)
                    {
                        repeats[subset as usize] += row as u32;
                    }
                    continue;
                }
                while repeated != 0 {
                    let row = repeated.trailing_zeros();
                    repeated &= repeated - 1;
                    for (place, plane) in planes.iter().skip(word).step_by(words).enumerate() {
                        repeats[subsets[row as usize] as usize] +=
                            ((plane >> row & 1) as u32) << place;
                    }
                }
            }
            fold_supersets::<K, ADD>(kernel, &mut self.supports);
            for (supports, sizes) in self.supports.iter_mut().zip(sizes) {
                (kernel.load(supports) + kernel.load(sizes)).store(supports);
            }
        }
    }

    /// The number of frequent intents among the subsets.
    #[inline(always)]
    pub fn count(&self, node: &PackedNode) -> u64 {
        let threshold = &node.threshold;
        let least = |n: usize| n.min(i32::MAX as usize) as i32;
        let (min_size, min_support) = (
            least(threshold.min_size),
            least(threshold.min_support.saturating_sub(threshold.base_support)),
        );
        let (closures, sizes) =
            (cast_slice::<_, u64>(&self.closures), cast_slice::<_, i32>(&self.sizes));
        let supports = if self.supports.is_empty() { sizes } else { cast_slice(&self.supports) };
        let mut count = 0u32;
        for (((subset, &closure), &size), &support) in
            (0..self.len as u32).zip(closures).zip(sizes).zip(supports)
        {
            let differing = (closure >> 32) as u32 | closure as u32 ^ subset;
            count += u32::from((differing == 0) & (size >= min_size) & (support >= min_support));
        }
        count.into()
    }

    /// The frequent intents, as subsets of the candidates, with their supports.
    #[inline(always)]
    pub fn intents(&self, node: &PackedNode) -> impl Iterator<Item = (usize, usize)> {
        let threshold = &node.threshold;
        (0..self.len)
            .zip(cast_slice::<_, u64>(&self.closures))
            .zip(cast_slice::<_, u32>(&self.sizes))
            .filter_map(|((subset, &closure), &size)| {
                let weight =
                    cast_slice::<_, u32>(&self.supports).get(subset).copied().unwrap_or(size);
                let support = threshold.base_support + weight as usize;
                let is_frequent =
                    (size as usize >= threshold.min_size) & (support >= threshold.min_support);
                (is_frequent & (closure == subset as u64)).then_some((subset, support))
            })
    }

    #[inline(always)]
    pub fn subset_of_row(&self, row: usize) -> u16 {
        self.subset_of_row[row]
    }
}

/// Fills the first `len` vectors of `buffer` with `word`, and returns them. `len` is even.
#[inline(always)]
fn fill_table<K: Kernel>(kernel: K, buffer: &mut Vec<Wide>, len: usize, word: u64) -> &mut [Wide] {
    let table = ensure_len(buffer, len);
    for place in table.as_chunks_mut::<2>().0.iter_mut().flatten() {
        kernel.splat(word).store(place);
    }
    table
}

/// Entries of 64 bits are intersected, and entries of 32 bits are added.
const INTERSECT: bool = true;
const ADD: bool = false;

/// Combines each entry of `table` with all those whose position is a superset of its own.
#[inline(always)]
fn fold_supersets<K: Kernel, const HOW: bool>(kernel: K, table: &mut [Wide]) {
    // The first pass starts with the entries within each vector.
    let mut stride = if table.len().ilog2() % 2 == 1 {
        fold_pass::<K, HOW, 2, true>(kernel, table, 1);
        2
    } else {
        fold_pass::<K, HOW, 4, true>(kernel, table, 1);
        4
    };
    while stride < table.len() {
        fold_pass::<K, HOW, 4, false>(kernel, table, stride);
        stride *= 4;
    }
}

/// Folds each `N` vectors, two or four, that lie `stride` apart.
#[inline(always)]
fn fold_pass<K: Kernel, const HOW: bool, const N: usize, const WITHIN: bool>(
    kernel: K,
    table: &mut [Wide],
    stride: usize,
) {
    for group in 0..table.len() / N {
        let first = N * group - (N - 1) * (group & (stride - 1));
        let table = &mut table[first..=first + (N - 1) * stride];
        let mut vectors = [kernel.splat(0); N];
        for at in 0..N {
            let mut x = kernel.load(&table[at * stride]);
            if WITHIN && HOW == INTERSECT {
                x = x & (x.swap_neighbours() | kernel.vector([0, !0, 0, !0]));
                x = x & (x.swap_halves() | kernel.vector([0, 0, !0, !0]));
            } else if WITHIN {
                x = x + if cfg!(target_endian = "little") { x >> 32 } else { x << 32 };
                x = x + (x.swap_neighbours() & kernel.vector([!0, 0, !0, 0]));
                x = x + (x.swap_halves() & kernel.vector([!0, !0, 0, 0]));
            }
            vectors[at] = x;
        }
        for (without, with) in [(0, 1), (2, 3), (0, 2), (1, 3)] {
            if with < N {
                let (a, b) = (vectors[without], vectors[with]);
                vectors[without] = if HOW == INTERSECT { a & b } else { a + b };
            }
        }
        for at in 0..N {
            vectors[at].store(&mut table[at * stride]);
        }
    }
}
