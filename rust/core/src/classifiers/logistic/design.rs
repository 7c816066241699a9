//! The feature matrix, and its products with a vector of lanes.

use super::lanes::Lanes;

/// The dense products keep this many sums in registers.
pub const PANEL: usize = 4;
/// The transposed dense product reads this many rows at a time, which stay in the cache.
const TILE: usize = 64;

/// Compressed sparse rows, or columns.
#[derive(Debug, Clone, Copy)]
pub struct Sparse<'a> {
    pub offsets: &'a [usize],
    pub indices: &'a [u32],
    pub values: &'a [f32],
}

impl Sparse<'_> {
    #[inline(always)]
    fn line_times(&self, line: usize, vector: &[Lanes]) -> Lanes {
        let entries = self.offsets[line]..self.offsets[line + 1];
        let (indices, last_index) = self.indices[entries.clone()].as_chunks::<2>();
        let (values, last_value) = self.values[entries].as_chunks::<2>();
        // Two sums, so that an addition need not wait for the one before it.
        let (mut even, mut odd) = (Lanes::ZERO, Lanes::ZERO);
        for (index, value) in indices.iter().zip(values) {
            even += vector[index[0] as usize] * value[0];
            odd += vector[index[1] as usize] * value[1];
        }
        if let ([index], [value]) = (last_index, last_value) {
            even += vector[*index as usize] * *value;
        }
        even + odd
    }
}

/// A matrix whose first columns are dense and whose other columns are sparse.
#[derive(Debug, Clone, Copy)]
pub struct Design<'a> {
    /// Row after row.
    pub dense: &'a [f32],
    /// The number of dense columns, which is a multiple of [`PANEL`].
    pub n_dense: usize,
    pub sparse_rows: Sparse<'a>,
    /// The same entries as `sparse_rows`.
    pub sparse_columns: Sparse<'a>,
}

impl Design<'_> {
    pub fn n_rows(&self) -> usize {
        self.sparse_rows.offsets.len() - 1
    }

    pub fn n_columns(&self) -> usize {
        self.n_dense + self.sparse_columns.offsets.len() - 1
    }

    #[inline(always)]
    fn dense_row(&self, row: usize) -> &[f32] {
        &self.dense[row * self.n_dense..][..self.n_dense]
    }

    /// Fills `out` with the products of `vector` and the rows from `first` on.
    #[inline(always)]
    pub fn rows_times(&self, first: usize, vector: &[Lanes], out: &mut [Lanes]) {
        let (for_dense, for_sparse) = vector.split_at(self.n_dense);
        let last = self.n_rows() - 1;
        for (first, out) in (first..).step_by(PANEL).zip(out.chunks_mut(PANEL)) {
            let row = |at: usize| self.dense_row((first + at).min(last));
            let (a, b, c, d) = (row(0), row(1), row(2), row(3));
            let mut sums = [Lanes::ZERO; PANEL];
            for (at, &factor) in for_dense.iter().enumerate() {
                add_multiples(&mut sums, factor, [a[at], b[at], c[at], d[at]]);
            }
            for (at, out) in out.iter_mut().enumerate() {
                *out = sums[at] + self.sparse_rows.line_times(first + at, for_sparse);
            }
        }
    }

    /// Fills `out` with the products of `vector` and the columns from `first` on, which is a
    /// multiple of [`PANEL`].
    #[inline(always)]
    pub fn columns_times(&self, first: usize, vector: &[Lanes], out: &mut [Lanes]) {
        let (dense, sparse) = out.split_at_mut(self.n_dense.saturating_sub(first).min(out.len()));
        for (column, out) in (first.saturating_sub(self.n_dense)..).zip(sparse) {
            *out = self.sparse_columns.line_times(column, vector);
        }
        if dense.is_empty() {
            return;
        }
        dense.fill(Lanes::ZERO);
        for (rows, factors) in self.dense.chunks(TILE * self.n_dense).zip(vector.chunks(TILE)) {
            let (rows, _) = rows.as_chunks::<PANEL>();
            for (panel, out) in (first / PANEL..).zip(dense.as_chunks_mut::<PANEL>().0) {
                let mut sums = [Lanes::ZERO; PANEL];
                for (row, &factor) in factors.iter().enumerate() {
                    add_multiples(&mut sums, factor, rows[row * (self.n_dense / PANEL) + panel]);
                }
                for at in 0..PANEL {
                    out[at] += sums[at];
                }
            }
        }
    }
}

#[inline(always)]
fn add_multiples(sums: &mut [Lanes; PANEL], factor: Lanes, values: [f32; PANEL]) {
    sums[0] += factor * values[0];
    sums[1] += factor * values[1];
    sums[2] += factor * values[2];
    sums[3] += factor * values[3];
}
