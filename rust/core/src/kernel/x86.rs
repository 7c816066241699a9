//! The kernels for x86-64 CPUs with AVX2. This is the only `unsafe` code in the project.

use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::sync::LazyLock;

use super::portable::ShiftPlan;
use super::{Kernel, Lane};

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
    fn keep_covered_exactly<T: Lane>(
        self,
        sets: &mut [T],
        expected: &mut [T],
        len: usize,
        columns: &[T],
        n_columns: usize,
    ) -> usize {
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { keep_covered_exactly(sets, expected, len, columns, n_columns) }
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn load<T: Lane>(lanes: &[T]) -> __m256i {
    let lanes = &lanes[..32 / size_of::<T>()];
    // SAFETY: `lanes` is 32 bytes of plain integers, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(lanes.as_ptr().cast()) }
}

#[target_feature(enable = "avx2")]
#[inline]
fn splat<T: Lane>(lane: T) -> __m256i {
    match size_of::<T>() {
        2 => _mm256_set1_epi16(lane.into() as i16),
        4 => _mm256_set1_epi32(lane.into() as i32),
        _ => _mm256_set1_epi64x(lane.into() as i64),
    }
}

/// All ones in the lanes that are equal.
#[target_feature(enable = "avx2")]
#[inline]
fn equal<T>(a: __m256i, b: __m256i) -> __m256i {
    match size_of::<T>() {
        2 => _mm256_cmpeq_epi16(a, b),
        4 => _mm256_cmpeq_epi32(a, b),
        _ => _mm256_cmpeq_epi64(a, b),
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn add<T>(a: __m256i, b: __m256i) -> __m256i {
    match size_of::<T>() {
        2 => _mm256_add_epi16(a, b),
        4 => _mm256_add_epi32(a, b),
        _ => _mm256_add_epi64(a, b),
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
#[inline]
fn keep_covered_exactly<T: Lane>(
    sets: &mut [T],
    expected: &mut [T],
    len: usize,
    columns: &[T],
    n_columns: usize,
) -> usize {
    let width = 32 / size_of::<T>();
    let zero = _mm256_setzero_si256();
    let mut kept = 0;
    // A few sets would leave most lanes empty, so then the lanes hold the columns.
    if len <= width {
        let (whole, part) = (n_columns / width, n_columns % width);
        let (last, in_last) = (load(&columns[whole * width..]), (1 << (part * size_of::<T>())) - 1);
        for at in 0..len {
            let (set, wanted) = (sets[at], expected[at]);
            let covering = |columns| {
                _mm256_movemask_epi8(equal::<T>(_mm256_andnot_si256(columns, splat(set)), zero))
            };
            let mut bytes = (covering(last) as u32 & in_last).count_ones();
            for columns in columns[..whole * width].chunks_exact(width) {
                bytes += covering(load(columns)).count_ones();
            }
            (sets[kept], expected[kept]) = (set, wanted);
            kept += usize::from(u64::from(bytes) == wanted.into() * size_of::<T>() as u64);
        }
        return kept;
    }
    let mut start = 0;
    while start < len {
        let block = [load(&sets[start..]), load(&sets[start + width..])];
        let mut remaining = [load(&expected[start..]), load(&expected[start + width..])];
        for &column in &columns[..n_columns] {
            let column = splat(column);
            for half in 0..2 {
                let covered = equal::<T>(_mm256_andnot_si256(column, block[half]), zero);
                remaining[half] = add::<T>(remaining[half], covered);
            }
        }
        let matches = u64::from(_mm256_movemask_epi8(equal::<T>(remaining[0], zero)) as u32)
            | u64::from(_mm256_movemask_epi8(equal::<T>(remaining[1], zero)) as u32) << 32;
        for lane in 0..(2 * width).min(len - start) {
            (sets[kept], expected[kept]) = (sets[start + lane], expected[start + lane]);
            kept += (matches >> (lane * size_of::<T>())) as usize & 1;
        }
        start += 2 * width;
    }
    kept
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
