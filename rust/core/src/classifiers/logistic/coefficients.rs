//! The coefficients, and the direction in which L-BFGS moves them.
//!
//! The two loops of L-BFGS run on inner products, so that an iteration makes three passes over the
//! columns. On wide data those passes are most of the work.

use super::Problem;
use super::design::PANEL;
use super::lanes::{Lanes, sum_over};
use super::loss::Point;

/// How many steps are remembered.
const MEMORY: usize = 6;
/// The share of the loss's diagonal in the preconditioner. In many directions only the penalty
/// curves the objective. The whole diagonal would scale those very unequally.
const DIAGONAL_SHARE: f32 = 0.1;

/// A new line through the coefficients.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    /// The objective's derivative at the start.
    pub slope: Lanes,
    /// The penalty at the start, and its first two derivatives.
    pub penalty: [Lanes; 3],
    /// A bound on how far the objective at the start is above its minimum.
    pub gap: Lanes,
    /// What the centring of the columns adds to each score with a step of 1.
    pub shift: Lanes,
}

struct Part {
    first: usize,
    values: Vec<Lanes>,
    gradient: Vec<Lanes>,
    /// The last steps, and the change of the gradient with each.
    steps: Vec<[Lanes; MEMORY]>,
    changes: Vec<[Lanes; MEMORY]>,
}

pub struct Coefficients<'a> {
    problem: &'a Problem<'a>,
    parts: Vec<Part>,
    part_size: usize,
    /// For each link column, 1 in the lanes that see it and 0 in the others.
    visible: Vec<Lanes>,
    /// Where in the memory the current line is.
    newest: usize,
    /// The product of each remembered step with each change that is no older.
    products: [[Lanes; MEMORY]; MEMORY],
    /// One over each step's product with its own change, or 0 for a step that is not to be used.
    inverses: [Lanes; MEMORY],
    pub direction: Vec<Lanes>,
}

impl<'a> Coefficients<'a> {
    pub const BYTES_PER_COLUMN: usize = (3 + 2 * MEMORY) * size_of::<Lanes>();

    /// All 0, but for the intercepts.
    pub fn new(problem: &'a Problem<'a>, labels: &[usize], intercepts: Lanes) -> Self {
        let n_columns = problem.design.n_columns();
        let part_size = (n_columns / 16).clamp(32, 512).next_multiple_of(PANEL);
        let part = |first: usize| {
            let size = part_size.min(n_columns - first);
            let (values, steps) = (vec![Lanes::ZERO; size], vec![[Lanes::ZERO; MEMORY]; size]);
            Part { first, gradient: values.clone(), values, changes: steps.clone(), steps }
        };
        let mut parts: Vec<_> = (0..n_columns).step_by(part_size).map(part).collect();
        parts[0].values[0] = intercepts;
        let mut visible = vec![Lanes::ZERO; problem.links.n_labels()];
        for (lane, &label) in labels.iter().enumerate() {
            problem.links.row(label).iter().for_each(|&link| visible[link as usize].0[lane] = 1.0);
        }
        Self {
            problem,
            parts,
            part_size,
            visible,
            newest: 0,
            products: [[Lanes::ZERO; MEMORY]; MEMORY],
            inverses: [Lanes::ZERO; MEMORY],
            direction: vec![Lanes::ZERO; n_columns],
        }
    }

    /// Each column's coefficients, after a last `step` along the line.
    pub fn finish(mut self, step: Lanes) -> Vec<Lanes> {
        let values = self.parts.iter().flat_map(|part| &part.values);
        self.direction.iter_mut().zip(values).for_each(|(out, &value)| *out = value + *out * step);
        self.direction
    }

    /// Moves by `step` along the line to `point`, and starts the next line there. A lane that did
    /// not move forgets its steps.
    pub fn move_to_next_line(&mut self, step: Lanes, point: &Point, residuals: &[Lanes]) -> Line {
        let curvature = point.curvature * DIAGONAL_SHARE + 1e-20;
        let (along_steps, scale, gap) = self.advance(step, point.residual, curvature, residuals);
        let oldest_first: [usize; MEMORY] = std::array::from_fn(|k| (self.newest + 1 + k) % MEMORY);

        let mut of_changes = [Lanes::ZERO; MEMORY];
        for (age, &k) in oldest_first.iter().enumerate().rev() {
            let rest = |sum, &newer: &usize| sum - of_changes[newer] * self.products[k][newer];
            of_changes[k] =
                oldest_first[age + 1..].iter().fold(along_steps[k], rest) * self.inverses[k];
        }
        let along_changes = self.precondition(&of_changes, scale, curvature);

        let mut of_steps = [Lanes::ZERO; MEMORY];
        for (age, &k) in oldest_first.iter().enumerate() {
            let rest = |sum, &older: &usize| sum + of_steps[older] * self.products[older][k];
            let along = oldest_first[..age].iter().fold(along_changes[k], rest);
            of_steps[k] = of_changes[k] - along * self.inverses[k];
        }
        self.newest = oldest_first[0];
        let intercept_gap =
            self.problem.columns[0].precondition(point.residual, curvature) * point.residual;
        self.start_line(&of_steps, gap + intercept_gap)
    }

    /// Takes the step and remembers it. Returns the new gradient's product with each remembered
    /// step, the factor that fits the preconditioner to the last one, and the duality gap.
    fn advance(
        &mut self,
        step: Lanes,
        residual: Lanes,
        curvature: Lanes,
        residuals: &[Lanes],
    ) -> ([Lanes; MEMORY], Lanes, Lanes) {
        let (problem, newest, visible) = (self.problem, self.newest, &self.visible);
        let first_link = problem.places.len();
        let sums = sum_over(
            problem.cpu,
            &mut self.parts,
            (&mut self.direction, self.part_size),
            #[inline(always)]
            |part: &mut Part, products: &mut [Lanes]| {
                problem.design.columns_times(part.first, residuals, products);
                let mut sums = [Lanes::ZERO; 2 * MEMORY + 2];
                for (at, &product) in products.iter().enumerate() {
                    let (column, steps) = (problem.columns[part.first + at], &mut part.steps[at]);
                    steps[newest] = steps[newest] * step;
                    part.values[at] += steps[newest];
                    let mut gradient =
                        product - residual * column.mean + part.values[at] * column.penalty;
                    if let Some(link) = (part.first + at).checked_sub(first_link) {
                        gradient = gradient * visible[link];
                    }
                    let change = gradient - part.gradient[at];
                    (part.gradient[at], part.changes[at][newest]) = (gradient, change);
                    for k in 0..MEMORY {
                        sums[k] += steps[k] * gradient;
                        sums[MEMORY + k] += steps[k] * change;
                    }
                    sums[2 * MEMORY] += column.precondition(change, curvature) * change;
                    if part.first + at > 0 {
                        // The objective bends at least as much as its penalty does.
                        sums[2 * MEMORY + 1] +=
                            gradient * (0.5 / column.penalty.max(1e-30)) * gradient;
                    }
                }
                sums
            },
        );
        let (own, size) = (sums[MEMORY + newest], sums[2 * MEMORY]);
        let if_usable = |value: &dyn Fn(usize) -> f32, otherwise: f32| {
            let is_usable = |lane: usize| own.0[lane] > 1e-30 && size.0[lane] > 1e-30;
            Lanes::from_fn(|lane| if is_usable(lane) { value(lane) } else { otherwise })
        };
        for k in 0..MEMORY {
            self.products[k][newest] = sums[MEMORY + k];
            self.inverses[k] = if_usable(&|lane| self.inverses[k].0[lane], 0.0);
        }
        self.inverses[newest] = if_usable(&|lane| 1.0 / own.0[lane], 0.0);
        let scale = if_usable(&|lane| own.0[lane] / size.0[lane], DIAGONAL_SHARE);
        (std::array::from_fn(|k| sums[k]), scale, sums[2 * MEMORY + 1])
    }

    /// Sets the direction to the preconditioned gradient, less these multiples of the changes.
    /// Returns its product with each change.
    fn precondition(
        &mut self,
        of_changes: &[Lanes; MEMORY],
        scale: Lanes,
        curvature: Lanes,
    ) -> [Lanes; MEMORY] {
        let columns = self.problem.columns;
        sum_over(
            self.problem.cpu,
            &mut self.parts,
            (&mut self.direction, self.part_size),
            #[inline(always)]
            |part: &mut Part, direction: &mut [Lanes]| {
                let mut sums = [Lanes::ZERO; MEMORY];
                for (at, (direction, changes)) in
                    direction.iter_mut().zip(&part.changes).enumerate()
                {
                    let rest = part.gradient[at] - combination(changes, of_changes);
                    *direction = columns[part.first + at].precondition(rest, curvature) * scale;
                    for k in 0..MEMORY {
                        sums[k] += changes[k] * *direction;
                    }
                }
                sums
            },
        )
    }

    /// Adds these multiples of the steps to the direction, and turns it downhill.
    fn start_line(&mut self, of_steps: &[Lanes; MEMORY], gap: Lanes) -> Line {
        let (columns, newest) = (self.problem.columns, self.newest);
        let [slope, squares, penalty_slope, penalty_bend, mean] = sum_over(
            self.problem.cpu,
            &mut self.parts,
            (&mut self.direction, self.part_size),
            #[inline(always)]
            |part: &mut Part, direction: &mut [Lanes]| {
                let mut sums = [Lanes::ZERO; 5];
                for (at, (direction, steps)) in
                    direction.iter_mut().zip(&mut part.steps).enumerate()
                {
                    let (column, value) = (columns[part.first + at], part.values[at]);
                    let step = (*direction + combination(steps, of_steps)) * -1.0;
                    (*direction, steps[newest]) = (step, step);
                    sums[0] += step * part.gradient[at];
                    sums[1] += value * column.penalty * value;
                    sums[2] += value * column.penalty * step;
                    sums[3] += step * column.penalty * step;
                    sums[4] += step * column.mean;
                }
                sums
            },
        );
        Line {
            slope,
            gap,
            penalty: [squares * 0.5, penalty_slope, penalty_bend],
            shift: mean * -1.0,
        }
    }
}

#[inline(always)]
fn combination(vectors: &[Lanes; MEMORY], factors: &[Lanes; MEMORY]) -> Lanes {
    let mut sum = Lanes::ZERO;
    for k in 0..MEMORY {
        sum += vectors[k] * factors[k];
    }
    sum
}
