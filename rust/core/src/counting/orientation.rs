//! Whether to search a context as it is given, or its transpose.

use super::long_rows::long_lengths;
use super::problem::Problem;
use crate::kernel::CpuPath;
use crate::{Context, Control, Result};

/// The samples and the budget of each probe of a search. The first takes about a millisecond.
const PROBES: [(f64, u64); 3] = [(2.0, 1 << 17), (2.0, 1 << 20), (0.5, 1 << 22)];

/// A search that takes this many times the budget of a probe is worth a longer probe.
const SEARCH_OVER_BUDGET: f64 = 256.0;

/// A search that takes no more work than this for each concept wastes little on infrequent ones.
const GOOD_WORK_PER_CONCEPT: f64 = 12.0;

/// The share of a good transposed search that is spent on finding out whether the given side is
/// better still, and the most work that this may be.
const SHARE_FOR_THE_OTHER_SIDE: f64 = 1.0 / 16.0;
const MOST_FOR_THE_OTHER_SIDE: u64 = 1 << 22;

/// The given side is not probed unless the budget covers reading the data this many times. A
/// smaller probe is too rough to be preferred to a transposed search that is known to be good.
const LEAST_READINGS: u64 = 8;

impl Problem {
    /// Prepares the search in the orientation that costs less. The choice is the same on every
    /// machine.
    pub fn new(
        context: &Context,
        min_support: usize,
        path: CpuPath,
        control: &Control,
    ) -> Result<Self> {
        let (rows, columns) = reading_costs(context, min_support);
        if rows <= columns {
            return Self::as_given(context, min_support, control);
        }
        if min_support <= 2 {
            return Self::transposed(context, min_support, control);
        }
        Self::cheaper_by_probes(context, min_support, path, control)
    }

    /// As given, the search never meets a concept of too low a support. In the transpose those
    /// concepts are the top of the tree, which may be far larger than all the rest.
    fn cheaper_by_probes(
        context: &Context,
        min_support: usize,
        path: CpuPath,
        control: &Control,
    ) -> Result<Self> {
        let transposed = Self::transposed(context, min_support, control)?;
        let (mut given, step_as_given) = (None, work_of_a_step(context, min_support));
        let prepare_as_given = |given: Option<Self>| {
            given.map_or_else(|| Self::as_given(context, min_support, control), Ok)
        };
        let mut is_transposed = false;
        for (samples, budget) in PROBES {
            let probe = transposed.probe(samples, budget, 0, path, control)?;
            let transposed_work = probe.whole_work();
            if transposed_work < GOOD_WORK_PER_CONCEPT * probe.concepts {
                let budget = (SHARE_FOR_THE_OTHER_SIDE * transposed_work) as u64;
                let budget = budget.min(MOST_FOR_THE_OTHER_SIDE);
                if LEAST_READINGS * (context.n_ones() as u64 + step_as_given) > budget {
                    return Ok(transposed);
                }
                let given = prepare_as_given(given)?;
                let given_work = given.probe_within(budget, path, control)?.whole_work();
                return Ok(if given_work < transposed_work { given } else { transposed });
            }
            let mut given_work = f64::INFINITY;
            if step_as_given <= budget {
                let problem = prepare_as_given(given)?;
                given_work = problem.probe(samples, budget, 0, path, control)?.whole_work();
                given = Some(problem);
            }
            let is_short = given_work.min(transposed_work) < SEARCH_OVER_BUDGET * budget as f64;
            // A side that is too slow to probe loses, unless the other finds nothing for its work.
            is_transposed = if given_work.is_finite() || is_short {
                transposed_work < given_work
            } else {
                probe.seen > 0
            };
            if is_short || given_work.max(transposed_work).is_finite() {
                break;
            }
        }
        if is_transposed { Ok(transposed) } else { prepare_as_given(given) }
    }
}

/// About the work of making one child of the root as given, which a probe cannot cut short. Most of
/// it is in testing the labels that stay frequent against each other.
fn work_of_a_step(context: &Context, min_support: usize) -> u64 {
    let least_square = (min_support as u64).saturating_mul(context.n_rows() as u64);
    let counts = context.label_counts();
    let n_kept = counts.iter().filter(|&&count| u64::from(count).pow(2) >= least_square).count();
    (n_kept as u64).pow(2) / 96
}

/// What it costs to make the children of the root, as given and transposed.
fn reading_costs(context: &Context, min_support: usize) -> (f64, f64) {
    // Columns cost least if they are equally long. On data with many rows and few labels, that
    // lower bound decides without counting the labels.
    let rows = sum_of_squares(context.rows().map(<[u32]>::len));
    let columns =
        context.n_ones() as f64 * context.n_ones() as f64 / context.n_labels().max(1) as f64;
    if rows <= columns {
        return (rows, columns);
    }
    let mut counts = context.label_counts();
    let is_frequent = |label: &&u32| counts[**label as usize] as usize >= min_support;
    let rows = if min_support > 1 {
        let lengths: Vec<usize> =
            context.rows().map(|row| row.iter().filter(is_frequent).count()).collect();
        reading_cost(lengths.iter().copied())
    } else {
        reading_cost(context.rows().map(<[u32]>::len))
    };
    counts.retain(|&count| count as usize >= min_support.max(1));
    (rows, reading_cost(counts.iter().map(|&count| count as usize)))
}

/// A row is read once for each of its labels. A long row is only looked up, which costs about as
/// much as reading a mean row.
fn reading_cost(lengths: impl ExactSizeIterator<Item = usize> + Clone) -> f64 {
    let mean = lengths.clone().sum::<usize>() as f64 / lengths.len().max(1) as f64;
    let saved =
        long_lengths(lengths.clone()).into_iter().map(|long| long as f64 * (long as f64 - mean));
    sum_of_squares(lengths) - saved.sum::<f64>()
}

/// It cannot overflow, since each length is at most `MAX_SIDE` and all are in memory.
fn sum_of_squares(lengths: impl Iterator<Item = usize>) -> f64 {
    lengths.map(|length| u64::from(length as u32).pow(2)).sum::<u64>() as f64
}
