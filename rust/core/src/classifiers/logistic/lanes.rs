//! One number for each of the labels that are fitted together.
//!
//! No operation mixes lanes, and none is fused or reordered. A label's result therefore depends
//! neither on its neighbours, nor on the number of threads, nor on the CPU.

use std::ops::{Add, AddAssign, Mul, Sub};

use crate::kernel::CpuPath;

pub const LANES: usize = 16;

/// One cache line. The compiler turns the loops over it into vector instructions.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        let mut lanes = Self::ZERO;
        for lane in 0..LANES {
            lanes.0[lane] = value(lane);
        }
        lanes
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(#[inline(always)] |lane| self.0[lane].$method(other.0[lane]))
            }
        }

        impl $name<f32> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self([other; LANES]))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Calls `work` on each part with its run of `size` entries of `vector`, on any idle threads, and
/// adds up the results in a fixed order. `work` must be `#[inline(always)]` to be compiled for `cpu`.
pub fn sum_over<P: Send, const N: usize>(
    cpu: CpuPath,
    parts: &mut [P],
    (vector, size): (&mut [Lanes], usize),
    work: impl Fn(&mut P, &mut [Lanes]) -> [Lanes; N] + Sync + Copy,
) -> [Lanes; N] {
    if let [part] = parts {
        return cpu.with_cpu_features(
            #[inline(always)]
            || work(part, vector),
        );
    }
    let (first, second) = parts.split_at_mut(parts.len() / 2);
    let (front, back) = vector.split_at_mut(first.len() * size);
    let (first, second) = rayon::join(
        || sum_over(cpu, first, (front, size), work),
        || sum_over(cpu, second, (back, size), work),
    );
    std::array::from_fn(|at| first[at] + second[at])
}
