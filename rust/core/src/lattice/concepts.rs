//! All concepts in a fixed order, within a limit.

use std::cmp::Reverse;
use std::sync::Mutex;

use rayon::prelude::*;

use super::walk::prefix_key;
use crate::control::with_threads;
use crate::counting::{Batch, Problem};
use crate::kernel::CpuPath;
use crate::{Context, Control, Error, Result};

/// The most labels that all intents may hold together: 1 GiB of them.
const MAX_ENTRIES: usize = 1 << 28;

/// Concepts as their intents and supports.
#[derive(Debug)]
pub struct Concepts {
    pub intents: Context,
    pub supports: Vec<u32>,
}

/// The key by which concepts are sorted. A concept comes after all above it, so the concepts that
/// reach any given support are a prefix of the order.
pub fn sort_key(intent: &[u32], support: u32) -> (Reverse<u32>, &[u32]) {
    (Reverse(support), intent)
}

impl Concepts {
    /// Those with at least `min_support` rows, by [`sort_key`].
    pub fn sorted(
        context: &Context,
        min_support: usize,
        threads: usize,
        path: CpuPath,
        control: &Control,
    ) -> Result<Self> {
        let found = Mutex::new((Vec::new(), 0));
        Problem::new(context, min_support, path, control)?.list(
            threads,
            path,
            control,
            &|batch: Batch| {
                let (batches, entries) = &mut *found.lock().expect("no holder panics");
                *entries += batch.labels.len();
                batches.push(batch);
                *entries <= MAX_ENTRIES
            },
        )?;
        let (batches, entries) = found.into_inner().expect("no holder panics");
        if entries > MAX_ENTRIES {
            return Err(Error::TooLarge(format!(
                "The intents of the lattice hold more than {MAX_ENTRIES} labels in all, which is \
                 the limit. Raise min_support, or stream the concepts with iter_concepts."
            )));
        }
        // Most comparisons end at the key, and do not have to fetch the intents.
        let key = |intent: &[u32], support: u32| {
            u128::from(!support) << 96 | prefix_key(intent.iter(), context.n_labels()) >> 32
        };
        let all = batches.iter().flat_map(Batch::iter);
        let mut all: Vec<_> = all.map(|(intent, support)| (key(intent, support), intent)).collect();
        with_threads(threads, || {
            all.par_sort_unstable();
            control.check()
        })?;
        let intents = all.iter().map(|&(_, intent)| intent);
        let intents = Context::from_scattered_rows(intents, context.n_labels());
        Ok(Self { intents, supports: all.iter().map(|&(key, _)| !(key >> 96) as u32).collect() })
    }
}

/// The least support from `min_support` up at which there are at most `limit` concepts, for a
/// `limit` of at least 1. Each trial stops at the limit, however large the lattice is.
pub fn fitting_support(
    context: &Context,
    min_support: usize,
    limit: u64,
    threads: usize,
    path: CpuPath,
    control: &Control,
) -> Result<usize> {
    let fits = |support| {
        let problem = Problem::new(context, support, path, control)?;
        problem.count_up_to(limit, threads, path, control).map(|count| count.is_some())
    };
    if fits(min_support)? {
        return Ok(min_support);
    }
    // Only the top concept has every row.
    let (mut too_low, mut enough) = (min_support, context.n_rows());
    while too_low + 1 < enough {
        // The count falls roughly as a power of the support, so the middle is a geometric one.
        let middle = (too_low.max(1) as u64 * enough as u64).isqrt() as usize;
        let middle = middle.max(too_low + 1);
        if fits(middle)? { enough = middle } else { too_low = middle }
    }
    Ok(enough)
}
