//! Word operations, with one implementation per kind of CPU.
//!
//! Generic code takes a [`Kernel`]; [`CpuPath::run`] picks the kernel once, outside every hot loop.

mod portable;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use std::ops::{BitAnd, Not};
use std::str::FromStr;

use crate::{Error, Result};

/// The most lanes that any kernel reads at once. Buffers have this many extra lanes at their end,
/// so that a vector load never reads past them.
pub const PADDING_LANES: usize = 32;

/// An unsigned integer that holds one small set of rows.
pub trait Lane:
    Copy + Default + Eq + BitAnd<Output = Self> + Not<Output = Self> + Into<u64> + 'static
{
    /// The low bits of `word`.
    fn from_low_bits(word: u64) -> Self;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn from_low_bits(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}
lanes!(u16, u32, u64);

/// The operations whose best form depends on the CPU. Holding a kernel proves that it can run.
pub trait Kernel: Copy + Send + Sync {
    /// A mask, prepared for [`Self::pack`].
    type Packer: Copy + Default;

    /// Calls `work` compiled for this CPU. That reaches only the code that is inlined into it, so
    /// `work` and all that it calls in a hot loop must be `#[inline(always)]`.
    fn with_cpu_features<R>(self, work: impl FnOnce() -> R) -> R;

    /// Prepares `mask` once, so that many words can be packed with it.
    fn packer(self, mask: u64) -> Self::Packer;

    /// The bits of `word` under the mask, moved together to the low end.
    fn pack(self, word: u64, packer: &Self::Packer) -> u64;

    /// Compares, for each of the first `len` sets, how many of the first `n_columns` columns
    /// contain it with its `expected` number. Moves the sets that match, and their numbers, to the
    /// front, and returns how many they are. Each slice has [`PADDING_LANES`] more lanes of any value.
    fn keep_covered_exactly<T: Lane>(
        self,
        sets: &mut [T],
        expected: &mut [T],
        len: usize,
        columns: &[T],
        n_columns: usize,
    ) -> usize;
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
                check_covers::<K, u16>(kernel, &mut random);
                check_covers::<K, u32>(kernel, &mut random);
                check_covers::<K, u64>(kernel, &mut random);
            }
        }
    }

    fn check_covers<K: Kernel, T: Lane>(kernel: K, random: &mut Random) {
        let (len, n_columns) = (random.below(70), random.below(70));
        let mut lanes = |n: usize, make: fn(&mut Random) -> u64| -> Vec<T> {
            (0..n + PADDING_LANES).map(|_| T::from_low_bits(make(random))).collect()
        };
        let columns = lanes(n_columns, Random::bits);
        let mut sets = lanes(len, |random| (0..4).fold(u64::MAX, |set, _| set & random.bits()));
        let mut expected = lanes(len, |random| random.below(4) as u64);
        let covers = |set: T| columns[..n_columns].iter().filter(|&&c| set & c == set).count();
        let pairs = |sets: &[T], expected: &[T], len| -> Vec<(u64, u64)> {
            (0..len).map(|at| (sets[at].into(), expected[at].into())).collect()
        };
        let mut naive = pairs(&sets, &expected, len);
        naive.retain(|&(set, wanted)| covers(T::from_low_bits(set)) as u64 == wanted);
        let kept = kernel.keep_covered_exactly(&mut sets, &mut expected, len, &columns, n_columns);
        assert_eq!(pairs(&sets, &expected, kept), naive);
    }

    #[test]
    fn every_kernel_matches_its_naive_twin() {
        CpuPath::available().into_iter().for_each(|path| path.run(AgainstNaive));
    }
}
