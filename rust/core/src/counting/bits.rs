//! Sets of rows as slices of words.

/// The number of rows in `set`.
#[inline(always)]
pub fn size(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline(always)]
pub fn intersection_size(a: &[u64], b: &[u64]) -> usize {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones() as usize).sum()
}

/// Whether `outer` has every row of `inner`.
#[inline(always)]
pub fn covers(outer: &[u64], inner: &[u64]) -> bool {
    outer.iter().zip(inner).all(|(outer, inner)| inner & !outer == 0)
}

/// The first `len` items of `buffer`, which grows if it is too short. It is not cleared: the items
/// hold whatever its last use left there.
#[inline(always)]
pub fn ensure_len<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        grow(buffer, len);
    }
    &mut buffer[..len]
}

#[cold]
fn grow<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    buffer.resize(len + len / 4, T::default());
}

/// Lists the positions of the set bits.
#[inline(always)]
pub fn positions_of_ones<'a>(set: &[u64], size: usize, found: &'a mut Vec<u32>) -> &'a mut [u32] {
    let found = ensure_len(found, size + 4);
    let mut len = 0;
    for (at, &word) in (0..).zip(set) {
        len = append_ones(word, 64 * at, found, len);
    }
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
            *slot = base + word.trailing_zeros();
            word &= word.wrapping_sub(1);
        }
        at += 4;
        if at >= end {
            return end;
        }
    }
}

/// The positions of the set bits, one at a time.
#[inline(always)]
pub fn ones(set: &[u64]) -> impl Iterator<Item = usize> {
    let (mut next, mut word) = (0, 0u64);
    std::iter::from_fn(move || {
        while word == 0 {
            word = *set.get(next)?;
            next += 1;
        }
        let position = 64 * (next - 1) + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(position)
    })
}

/// A constant table of `Wide`s, in which entry `$entry` has each `$bit` for which `$is_set` holds.
macro_rules! bit_table {
    (|$entry:ident < $len:expr, $bit:ident| $is_set:expr) => {{
        let mut table = [Wide::new([0; 4]); $len];
        let mut $entry = 0;
        while $entry < $len {
            let (mut words, mut $bit) = ([0; 4], 0usize);
            while $bit < 256 {
                words[$bit / 64] |= ($is_set as u64) << ($bit % 64);
                $bit += 1;
            }
            table[$entry] = Wide::new(words);
            $entry += 1;
        }
        table
    }};
}
pub(super) use bit_table;
