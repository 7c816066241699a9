//! Four words that are worked on at once.
//!
//! The compiler cannot be relied on to find these operations in plain loops.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// Four words in memory. On the portable path it is the [`Vector`] too, and uses SSE2 or NEON.
pub type Wide = wide::u64x4;

pub const WIDE_BITS: usize = 256;

/// Four words in registers. Every operator works on each word by itself.
pub trait Vector:
    Copy
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn store(self, place: &mut Wide);

    fn is_zero(self) -> bool;

    /// `[a, b, c, d]` becomes `[b, a, d, c]`.
    fn swap_neighbours(self) -> Self;

    /// `[a, b, c, d]` becomes `[c, d, a, b]`.
    fn swap_halves(self) -> Self;

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        let mut place = Wide::default();
        self.store(&mut place);
        place.to_array()
    }
}

impl Vector for Wide {
    #[inline(always)]
    fn store(self, place: &mut Wide) {
        *place = self;
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        let [a, b, ..] = (self | self.swap_halves()).to_array();
        a | b == 0
    }

    #[inline(always)]
    fn swap_neighbours(self) -> Self {
        let [a, b, c, d] = self.to_array();
        Self::new([b, a, d, c])
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        let [first, last]: [wide::u64x2; 2] = bytemuck::cast(self);
        bytemuck::cast([last, first])
    }
}
