//! Estimates the concepts that the search leaves out: the top, the bottom and the maximal labelsets.

use super::Estimate;
use crate::counting::problem::Problem;
use crate::counting::report::Reporter;
use crate::counting::sink::Discard;
use crate::random::Random;
use crate::{Control, Result};

/// The fewest labelsets that are tested for being maximal, whatever the budget is.
const LEAST_TESTS: usize = 32;

/// Adds them to `estimate`. If testing every labelset may cost more than `budget`, evenly spaced
/// ones are tested.
pub fn add_concepts_outside_search(
    problem: &Problem,
    estimate: &mut Estimate,
    budget: u64,
    seed: u64,
    control: &Control,
) -> Result<()> {
    let maximal = problem.maximal_sets();
    let n_sets = maximal.len();
    let affordable_step = work_of_all_tests(problem).div_ceil(budget.max(1));
    let step = affordable_step.min((n_sets / LEAST_TESTS) as u64).max(1) as usize;
    let sets = (Random::for_piece(seed, u64::MAX).below(step)..n_sets).step_by(step);
    let reporter = &mut Reporter::new(problem, Discard);
    let n_maximal = maximal.find(problem, sets, reporter, control)?;
    let n_top_and_bottom = problem.find_top_and_bottom(reporter);
    estimate.seen += n_maximal + n_top_and_bottom;
    estimate.concepts += (n_maximal * step as u64 + n_top_and_bottom) as f64;
    estimate.variance += (n_maximal + 1) as f64 * step as f64 * (step - 1) as f64;
    estimate.is_exact &= step == 1;
    Ok(())
}

/// At worst a labelset is compared with every other that has its rarest label. Digests make that
/// cheap, unless the labelset is so long that it fills them.
fn work_of_all_tests(problem: &Problem) -> u64 {
    let sets = problem.sets.rows().zip(&problem.weights);
    let frequent = sets.filter(|&(_, &weight)| weight as usize >= problem.min_support);
    let work = frequent.map(|(set, _)| {
        let others = set.iter().map(|&label| problem.label_counts[label as usize]).min();
        u64::from(others.unwrap_or(0)) * (4 + set.len().min(256) as u64 / 2) / 64
    });
    work.sum()
}
