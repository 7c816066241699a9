//! The iterations for one block of labels: how far to go along each line, and when to stop.

use super::coefficients::{Coefficients, Line};
use super::lanes::{LANES, Lanes};
use super::loss::{Loss, Point};
use super::{Outcome, Problem};
use crate::{Control, Result};

/// A step is accepted once the slope has shrunk to this share.
const FLAT_ENOUGH: f32 = 0.1;
const MAX_TRIALS: usize = 30;
/// An objective below this share of its first value counts as 0. That happens to labels whose rows
/// a plane can separate.
const NEGLIGIBLE_SHARE: f32 = 1e-12;

/// Fits up to [`LANES`] labels. Returns each column's coefficients and each label's outcome.
pub fn descend(
    problem: &Problem,
    labels: &[usize],
    control: &Control,
) -> Result<(Vec<Lanes>, Vec<Outcome>)> {
    let intercepts =
        Lanes::from_fn(|lane| labels.get(lane).map_or(0.0, |&l| problem.intercepts[l]));
    let mut coefficients = Coefficients::new(problem, labels, intercepts);
    let mut loss = Loss::new(problem, labels, intercepts);
    let mut step = Lanes::ZERO;
    let mut point = loss.at(step);
    let first_objective = point.loss;
    let mut outcomes = vec![Outcome::default(); labels.len()];
    let mut gains = Vec::new();
    // Under a very weak penalty, rounding keeps the duality gap from closing. Small gains may then
    // be a plateau, so a label goes on while it has iterations left and gains anything at all.
    let negligible_gain = (1e-6 * problem.tolerance).max(1e-11);
    while gains.len() < problem.max_iterations && outcomes.iter().any(|each| !each.converged) {
        let line = coefficients.move_to_next_line(step, &point, &loss.residuals);
        control.check()?;
        loss.move_to_next_line(step, &coefficients.direction, line.shift);
        let objective = point.loss + line.penalty[0];
        let is_active = |lane: usize| outcomes.get(lane).is_some_and(|each| !each.converged);
        (step, point) = search_line(&mut loss, &line, objective, &is_active, control)?;
        // Exact for a parabola, and free of the rounding in a difference of two objectives.
        gains.push(step * line.slope * -0.5);

        // The slower the descent, the more iterations it takes to show how much is left to gain.
        let recent = &gains[gains.len().saturating_sub(10 + gains.len() / 4)..];
        let gain = recent.iter().fold(Lanes::ZERO, |sum, &gain| sum + gain);
        let enough =
            if gains.len() < problem.max_iterations { negligible_gain } else { problem.tolerance };
        for (lane, outcome) in outcomes.iter_mut().enumerate().filter(|(_, each)| !each.converged) {
            let objective = objective.0[lane];
            outcome.iterations = gains.len();
            outcome.converged = line.gap.0[lane] <= problem.tolerance * objective
                || gain.0[lane] <= enough * objective
                || objective <= NEGLIGIBLE_SHARE * first_objective.0[lane];
            control.advance(outcome.converged.into());
        }
    }
    control.advance(outcomes.iter().filter(|each| !each.converged).count() as u64);
    Ok((coefficients.finish(step), outcomes))
}

/// A step to near the lowest point of the line in each active lane, and 0 in the others.
fn search_line(
    loss: &mut Loss,
    line: &Line,
    objective: Lanes,
    is_active: &dyn Fn(usize) -> bool,
    control: &Control,
) -> Result<(Lanes, Point)> {
    let mut open: [bool; LANES] =
        std::array::from_fn(|lane| is_active(lane) && line.slope.0[lane] < 0.0);
    let mut step = Lanes::from_fn(|lane| if open[lane] { 1.0 } else { 0.0 });
    let mut brackets = [(0.0, f32::INFINITY); LANES];
    let [penalty, penalty_slope, penalty_bend] = line.penalty;
    for _ in 0..MAX_TRIALS {
        control.check()?;
        let point = loss.at(step);
        let value = point.loss + penalty + (penalty_slope + penalty_bend * step * 0.5) * step;
        let slope = point.slope + penalty_slope + penalty_bend * step;
        let bend = point.bend + penalty_bend;
        for lane in 0..LANES {
            let (here, slope, (low, high)) = (step.0[lane], slope.0[lane], &mut brackets[lane]);
            let is_lower = slope <= 0.0 || value.0[lane] <= objective.0[lane] * (1.0 + 1e-6);
            open[lane] &= !(is_lower && slope.abs() <= -FLAT_ENOUGH * line.slope.0[lane]);
            if open[lane] {
                *(if slope < 0.0 { &mut *low } else { &mut *high }) = here;
                step.0[lane] = next_trial_step(here - slope / bend.0[lane], *low, *high);
            }
        }
        if !open.contains(&true) {
            return Ok((step, point));
        }
    }
    // Rounding hides the lowest point. The objective is convex, so it falls up to the lower end.
    let step = Lanes::from_fn(|lane| if open[lane] { brackets[lane].0 } else { step.0[lane] });
    Ok((step, loss.at(step)))
}

/// Newton's `guess` if it is well inside the bracket, or else a step that narrows the bracket.
fn next_trial_step(guess: f32, low: f32, high: f32) -> f32 {
    if high == f32::INFINITY {
        guess.max(1.2 * low).min(10.0 * low)
    } else if low < guess && guess < low + 0.9 * (high - low) {
        guess
    } else if low == 0.0 {
        0.2 * high
    } else {
        (low * high).sqrt()
    }
}
