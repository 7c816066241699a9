//! Word operations, with one implementation per kind of CPU.
//!
//! Generic code takes a [`Kernel`]; [`CpuPath::run`] picks the kernel once, outside every hot loop.

mod portable;
mod vector;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use std::str::FromStr;

pub use vector::{Vector, WIDE_BITS, Wide};

use crate::{Error, Result};

/// The operations whose best form depends on the CPU. Holding a kernel proves that it can run.
pub trait Kernel: Copy + Send + Sync {
    /// A mask, prepared for [`Self::pack`].
    type Packer: Copy + Default;
    type Vector: Vector;

    /// Calls `work` compiled for this CPU. That reaches only the code that is inlined into it, so
    /// `work` and all that it calls in a hot loop must be `#[inline(always)]`.
    fn with_cpu_features<R>(self, work: impl FnOnce() -> R) -> R;

    /// Prepares `mask` once, so that many words can be packed with it.
    fn packer(self, mask: u64) -> Self::Packer;

    /// The bits of `word` under the mask, moved together to the low end.
    fn pack(self, word: u64, packer: &Self::Packer) -> u64;

    fn load(self, words: &Wide) -> Self::Vector;

    #[inline(always)]
    fn vector(self, words: [u64; 4]) -> Self::Vector {
        self.load(&Wide::new(words))
    }

    /// Four copies of `word`.
    fn splat(self, word: u64) -> Self::Vector;
}

/// Work that is generic over the kernel.
pub trait Job {
    type Output;
    fn run<K: Kernel>(self, kernel: K) -> Self::Output;
}

/// The code paths that a search can take, one for each kernel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CpuPath {
    /// Plain Rust, for any CPU.
    Portable,
    /// AVX2 and popcnt, for CPUs whose `pext` is slow.
    Avx2,
    /// AVX2, popcnt and BMI2's `pext`.
    Avx2Bmi2,
}

impl CpuPath {
    /// The paths that suit this CPU, slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        if x86::Avx2::<x86::Shifts>::detect().is_some() {
            let mut paths = vec![Self::Portable, Self::Avx2];
            paths.extend(x86::has_fast_pext().then_some(Self::Avx2Bmi2));
            return paths;
        }
        vec![Self::Portable]
    }

    /// The path that the environment variable `LABELLATTICE_CPU` names, or else the fastest.
    pub fn chosen() -> Result<Self> {
        match std::env::var_os("LABELLATTICE_CPU") {
            Some(name) if !name.is_empty() => name.to_string_lossy().parse(),
            _ => Ok(Self::fastest()),
        }
    }

    /// Outside tests, use [`Self::chosen`], which honours the environment variable.
    pub(crate) fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx2Bmi2 => "avx2+bmi2",
        }
    }

    /// Runs `job` on this path, or on the portable one if the CPU lacks this.
    pub fn run<J: Job>(self, job: J) -> J::Output {
        #[cfg(target_arch = "x86_64")]
        match (self, x86::Avx2::<x86::Shifts>::detect(), x86::Avx2::<x86::Pext>::detect()) {
            (Self::Avx2, Some(kernel), _) => return job.run(kernel),
            (Self::Avx2Bmi2, _, Some(kernel)) => return job.run(kernel),
            _ => {}
        }
        job.run(portable::Portable)
    }

    /// Calls `work`, which needs no kernel, compiled for this path. That happens only if it is
    /// marked `#[inline(always)]`.
    pub fn with_cpu_features<R>(self, work: impl FnOnce() -> R) -> R {
        self.run(PlainWork(work))
    }
}

struct PlainWork<F>(F);

impl<F: FnOnce() -> R, R> Job for PlainWork<F> {
    type Output = R;

    fn run<K: Kernel>(self, kernel: K) -> R {
        kernel.with_cpu_features(self.0)
    }
}

impl FromStr for CpuPath {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let paths = Self::available();
        paths.iter().copied().find(|path| path.name() == name).ok_or_else(|| {
            let names: Vec<_> = paths.iter().map(|path| path.name()).collect();
            Error::Input(format!(
                "LABELLATTICE_CPU is \"{name}\". Unset it, or choose one that suits this CPU: {}.",
                names.join(", ")
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    struct AgainstNaive;

    impl Job for AgainstNaive {
        type Output = ();

        fn run<K: Kernel>(self, kernel: K) {
            let mut random = Random::new(0);
            for _ in 0..500 {
                let [word, a, b] = [(); 3].map(|()| random.bits());
                for mask in [0, u64::MAX, a, a & b, a | b] {
                    let kept = (0..64).rev().filter(|bit| mask >> bit & 1 == 1);
                    let naive = kept.fold(0, |packed, bit| packed << 1 | word >> bit & 1);
                    assert_eq!(kernel.pack(word, &kernel.packer(mask)), naive);
                }
                let words = [word, a, b, !a];
                let (x, y) = (kernel.vector(words), kernel.splat(b));
                assert_eq!(
                    ((x + y) ^ !x & y | x << 3 & y >> 9).words(),
                    words.map(|x| x.wrapping_add(b) ^ !x & b | x << 3 & b >> 9)
                );
                assert_eq!(x.swap_neighbours().words(), [a, word, !a, b]);
                assert_eq!(x.swap_halves().words(), [b, !a, word, a]);
                let mut one_bit = [0; 4];
                assert!(kernel.vector(one_bit).is_zero());
                one_bit[random.below(4)] = 1 << random.below(64);
                assert!(!kernel.vector(one_bit).is_zero());
            }
        }
    }

    #[test]
    fn every_kernel_matches_its_naive_twin() {
        CpuPath::available().into_iter().for_each(|path| path.run(AgainstNaive));
    }
}
