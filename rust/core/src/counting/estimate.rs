//! Estimates the number of concepts by sampling the search tree.
//!
//! The root gets a number of samples. Each node divides its samples among its children, in
//! proportion to a guess of the size of their subtrees. A child that gets one sample or more is
//! always entered, so the top of the tree is counted exactly. A child that gets a fraction of a
//! sample is entered with that probability, and what is found below it is divided by the
//! probability.
//!
//! One such pass is unbiased whatever the guesses are; good guesses only lower its variance. Only
//! basic arithmetic is used, so a seed gives the same estimate on every machine.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::problem::Problem;
use super::report::Reporter;
use super::search::{NodeShape, Search};
use super::sink::Discard;
use crate::control::with_threads;
use crate::kernel::{CpuPath, Job, Kernel};
use crate::random::Random;
use crate::{Control, Error, Result};

/// A node with very many children inspects only some. For each of its samples it inspects about
/// this many, chosen uniformly, and as many again with a preference for the first children, which
/// have the most candidates.
const CHILDREN_PER_SAMPLE: f64 = 32.0;

/// If damped guesses give a relative variance above this, the tree is sampled again without
/// damping.
const POOR_RELATIVE_VARIANCE: f64 = 0.03;

/// The most labelsets that are tested for being maximal. If there are more, a sample is tested.
const MAXIMAL_SET_SAMPLES: usize = 1 << 14;

/// The largest estimate whose square is still a float.
pub const MAX_ESTIMATE: f64 = 1e150;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Estimate {
    pub concepts: f64,
    /// The variance of `concepts`.
    pub variance: f64,
    /// The concepts that were really found: a sure lower bound.
    pub seen: u64,
    /// The number of independent parts that the variance rests on.
    pub parts: usize,
    /// Whether no part of the search tree was left to chance.
    pub is_whole_tree: bool,
    pub is_exact: bool,
    /// The estimated effort of the whole search, in the units of [`Problem::run`].
    pub work: f64,
    /// The effort that this estimate took, in the same units.
    pub spent: u64,
}

impl Estimate {
    fn relative_variance(&self) -> f64 {
        self.variance / (self.concepts * self.concepts).max(1.0)
    }
}

impl Problem {
    /// The result does not depend on `threads` or `path`.
    pub fn estimate(
        &self,
        samples: usize,
        seed: u64,
        threads: usize,
        path: CpuPath,
        control: &Control,
    ) -> Result<Estimate> {
        let run =
            |damped| path.run(Sampling { problem: self, samples, seed, damped, threads, control });
        // Damping suits real labels. But its error multiplies from level to level, which in a very
        // deep tree of nearly independent labels leaves the estimate far too low.
        let damped = run(true)?;
        if samples < 64 || damped.relative_variance() <= POOR_RELATIVE_VARIANCE {
            return Ok(damped);
        }
        let undamped = run(false)?;
        let spent = damped.spent + undamped.spent;
        // An unbiased estimate is seldom many times too high, but can easily be that much too low.
        let is_better = undamped.concepts > 4.0 * damped.concepts
            || undamped.relative_variance() < damped.relative_variance();
        Ok(Estimate { spent, ..if is_better { undamped } else { damped } })
    }
}

struct Sampling<'a> {
    problem: &'a Problem,
    samples: usize,
    seed: u64,
    /// Whether each guess of a size is replaced by its square root.
    damped: bool,
    threads: usize,
    control: &'a Control,
}

/// A node to be entered.
#[derive(Clone, Copy)]
struct Visit {
    /// The depth of its parent.
    depth: usize,
    branch: usize,
    samples: f64,
    /// One over the chance of getting here.
    weight: f64,
    /// The part of the sample that it belongs to; `None` in the top that is counted exactly.
    part: Option<usize>,
}

/// What is known so far.
#[derive(Default)]
struct Tally {
    estimate: Estimate,
    /// The estimate from each subtree that was entered by chance from the exact top.
    parts: Vec<f64>,
    has_skipped: bool,
}

impl Tally {
    /// Adjusts the weight of a `visit` that was selected with probability `chance`. The first visit
    /// on a path that is not certain starts a new part.
    fn weigh_by_chance(&mut self, visit: Visit, chance: f64) -> Visit {
        if chance >= 1.0 {
            return visit;
        }
        let part = visit.part.or_else(|| {
            self.parts.push(0.0);
            Some(self.parts.len() - 1)
        });
        Visit { weight: visit.weight / chance, part, ..visit }
    }

    /// Adds the tally of a subtree, which lies within `part` or else in the exact top.
    fn add_subtree(&mut self, below: Self, part: Option<usize>) {
        self.estimate.concepts += below.estimate.concepts;
        self.estimate.seen += below.estimate.seen;
        self.estimate.work += below.estimate.work;
        self.estimate.spent += below.estimate.spent;
        self.has_skipped |= below.has_skipped;
        match part {
            Some(part) => self.parts[part] += below.estimate.concepts,
            None => self.parts.extend(below.parts),
        }
    }

    /// The variance is that of independent draws, which evenly spaced ones seldom exceed.
    fn into_estimate(self) -> Estimate {
        let Self { estimate, parts, has_skipped } = self;
        let n = parts.len() as f64;
        let mean = parts.iter().sum::<f64>() / n.max(1.0);
        let squares: f64 = parts.iter().map(|part| (part - mean) * (part - mean)).sum();
        // The last term allows for the number of parts, which is itself a matter of chance.
        let variance = squares * n / (n - 1.0).max(1.0) + mean * mean * n / 8.0;
        Estimate {
            variance,
            parts: parts.len(),
            is_whole_tree: !has_skipped && parts.is_empty(),
            ..estimate
        }
    }
}

/// Selects items with given probabilities by systematic sampling: it adds the probabilities to a
/// random start, and selects an item whenever the sum passes a whole number. So the number selected
/// is the sum of the probabilities, rounded up or down.
struct SystematicSampler(f64);

impl SystematicSampler {
    fn selects(&mut self, chance: f64) -> bool {
        self.0 += chance.min(1.0);
        let taken = self.0 >= 1.0;
        self.0 -= f64::from(taken);
        taken
    }
}

impl Job for Sampling<'_> {
    type Output = Result<Estimate>;

    fn run<K: Kernel>(self, kernel: K) -> Result<Estimate> {
        let search_at_root = || {
            let mut search = Search::new(kernel, self.problem, Discard, self.control);
            search.start(self.problem.root()).map(|()| search)
        };
        let (mut search, mut tally) = (search_at_root()?, Tally::default());
        let mut random = Random::new(self.seed);
        let mut children = Vec::new();
        if search.depth() > 0 {
            let root = Visit {
                depth: 0,
                branch: 0,
                samples: self.samples as f64,
                weight: 1.0,
                part: None,
            };
            self.expand(kernel, &mut search, root, &mut random, &mut tally, &mut children)?;
        }

        let next = AtomicUsize::new(0);
        let take_children = || {
            let (mut search, mut tallies) = (search_at_root()?, Vec::new());
            while let Some(&child) = children.get(next.fetch_add(1, Relaxed)) {
                tallies.push((child, self.sample_subtree(kernel, &mut search, child)?));
            }
            Ok(tallies)
        };
        let threads = self.threads.min(children.len());
        let by_thread = with_threads(threads, || {
            rayon::broadcast(|_| take_children()).into_iter().collect::<Result<Vec<_>>>()
        })?;
        // Floats add up differently in another order.
        let mut tallies: Vec<_> = by_thread.into_iter().flatten().collect();
        tallies.sort_by_key(|(child, _)| child.branch);
        tallies.into_iter().for_each(|(child, below)| tally.add_subtree(below, child.part));
        self.add_concepts_outside_search(tally.into_estimate(), &mut random)
    }
}

impl Sampling<'_> {
    /// Samples the subtree of one child of the root.
    fn sample_subtree<K: Kernel>(
        &self,
        kernel: K,
        search: &mut Search<K, Discard>,
        child: Visit,
    ) -> Result<Tally> {
        let mut random = Random::for_piece(self.seed, child.branch as u64);
        let mut tally = Tally::default();
        let mut visits = vec![Visit { part: None, ..child }];
        while let Some(visit) = visits.pop() {
            while search.depth() > visit.depth {
                search.leave_node();
            }
            kernel.with_cpu_features(
                #[inline(always)]
                || search.enter_branch(visit.branch),
            )?;
            self.expand(kernel, search, visit, &mut random, &mut tally, &mut visits)?;
        }
        Ok(tally)
    }

    /// Counts the children of the deepest node, which is that of `visit`, and picks some to enter.
    fn expand<K: Kernel>(
        &self,
        kernel: K,
        search: &mut Search<K, Discard>,
        visit: Visit,
        random: &mut Random,
        tally: &mut Tally,
        visits: &mut Vec<Visit>,
    ) -> Result<()> {
        let (depth, n_branches) = (search.depth(), search.shape().n_branches);
        let n_inspected = CHILDREN_PER_SAMPLE * visit.samples;
        let chance_of =
            |branch: usize| n_inspected / n_branches as f64 + n_inspected / (2 * branch + 1) as f64;
        tally.has_skipped |= chance_of(n_branches - 1) < 1.0;
        let mut sampler = SystematicSampler(random.unit());
        let mut children = Vec::new();
        for branch in 0..n_branches {
            let chance = chance_of(branch);
            if chance < 1.0 && !sampler.selects(chance) {
                continue;
            }
            self.control.check()?;
            let child = tally.weigh_by_chance(Visit { depth, branch, ..visit }, chance);
            let (found, work) = (search.found, search.work);
            let shape = kernel.with_cpu_features(
                #[inline(always)]
                || {
                    search
                        .enter_branch(branch)
                        .map(|()| (search.depth() > depth).then(|| search.shape()))
                },
            )?;
            let concepts = child.weight * (search.found - found) as f64;
            tally.estimate.seen += search.found - found;
            tally.estimate.concepts += concepts;
            tally.estimate.spent += search.work - work;
            tally.estimate.work += child.weight * (search.work - work) as f64;
            child.part.inspect(|&part| tally.parts[part] += concepts);
            if let Some(shape) = shape {
                let size = guess_subtree_size(&shape);
                children.push((child, if self.damped { size.sqrt() } else { size }));
                search.leave_node();
            }
        }
        if tally.estimate.concepts > MAX_ESTIMATE {
            return Err(Error::TooLarge(format!(
                "There are more than about {MAX_ESTIMATE:e} concepts, the most that can be estimated. \
                 Raise min_support."
            )));
        }

        let total: f64 = children.iter().map(|(_, guess)| guess).sum();
        // A share of the samples is spread evenly, in case a guess is far too low.
        let even_share = if self.damped { 0.1 } else { 0.001 };
        let even_share_per_child = even_share / children.len() as f64;
        let mut sampler = SystematicSampler(random.unit());
        for (child, guess) in children {
            let allotted =
                visit.samples * ((1.0 - even_share) * guess / total + even_share_per_child);
            // An only child gets its parent's whole sample, which rounding can leave just below 1.
            let allotted = if (0.999_999..1.0).contains(&allotted) { 1.0 } else { allotted };
            if allotted >= 1.0 || sampler.selects(allotted) {
                visits.push(
                    tally.weigh_by_chance(Visit { samples: allotted.max(1.0), ..child }, allotted),
                );
            } else {
                tally.has_skipped = true;
            }
        }
        Ok(())
    }

    /// Adds the concepts that the search leaves out: the top, the bottom and the maximal labelsets.
    fn add_concepts_outside_search(
        &self,
        mut estimate: Estimate,
        random: &mut Random,
    ) -> Result<Estimate> {
        let maximal = self.problem.maximal_sets();
        let n_sets = maximal.len();
        let step = n_sets.div_ceil(MAXIMAL_SET_SAMPLES).max(1);
        let sets = (random.below(step)..n_sets).step_by(step);
        let reporter = &mut Reporter::new(self.problem, Discard);
        let n_maximal = maximal.find(self.problem, sets, reporter, self.control)?;
        let n_top_and_bottom = self.problem.find_top_and_bottom(reporter);
        estimate.seen += n_maximal + n_top_and_bottom;
        estimate.concepts += (n_maximal * step as u64 + n_top_and_bottom) as f64;
        estimate.variance += (n_maximal + 1) as f64 * (step * (step - 1)) as f64;
        estimate.is_exact = estimate.is_whole_tree && step == 1;
        Ok(estimate)
    }
}

/// A number that grows as the subtree of a node does.
///
/// If the branches were independent, each with their mean share `p` of the rows, a set of `j` of
/// them would keep `p^j` of the rows. This counts the sets that keep enough.
fn guess_subtree_size(node: &NodeShape) -> f64 {
    let k = node.n_branches as f64;
    let share = node.ones as f64 / (k * node.n_rows as f64);
    let mut rows_over_needed = node.n_rows as f64 / node.rows_needed.max(1) as f64;
    let (mut sets, mut total) = (1.0, k);
    for j in 1..=node.n_branches {
        sets *= (k + 1.0 - j as f64) / j as f64;
        rows_over_needed *= share;
        let frequent = sets * (rows_over_needed * rows_over_needed).min(1.0);
        total += frequent;
        if frequent < 1.0 || total > 1e290 {
            break;
        }
    }
    total
}
