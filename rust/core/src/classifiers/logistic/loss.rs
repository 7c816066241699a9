//! The logistic loss of the rows, along a line through the coefficients.

use super::Problem;
use super::lanes::{LANES, Lanes, sum_over};

/// The rows that one thread takes at a time.
const PART: usize = 256;

/// The weighted loss at a point of the line.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub loss: Lanes,
    /// The first and the second derivative along the line.
    pub slope: Lanes,
    pub bend: Lanes,
    /// The first and the second derivative with respect to the intercept.
    pub residual: Lanes,
    pub curvature: Lanes,
}

struct Part {
    first: usize,
    /// Each row's weight, made negative if the row lacks the label.
    weights: Vec<Lanes>,
    /// The scores at the start of the line, and their change with a step of 1.
    scores: Vec<Lanes>,
    changes: Vec<Lanes>,
}

pub struct Loss<'a> {
    problem: &'a Problem<'a>,
    parts: Vec<Part>,
    /// The derivative with respect to each row's score, at the last point that was asked for.
    pub residuals: Vec<Lanes>,
}

impl<'a> Loss<'a> {
    pub const BYTES_PER_ROW: usize = 4 * size_of::<Lanes>();

    /// The loss of `labels`, where each row's score is the intercept.
    pub fn new(problem: &'a Problem<'a>, labels: &[usize], intercepts: Lanes) -> Self {
        let class_weights = |class: usize| {
            Lanes::from_fn(|lane| {
                labels.get(lane).map_or(0.0, |&l| problem.class_weights[l][class])
            })
        };
        let (without, with) = (class_weights(0) * -1.0, class_weights(1));
        let part = |(at, weights): (usize, &[f32])| Part {
            first: at * PART,
            weights: weights.iter().map(|&weight| without * weight).collect(),
            scores: vec![intercepts; weights.len()],
            changes: vec![Lanes::ZERO; weights.len()],
        };
        let mut parts: Vec<_> = problem.row_weights.chunks(PART).enumerate().map(part).collect();
        for (lane, &label) in labels.iter().enumerate() {
            for row in problem.rows_of_label.row(label).iter().map(|&row| row as usize) {
                parts[row / PART].weights[row % PART].0[lane] =
                    with.0[lane] * problem.row_weights[row];
            }
        }
        Self { problem, parts, residuals: vec![Lanes::ZERO; problem.row_weights.len()] }
    }

    /// Moves by `step` along the line, and starts a new one there. A step of 1 along that changes
    /// the coefficients by `direction`, and all scores by `shift` besides.
    pub fn move_to_next_line(&mut self, step: Lanes, direction: &[Lanes], shift: Lanes) {
        let design = &self.problem.design;
        sum_over(
            self.problem.cpu,
            &mut self.parts,
            (&mut self.residuals, PART),
            #[inline(always)]
            |part: &mut Part, products: &mut [Lanes]| {
                design.rows_times(part.first, direction, products);
                let rows = part.scores.iter_mut().zip(&mut part.changes);
                for ((score, change), &mut product) in rows.zip(products) {
                    *score += *change * step;
                    *change = product + shift;
                }
                []
            },
        );
    }

    pub fn at(&mut self, step: Lanes) -> Point {
        let [loss, slope, bend, residual, curvature] = sum_over(
            self.problem.cpu,
            &mut self.parts,
            (&mut self.residuals, PART),
            #[inline(always)]
            |part: &mut Part, residuals: &mut [Lanes]| {
                let mut sums = [Lanes::ZERO; 5];
                let rows = part.weights.iter().zip(&part.scores).zip(&part.changes);
                for (((weights, &score), &change), residual) in rows.zip(residuals) {
                    let scores = score + change * step;
                    let (mut loss, mut curvature) = (Lanes::ZERO, Lanes::ZERO);
                    for lane in 0..LANES {
                        [loss.0[lane], residual.0[lane], curvature.0[lane]] =
                            logistic_loss(scores.0[lane], weights.0[lane]);
                    }
                    sums[0] += loss;
                    sums[1] += *residual * change;
                    sums[2] += curvature * change * change;
                    sums[3] += *residual;
                    sums[4] += curvature;
                }
                sums
            },
        );
        Point { loss, slope, bend, residual, curvature }
    }
}

/// One row's loss and its first two derivatives. The sign of `weight` is the row's class.
#[inline(always)]
pub fn logistic_loss(score: f32, weight: f32) -> [f32; 3] {
    let margin = if weight < 0.0 { -score } else { score };
    let odds = exp_of_minus(margin.abs());
    let likelier = 1.0 / (1.0 + odds);
    let rarer = odds * likelier;
    let (error, excess) = if margin < 0.0 { (likelier, -margin) } else { (rarer, 0.0) };
    [weight.abs() * (excess + ln_1p(odds)), -weight * error, weight.abs() * rarer * likelier]
}

// The standard library's exp and ln are not vectorised, and differ between systems.

/// e^-x for x ≥ 0. It stops falling at e^-40, which keeps slow subnormal numbers out of the sums.
#[inline(always)]
fn exp_of_minus(x: f32) -> f32 {
    /// Adding this rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let power = if x < 40.0 { x } else { 40.0 } * -std::f32::consts::LOG2_E;
    let rounded = power + ROUNDER;
    let r = (power - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let square = r * r;
    let high = (1.0 / 24.0 + r * (1.0 / 120.0)) + square * (1.0 / 720.0);
    let series = (1.0 + r) + square * ((0.5 + r * (1.0 / 6.0)) + square * high);
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// ln(1 + x) for x in [0, 1], from the series of 2 artanh(x / (2 + x)).
#[inline(always)]
fn ln_1p(x: f32) -> f32 {
    let r = x / (2.0 + x);
    let square = r * r;
    let fourth = square * square;
    let high = (2.0 / 5.0 + square * (2.0 / 7.0)) + fourth * (2.0 / 9.0 + square * (2.0 / 11.0));
    r * ((2.0 + square * (2.0 / 3.0)) + fourth * high)
}
