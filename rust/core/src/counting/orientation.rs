//! Whether to search a context as it is given, or its transpose.

use super::long_rows::long_lengths;
use super::problem::Problem;
use crate::kernel::CpuPath;
use crate::{Context, Control, Error, Result};

/// The samples from which the work of a search is estimated.
const SAMPLES: usize = 2;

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
        // As given, the search never meets a concept of too low a support. In the transpose those
        // concepts are the top of the tree, which may be far larger than all the rest.
        let work = |problem: &Self| match problem.estimate(SAMPLES, 0, 1, path, control) {
            Err(Error::TooLarge(_)) => Ok(f64::INFINITY),
            estimate => estimate.map(|estimate| estimate.work),
        };
        let given = Self::as_given(context, min_support, control)?;
        let given_work = work(&given)?;
        if given_work <= context.n_ones() as f64 {
            return Ok(given);
        }
        let transposed = Self::transposed(context, min_support, control)?;
        Ok(if work(&transposed)? < given_work { transposed } else { given })
    }
}

/// What it costs to make the children of the root, as given and transposed.
fn reading_costs(context: &Context, min_support: usize) -> (f64, f64) {
    // Columns cost least if they are equally long. On tall data that settles it, and cheaply.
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
