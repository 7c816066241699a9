//! The kernel for any CPU.

use super::{Kernel, Wide};

#[derive(Debug, Clone, Copy)]
pub struct Portable;

/// Packs without `pext`. Each kept bit must move down by the number of gaps below it; round `r`
/// moves, by `2^r` places, the bits for which that number has bit `r` set.
#[derive(Debug, Clone, Copy, Default)]
pub struct ShiftPlan {
    mask: u64,
    moving: [u64; 6],
}

impl ShiftPlan {
    #[inline(always)]
    pub fn new(mask: u64) -> Self {
        let mut plan = Self { mask, moving: [0; 6] };
        let (mut kept, mut gaps) = (mask, !mask << 1);
        for (round, moving) in plan.moving.iter_mut().enumerate() {
            let odd_gaps_below = (0..6).fold(gaps, |parity, step| parity ^ (parity << (1 << step)));
            *moving = kept & odd_gaps_below;
            kept = (kept ^ *moving) | (*moving >> (1 << round));
            gaps &= !odd_gaps_below;
        }
        plan
    }

    #[inline(always)]
    pub fn apply(&self, word: u64) -> u64 {
        let mut word = word & self.mask;
        for (round, moving) in self.moving.iter().enumerate() {
            let moved = word & moving;
            word = (word ^ moved) | (moved >> (1 << round));
        }
        word
    }
}

impl Kernel for Portable {
    type Packer = ShiftPlan;
    type Vector = Wide;

    #[inline(never)]
    fn with_cpu_features<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn packer(self, mask: u64) -> ShiftPlan {
        ShiftPlan::new(mask)
    }

    #[inline(always)]
    fn pack(self, word: u64, packer: &ShiftPlan) -> u64 {
        packer.apply(word)
    }

    #[inline(always)]
    fn load(self, words: &Wide) -> Wide {
        *words
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Wide {
        Wide::splat(word)
    }
}
