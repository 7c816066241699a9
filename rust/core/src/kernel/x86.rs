//! The kernels for x86-64 CPUs with AVX2. This is the only `unsafe` code in the project.

use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};
use std::sync::LazyLock;

use super::portable::ShiftPlan;
use super::{Kernel, Vector, Wide};

/// Made only by [`Self::detect`], so a value proves that the CPU has AVX2, BMI1, BMI2 and popcnt.
#[derive(Debug, Clone, Copy)]
pub struct Avx2<P>(PhantomData<P>);

impl<P> Avx2<P> {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(PhantomData))
    }
}

pub fn has_fast_pext() -> bool {
    // Under a hypervisor `cpuid` traps, which costs more than a small count.
    static FAST: LazyLock<bool> = LazyLock::new(|| {
        let vendor = cpuid(0);
        let name = [vendor.ebx, vendor.edx, vendor.ecx].map(u32::to_le_bytes).concat();
        pext_is_fast(&name, cpuid(1).eax)
    });
    *FAST
}

// `__cpuid` is an unsafe function before Rust 1.94, and a safe one since.
#[allow(unused_unsafe)]
fn cpuid(leaf: u32) -> CpuidResult {
    // SAFETY: every x86-64 CPU has the `cpuid` instruction.
    unsafe { __cpuid(leaf) }
}

/// AMD before Zen 3 (family 0x19), and Hygon's copy of Zen, run `pext` in microcode.
fn pext_is_fast(vendor: &[u8], signature: u32) -> bool {
    let family = ((signature >> 8) & 0xf) + ((signature >> 20) & 0xff);
    !matches!(vendor, b"AuthenticAMD" | b"HygonGenuine") || family >= 0x19
}

/// How an [`Avx2`] kernel packs bits.
pub trait Packing: Copy + Default + Send + Sync {
    fn new(mask: u64) -> Self;
    fn apply(&self, word: u64, cpu: Avx2<Self>) -> u64;
}

pub type Shifts = ShiftPlan;

impl Packing for Shifts {
    #[inline(always)]
    fn new(mask: u64) -> Self {
        ShiftPlan::new(mask)
    }

    #[inline(always)]
    fn apply(&self, word: u64, _: Avx2<Self>) -> u64 {
        ShiftPlan::apply(self, word)
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Pext(u64);

impl Packing for Pext {
    #[inline(always)]
    fn new(mask: u64) -> Self {
        Self(mask)
    }

    #[inline(always)]
    fn apply(&self, word: u64, _: Avx2<Self>) -> u64 {
        // SAFETY: the `Avx2` value proves that the CPU has BMI2.
        unsafe { _pext_u64(word, self.0) }
    }
}

impl<P: Packing> Kernel for Avx2<P> {
    type Packer = P;
    type Vector = Avx2Vector;

    #[inline(always)]
    fn with_cpu_features<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn call_with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { call_with_features(work) }
    }

    #[inline(always)]
    fn packer(self, mask: u64) -> P {
        P::new(mask)
    }

    #[inline(always)]
    fn pack(self, word: u64, packer: &P) -> u64 {
        packer.apply(word, self)
    }

    #[inline(always)]
    fn load(self, words: &Wide) -> Avx2Vector {
        Avx2Vector(*bytemuck::cast_ref(words))
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Avx2Vector {
        // SAFETY: `self` proves that the CPU has AVX2.
        Avx2Vector(unsafe { _mm256_set1_epi64x(word as i64) })
    }
}

/// Made only by an [`Avx2`] kernel, so a value proves that the CPU has AVX2.
#[derive(Clone, Copy)]
pub struct Avx2Vector(__m256i);

/// Implements an operator by AVX2 instructions on `$a`, the vector's register, and `$b`.
macro_rules! operator {
    ($name:ident, $method:ident, |$a:ident, $b:ident: $other:ty| $instructions:expr) => {
        impl $name<$other> for Avx2Vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $other) -> Self {
                let $a = self.0;
                // SAFETY: `self` proves that the CPU has AVX2.
                Self(unsafe { $instructions })
            }
        }
    };
}
operator!(Add, add, |a, b: Avx2Vector| _mm256_add_epi64(a, b.0));
operator!(BitAnd, bitand, |a, b: Avx2Vector| _mm256_and_si256(a, b.0));
operator!(BitOr, bitor, |a, b: Avx2Vector| _mm256_or_si256(a, b.0));
operator!(BitXor, bitxor, |a, b: Avx2Vector| _mm256_xor_si256(a, b.0));
operator!(Shl, shl, |a, n: u32| _mm256_sll_epi64(a, _mm_cvtsi32_si128(n as i32)));
operator!(Shr, shr, |a, n: u32| _mm256_srl_epi64(a, _mm_cvtsi32_si128(n as i32)));

impl Not for Avx2Vector {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self(bytemuck::cast([u64::MAX; 4]))
    }
}

impl Vector for Avx2Vector {
    #[inline(always)]
    fn store(self, place: &mut Wide) {
        *bytemuck::cast_mut(place) = self.0;
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_testz_si256(self.0, self.0) == 1 }
    }

    #[inline(always)]
    fn swap_neighbours(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_shuffle_epi32::<0x4e>(self.0) })
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_permute4x64_epi64::<0x4e>(self.0) })
    }
}

#[cfg(test)]
mod tests {
    use super::pext_is_fast;

    #[test]
    fn pext_is_avoided_where_it_is_microcoded() {
        let (zen2, zen3, dhyana, haswell) = (0x0083_0f10, 0x00a0_0f11, 0x0090_0f01, 0x0003_06c3);
        assert!(!pext_is_fast(b"AuthenticAMD", zen2));
        assert!(!pext_is_fast(b"HygonGenuine", dhyana));
        assert!(pext_is_fast(b"AuthenticAMD", zen3));
        assert!(pext_is_fast(b"GenuineIntel", haswell));
    }
}
