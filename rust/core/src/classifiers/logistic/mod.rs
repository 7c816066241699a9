//! L2-penalised logistic regression for many labels, 16 at a time.
//!
//! The labels of a block lie in the lanes of a vector and share each pass over the features. Each
//! runs its own L-BFGS, with a diagonal preconditioner. The search along a line reuses the product
//! of the features and the direction, so an iteration reads the features twice.

mod coefficients;
mod descent;
mod design;
mod lanes;
mod loss;
#[cfg(test)]
mod tests;

use std::slice::Chunks;
use std::sync::{Mutex, PoisonError};

use coefficients::Coefficients;
pub use design::{Design, PANEL, Sparse};
use lanes::{LANES, Lanes};
use loss::Loss;

use crate::kernel::CpuPath;
use crate::{Context, Control, Result};

/// Blocks run side by side while they fit in this. Further threads share the work of a block.
const WORKING_BYTES: usize = 512 << 20;

/// What the solver must know of a column besides its entries.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    /// What to take from each entry, stored or not, to centre the column.
    pub mean: f32,
    /// The weighted mean of the squares of the centred column, for the preconditioner.
    pub variance: f32,
    /// A coefficient w adds `penalty` × w² / 2 to the objective.
    pub penalty: f32,
}

impl Column {
    /// Divides by an estimate of the objective's second derivative along this column.
    #[inline(always)]
    fn precondition(self, gradient: Lanes, curvature: Lanes) -> Lanes {
        let diagonal = curvature * self.variance + self.penalty;
        Lanes::from_fn(
            #[inline(always)]
            |lane| gradient.0[lane] / diagonal.0[lane],
        )
    }
}

/// For each label, minimise the weighted logistic loss plus the penalties.
///
/// Sums are in single precision, so the columns should be scaled to a variance of at most 1, and
/// the weights to a total near 1.
#[derive(Debug, Clone, Copy)]
pub struct Problem<'a> {
    /// Its first column is the intercept's, all 1. Its last columns are the links.
    pub design: Design<'a>,
    pub columns: &'a [Column],
    /// For each column before the links, its row in the result.
    pub places: &'a [usize],
    /// For each label, the link columns that its model sees, counted from the first of them.
    pub links: &'a Context,
    /// For each label, the rows that have it.
    pub rows_of_label: &'a Context,
    pub row_weights: &'a [f32],
    /// For each label, a factor for the rows without it and one for those with it.
    pub class_weights: &'a [[f32; 2]],
    /// For each label, the intercept to start from. One that is infinite is left unfitted.
    pub intercepts: &'a [f32],
    /// A label has converged when its objective is within this share of the minimum.
    pub tolerance: f32,
    pub max_iterations: usize,
    pub cpu: CpuPath,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Outcome {
    pub iterations: usize,
    pub converged: bool,
}

/// What [`fit`] finds besides the coefficients of the features.
#[derive(Debug, Clone, PartialEq)]
pub struct Solution {
    pub outcomes: Vec<Outcome>,
    /// The coefficient of each entry of [`Problem::links`].
    pub links: Vec<f64>,
}

/// What the threads of [`fit`] share.
struct Shared<'a> {
    /// The blocks of labels that no thread has taken yet.
    blocks: Chunks<'a, usize>,
    result: &'a mut [f64],
    solution: Solution,
}

/// Fits the labels on the current pool's threads, and writes the coefficients of the centred
/// columns into `result`, which has a row for each place and a column for each label.
pub fn fit(problem: &Problem, result: &mut [f64], control: &Control) -> Result<Solution> {
    let n_labels = problem.intercepts.len();
    let mut order: Vec<_> = (0..n_labels).filter(|&l| problem.intercepts[l].is_finite()).collect();
    // A block runs until its last label converges, and equally frequent labels take about as long.
    order.sort_by_key(|&label| std::cmp::Reverse(problem.rows_of_label.row(label).len()));
    control.set_total(order.len() as u64);
    let solution = Solution {
        outcomes: vec![Outcome { iterations: 0, converged: true }; n_labels],
        links: vec![0.0; problem.links.n_ones()],
    };
    let shared = Mutex::new(Shared { blocks: order.chunks(LANES), result, solution });
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let next_block = || lock().blocks.next();
    let fit_blocks = || {
        while let Some(labels) = next_block() {
            let Ok((found, outcomes)) = descent::descend(problem, labels, control) else { return };
            let Shared { result, solution, .. } = &mut *lock();
            for (&place, found) in problem.places.iter().zip(&found) {
                for (&label, &value) in labels.iter().zip(&found.0) {
                    result[place * n_labels + label] = value.into();
                }
            }
            for (lane, &label) in labels.iter().enumerate() {
                solution.outcomes[label] = outcomes[lane];
                let links = &mut solution.links[problem.links.offsets()[label]..];
                for (out, &link) in links.iter_mut().zip(problem.links.row(label)) {
                    *out = found[problem.places.len() + link as usize].0[lane].into();
                }
            }
        }
    };
    let block_bytes = problem.design.n_rows() * Loss::BYTES_PER_ROW
        + problem.design.n_columns() * Coefficients::BYTES_PER_COLUMN;
    let side_by_side = (WORKING_BYTES / block_bytes).clamp(1, rayon::current_num_threads());
    rayon::scope(|scope| (0..side_by_side).for_each(|_| scope.spawn(|_| fit_blocks())));
    control.check()?;
    Ok(shared.into_inner().unwrap_or_else(PoisonError::into_inner).solution)
}
