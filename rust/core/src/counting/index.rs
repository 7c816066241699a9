//! The transpose of a packed node: for each row, the columns that have it.
//!
//! In a large sparse node, most columns miss a small child altogether. With this index one pass
//! over the child's rows finds, 64 columns at a time, the few that need a closer look.

use super::bits::ensure_len;

#[derive(Debug, Clone, Default)]
pub struct RowIndex {
    /// For each block of 64 columns, one word per row.
    blocks: Vec<u64>,
    /// The words of one block; 0 when the node has no index.
    stride: usize,
}

impl RowIndex {
    #[inline(always)]
    pub fn is_built(&self) -> bool {
        self.stride > 0
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.stride = 0;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..])
    }

    /// Indexes `columns`, of which the first `n_indexed` are indexed already.
    #[inline(always)]
    pub fn build(&mut self, columns: &[u64], words: usize, n_indexed: usize) {
        self.stride = 64 * words;
        let blocks = ensure_len(&mut self.blocks, columns.len().next_multiple_of(self.stride));
        let pairs = blocks.chunks_exact_mut(self.stride).zip(columns.chunks(self.stride));
        for (block, columns) in pairs.skip(n_indexed / 64) {
            for (word, square) in block.as_chunks_mut::<64>().0.iter_mut().enumerate() {
                square.fill(0);
                for (line, column) in square.iter_mut().zip(columns.chunks_exact(words)) {
                    *line = column[word];
                }
                transpose(square);
            }
        }
    }

    /// The first `n_columns` columns, cut down to `rows`. The result is padded to a multiple of 64
    /// columns, and the padding has no meaning.
    #[inline(always)]
    pub fn columns_over<'a>(
        &self,
        rows: &[u32],
        n_columns: usize,
        columns: &'a mut Vec<u64>,
    ) -> &'a [u64] {
        let words = rows.len().div_ceil(64);
        let columns = ensure_len(columns, n_columns.next_multiple_of(64) * words);
        for (block, columns) in
            self.blocks.chunks_exact(self.stride).zip(columns.chunks_exact_mut(64 * words))
        {
            for (word, rows) in rows.chunks(64).enumerate() {
                let mut square = [0; 64];
                for (line, &row) in square.iter_mut().zip(rows) {
                    *line = block[row as usize];
                }
                transpose(&mut square);
                for (line, column) in square.iter().zip(columns.chunks_exact_mut(words)) {
                    column[word] = *line;
                }
            }
        }
        columns
    }

    /// Whether any of the first `n_columns` columns has all of `rows`. No later one may be indexed.
    #[inline(always)]
    pub fn any_has_all(&self, rows: &[u32], n_columns: usize) -> bool {
        let mut blocks = self.blocks.chunks_exact(self.stride).take(n_columns.div_ceil(64));
        // Few columns have all of three rows, so that test rules out most blocks without a loop.
        let probes = [0, rows.len() / 2, rows.len() - 1].map(|at| rows[at] as usize);
        blocks.any(|block| {
            let likely = block[probes[0]] & block[probes[1]] & block[probes[2]];
            likely != 0
                && rows
                    .iter()
                    .try_fold(likely, |all, &row| {
                        Some(all & block[row as usize]).filter(|&all| all != 0)
                    })
                    .is_some()
        })
    }

    /// Lists the columns of `range`, counted from its start, that have two or more of `rows`.
    #[inline(always)]
    pub fn columns_with_two_of<'a>(
        &self,
        rows: &[u32],
        range: std::ops::Range<usize>,
        found: &'a mut Vec<u32>,
    ) -> &'a [u32] {
        let found = ensure_len(found, range.len() + 4);
        let mut len = 0;
        for at in range.start / 64..range.end.div_ceil(64) {
            let block = &self.blocks[at * self.stride..][..self.stride];
            let (mut once, mut twice) = (0, 0u64);
            for &row in rows {
                twice |= once & block[row as usize];
                once |= block[row as usize];
            }
            twice &= u64::MAX << range.start.saturating_sub(64 * at);
            twice &= u64::MAX >> (64 * (at + 1)).saturating_sub(range.end);
            len = append_ones(twice, (64 * at).wrapping_sub(range.start) as u32, found, len);
        }
        &found[..len]
    }
}

/// Lists the positions of the set bits.
#[inline(always)]
pub fn positions_of_ones<'a>(set: &[u64], size: usize, found: &'a mut Vec<u32>) -> &'a mut [u32] {
    let found = ensure_len(found, size + 4);
    let len = (0..).zip(set).fold(0, |len, (at, &word)| append_ones(word, 64 * at, found, len));
    &mut found[..len]
}

/// Writes `base` plus the position of each set bit to `found[len..]`, and returns the new length.
///
/// It writes four at a time, and so up to four meaningless values past that length, because the CPU
/// would mispredict the end of a loop that stops at the last bit.
#[inline(always)]
fn append_ones(mut word: u64, base: u32, found: &mut [u32], len: usize) -> usize {
    let (mut at, end) = (len, len + word.count_ones() as usize);
    loop {
        for slot in &mut found[at..at + 4] {
            *slot = base.wrapping_add(word.trailing_zeros());
            word &= word.wrapping_sub(1);
        }
        at += 4;
        if at >= end {
            return end;
        }
    }
}

/// Transposes a 64 × 64 bit matrix by swapping ever smaller blocks across the diagonal.
#[inline(always)]
fn transpose(square: &mut [u64; 64]) {
    #[inline(always)]
    fn swap<const SIDE: usize>(square: &mut [u64; 64]) {
        let low = u64::MAX / ((1 << SIDE) + 1);
        for pair in square.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = pair.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & low;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
    swap::<32>(square);
    swap::<16>(square);
    swap::<8>(square);
    swap::<4>(square);
    swap::<2>(square);
    swap::<1>(square);
}
