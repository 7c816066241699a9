//! The transpose of a packed node: for each row, the columns that have it.
//!
//! In a wide sparse node, most columns miss a small child altogether. With this index one pass over
//! the child's rows deals with a *stripe* of 256 columns.

use super::bits::{bit_table, ensure_len};
use super::transpose::{columns_to_rows, copy_word};
use crate::kernel::{Kernel, Vector, WIDE_BITS, Wide};

#[derive(Debug, Clone, Default)]
pub struct RowIndex {
    /// The rows, one after another. The bits past the last indexed column have no meaning.
    stripes: Vec<Wide>,
    /// The stripes of one row; 0 when the node has no index.
    stride: usize,
    n_rows: usize,
}

impl RowIndex {
    #[inline(always)]
    pub fn is_built(&self) -> bool {
        self.stride > 0
    }

    /// Starts an index of up to `n_columns` columns. With none, the node has no index.
    #[inline(always)]
    pub fn reset(&mut self, n_rows: usize, n_columns: usize) {
        (self.n_rows, self.stride) = (n_rows, n_columns.div_ceil(WIDE_BITS));
        ensure_len(&mut self.stripes, n_rows * self.stride);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.stripes[..])
    }

    /// Indexes `columns`, of which the first `n_indexed` are indexed already.
    #[inline(always)]
    pub fn extend<K: Kernel>(
        &mut self,
        kernel: K,
        columns: &[u64],
        words: usize,
        n_indexed: usize,
    ) {
        let (stripes, row_words): (&mut [u64], _) =
            (bytemuck::cast_slice_mut(&mut self.stripes), 4 * self.stride);
        let mut square = [Wide::default(); 16];
        for word in 0..words {
            let n_rows = (self.n_rows - 64 * word).min(64);
            for (block, columns) in columns.chunks(64 * words).enumerate().skip(n_indexed / 64) {
                copy_word(columns, words, word, &mut square, 0);
                for (row, &line) in columns_to_rows(kernel, &mut square, n_rows).iter().enumerate()
                {
                    stripes[(64 * word + row) * row_words + block] = line;
                }
            }
        }
    }

    /// The 64 columns of `block` that have `row`.
    #[inline(always)]
    pub fn block(&self, row: usize, block: usize) -> u64 {
        bytemuck::cast_slice(&self.stripes)[4 * self.stride * row + block]
    }

    /// Stripe `at` of every row.
    #[inline(always)]
    pub fn stripe<K: Kernel>(&self, kernel: K, at: usize) -> Stripe<'_, K> {
        Stripe { kernel, from_first_row: &self.stripes[at..], stride: self.stride }
    }

    /// Whether any of the first `n_columns` columns has all of `rows`, which are not empty.
    #[inline(always)]
    pub fn any_has_all<K: Kernel>(&self, kernel: K, rows: &[u32], n_columns: usize) -> bool {
        let probes =
            [rows[0], rows[rows.len() / 3], rows[2 * rows.len() / 3], rows[rows.len() - 1]];
        for at in 0..n_columns.div_ceil(WIDE_BITS) {
            // Few columns have all of four rows, so that rules out most stripes without a loop.
            let (stripe, mut all) =
                (self.stripe(kernel, at), columns_before(kernel, n_columns, at));
            for row in probes {
                all = all & stripe.of(row);
            }
            let mut fours = rows.chunks(4);
            while !all.is_zero() {
                let Some(four) = fours.next() else { return true };
                for &row in four {
                    all = all & stripe.of(row);
                }
            }
        }
        false
    }
}

#[derive(Clone, Copy)]
pub struct Stripe<'a, K> {
    kernel: K,
    from_first_row: &'a [Wide],
    stride: usize,
}

impl<K: Kernel> Stripe<'_, K> {
    /// The columns that have `row`.
    #[inline(always)]
    pub fn of(self, row: u32) -> K::Vector {
        self.kernel.load(&self.from_first_row[row as usize * self.stride])
    }

    /// The columns that have at least two of `rows`, and those that have them all.
    #[inline(always)]
    pub fn with_two_and_all(self, rows: &[u32]) -> (K::Vector, K::Vector) {
        let none = self.kernel.splat(0);
        let (mut one, mut two, mut all) = (none, none, !none);
        for &row in rows {
            let columns = self.of(row);
            (one, two, all) = (one | columns, two | one & columns, all & columns);
        }
        (two, all)
    }
}

/// The columns of one stripe that come before `column`.
#[inline(always)]
pub fn columns_before<K: Kernel>(kernel: K, column: usize, stripe: usize) -> K::Vector {
    static LOWEST: [Wide; WIDE_BITS + 1] = bit_table!(|n < WIDE_BITS + 1, bit| bit < n);
    kernel.load(&LOWEST[column.saturating_sub(WIDE_BITS * stripe).min(WIDE_BITS)])
}
