//! Turns small bit matrices about their diagonal, by swapping ever smaller blocks across it.

use crate::kernel::{Kernel, Vector, Wide};

/// Cuts 8, 16, 32 or 64 lines of 256 bits into squares that lie side by side, and transposes each.
#[inline(always)]
pub fn transpose_squares<K: Kernel>(kernel: K, lines: &mut [Wide]) {
    match lines.len() {
        64 => swap_among::<K, 8>(kernel, &mut lines[..64], 8, 8),
        32 => swap_among::<K, 4>(kernel, &mut lines[..32], 8, 8),
        16 => swap_among::<K, 2>(kernel, &mut lines[..16], 8, 8),
        _ => {}
    }
    for eight in lines.as_chunks_mut::<8>().0 {
        swap_among::<K, 8>(kernel, eight, 1, 1);
    }
}

/// Turns 64 columns of `n_rows` bits, at most 64, into rows of 64 bits, which it returns.
#[inline(always)]
pub fn columns_to_rows<K: Kernel>(kernel: K, square: &mut [Wide; 16], n_rows: usize) -> &[u64] {
    if n_rows > 32 {
        swap_among::<K, 4>(kernel, square, 4, 16);
        for sixteen_lines in square.as_chunks_mut::<4>().0 {
            transpose_sixteen(kernel, sixteen_lines);
        }
    } else {
        // The rows that do not exist need no swapping.
        for at in 0..8 {
            (kernel.load(&square[at]) | kernel.load(&square[at + 8]) << 32).store(&mut square[at]);
        }
        swap_among::<K, 2>(kernel, &mut square[..8], 4, 16);
        let sixteen_lines = square.as_chunks_mut::<4>().0;
        transpose_sixteen(kernel, &mut sixteen_lines[0]);
        if n_rows > 16 {
            transpose_sixteen(kernel, &mut sixteen_lines[1]);
        }
    }
    &bytemuck::cast_slice(square)[..n_rows]
}

/// Transposes the four squares that lie side by side in 16 lines of one word.
#[inline(always)]
fn transpose_sixteen<K: Kernel>(kernel: K, lines: &mut [Wide; 4]) {
    swap_among::<K, 4>(kernel, lines, 1, 4);
    let (two, one) = (low_blocks(2), low_blocks(1));
    for four in lines {
        let mut x = kernel.load(four);
        let differing = (x >> 2 ^ x.swap_halves()) & kernel.vector([two, two, 0, 0]);
        x = x ^ differing << 2 ^ differing.swap_halves();
        let differing = (x >> 1 ^ x.swap_neighbours()) & kernel.vector([one, 0, one, 0]);
        (x ^ differing << 1 ^ differing.swap_neighbours()).store(four);
    }
}

/// Does all the swaps among each `N` entries of `lines` that lie `stride` apart, in registers. The
/// smallest blocks that it swaps have the side `side`.
#[inline(always)]
fn swap_among<K: Kernel, const N: usize>(kernel: K, lines: &mut [Wide], stride: usize, side: u32) {
    for first in 0..stride {
        let mut group = [kernel.splat(0); N];
        for at in 0..N {
            group[at] = kernel.load(&lines[first + at * stride]);
        }
        swap_blocks::<K, N, 4>(kernel, &mut group, 4 * side);
        swap_blocks::<K, N, 2>(kernel, &mut group, 2 * side);
        swap_blocks::<K, N, 1>(kernel, &mut group, side);
        for at in 0..N {
            group[at].store(&mut lines[first + at * stride]);
        }
    }
}

#[inline(always)]
fn swap_blocks<K: Kernel, const N: usize, const APART: usize>(
    kernel: K,
    group: &mut [K::Vector; N],
    side: u32,
) {
    for upper in 0..N.saturating_sub(APART) {
        if upper & APART == 0 {
            let differing =
                (group[upper] >> side ^ group[upper + APART]) & kernel.splat(low_blocks(side));
            group[upper] = group[upper] ^ differing << side;
            group[upper + APART] = group[upper + APART] ^ differing;
        }
    }
}

/// Every other block of `side` bits, starting with the lowest.
#[inline(always)]
fn low_blocks(side: u32) -> u64 {
    u64::MAX / ((1 << side) + 1)
}

/// Copies one word of each of `columns`, at most 64, to the lines of `square` from `first` on.
#[inline(always)]
pub fn copy_word(
    columns: &[u64],
    words: usize,
    word: usize,
    square: &mut [Wide; 16],
    first: usize,
) {
    let lines = &mut bytemuck::cast_slice_mut(square)[first..];
    if words == 1 {
        return lines[..columns.len()].copy_from_slice(columns);
    }
    let mut at = word;
    for line in lines {
        let Some(&bits) = columns.get(at) else { break };
        *line = bits;
        at += words;
    }
}
