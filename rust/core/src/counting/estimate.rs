//! Estimates the number of concepts by sampling the search tree.
//!
//! The root gets a number of samples, and each node shares its own among its children by a guess
//! of their sizes. A child due one sample or more is certain to be entered, so the top of the tree
//! is counted exactly. A child due less is entered with that chance, and what is found below it is
//! divided by the chance. One sampling is unbiased whatever the guesses are; good ones only narrow
//! it. Only basic arithmetic is used, so a seed gives the same estimate on every machine.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::problem::Problem;
use super::search::{Outline, Search};
use super::sink::Discard;
use crate::control::with_threads;
use crate::kernel::{Job, Kernel, Path};
use crate::random::Random;
use crate::{Control, Error, Result};

/// For each sample that a node has, about this many of its children are looked at evenly, and as
/// many again with a preference for the first ones, which have the most candidates.
const LOOKS: f64 = 32.0;

/// The relative variance above which damped guesses have failed, and plain ones are tried.
const POOR: f64 = 0.03;

/// The labelsets that are checked for being a concept on their own.
const LONE_SAMPLE: usize = 1 << 14;

/// The largest estimate whose square is still a float.
const LARGEST: f64 = 1e150;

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
        path: Path,
        control: &Control,
    ) -> Result<Estimate> {
        let run =
            |damped| path.run(Sampling { problem: self, samples, seed, damped, threads, control });
        // Damping suits real labels. But its error multiplies from level to level, which in a very
        // deep tree of nearly independent labels leaves the estimate far too low.
        let damped = run(true)?;
        if samples < 64 || damped.relative_variance() <= POOR {
            return Ok(damped);
        }
        let plain = run(false)?;
        let spent = damped.spent + plain.spent;
        // An unbiased estimate is seldom many times too high, but can easily be that much too low.
        let is_better = plain.concepts > 4.0 * damped.concepts
            || plain.relative_variance() < damped.relative_variance();
        Ok(Estimate { spent, ..if is_better { plain } else { damped } })
    }
}

struct Sampling<'a> {
    problem: &'a Problem,
    samples: usize,
    seed: u64,
    /// Whether guesses count by their square root.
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
    /// `visit`, when it is made with the given chance.
    fn by_chance(&mut self, visit: Visit, chance: f64) -> Visit {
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
    fn absorb(&mut self, below: Self, part: Option<usize>) {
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
    fn conclude(self) -> Estimate {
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

/// Takes items with given chances, evenly spaced: about as many as the chances add up to.
struct Comb(f64);

impl Comb {
    fn takes(&mut self, chance: f64) -> bool {
        self.0 += chance.min(1.0);
        let taken = self.0 >= 1.0;
        self.0 -= f64::from(taken);
        taken
    }
}

impl Job for Sampling<'_> {
    type Output = Result<Estimate>;

    fn run<K: Kernel>(self, kernel: K) -> Result<Estimate> {
        let at_root = || {
            let mut search = Search::new(kernel, self.problem, Discard, self.control);
            search.start(self.problem.root()).map(|()| search)
        };
        let (mut search, mut tally) = (at_root()?, Tally::default());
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
            let (mut search, mut tallies) = (at_root()?, Vec::new());
            while let Some(&child) = children.get(next.fetch_add(1, Relaxed)) {
                tallies.push((child, self.below(kernel, &mut search, child)?));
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
        tallies.into_iter().for_each(|(child, below)| tally.absorb(below, child.part));
        self.add_the_rest(tally.conclude(), &mut random)
    }
}

impl Sampling<'_> {
    /// Samples the subtree of one child of the root.
    fn below<K: Kernel>(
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
                search.close();
            }
            kernel.compiled(
                #[inline(always)]
                || search.open(visit.branch),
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
        let (depth, n_branches) = (search.depth(), search.outline().n_branches);
        let looks = LOOKS * visit.samples;
        let chance_of = |branch: usize| looks / n_branches as f64 + looks / (2 * branch + 1) as f64;
        tally.has_skipped |= chance_of(n_branches - 1) < 1.0;
        let mut comb = Comb(random.unit());
        let mut children = Vec::new();
        for branch in 0..n_branches {
            let chance = chance_of(branch);
            if chance < 1.0 && !comb.takes(chance) {
                continue;
            }
            self.control.check()?;
            let child = tally.by_chance(Visit { depth, branch, ..visit }, chance);
            let (found, work) = (search.found, search.work);
            let outline = kernel.compiled(
                #[inline(always)]
                || search.open(branch).map(|()| (search.depth() > depth).then(|| search.outline())),
            )?;
            let concepts = child.weight * (search.found - found) as f64;
            tally.estimate.seen += search.found - found;
            tally.estimate.concepts += concepts;
            tally.estimate.spent += search.work - work;
            tally.estimate.work += child.weight * (search.work - work) as f64;
            child.part.inspect(|&part| tally.parts[part] += concepts);
            if let Some(outline) = outline {
                let size = guess(&outline);
                children.push((child, if self.damped { size.sqrt() } else { size }));
                search.close();
            }
        }
        if tally.estimate.concepts > LARGEST {
            return Err(Error::TooLarge(format!(
                "There are more than about {LARGEST:e} concepts, the most that can be estimated. \
                 Raise min_support."
            )));
        }

        let total: f64 = children.iter().map(|(_, guess)| guess).sum();
        // A share of the samples is spread evenly, against a guess that is far too low.
        let even = if self.damped { 0.1 } else { 0.001 };
        let each = even / children.len() as f64;
        let mut comb = Comb(random.unit());
        for (child, guess) in children {
            let due = visit.samples * ((1.0 - even) * guess / total + each);
            // Rounding must not cost an only child its certainty.
            let due = if (0.999_999..1.0).contains(&due) { 1.0 } else { due };
            if due >= 1.0 || comb.takes(due) {
                visits.push(tally.by_chance(Visit { samples: due.max(1.0), ..child }, due));
            } else {
                tally.has_skipped = true;
            }
        }
        Ok(())
    }

    /// Adds the concepts that the search leaves out. Many labelsets are sampled too.
    fn add_the_rest(&self, mut estimate: Estimate, random: &mut Random) -> Result<Estimate> {
        let n_sets = self.problem.sets.n_rows();
        let step = n_sets.div_ceil(LONE_SAMPLE).max(1);
        let sets = (random.below(step)..n_sets).step_by(step);
        let lone = self.problem.lone_sets(sets, &mut Discard, self.control)?;
        let ends = self.problem.ends(&mut Discard);
        estimate.seen += lone + ends;
        estimate.concepts += (lone * step as u64 + ends) as f64;
        estimate.variance += (lone + 1) as f64 * (step * (step - 1)) as f64;
        estimate.is_exact = estimate.is_whole_tree && step == 1;
        Ok(estimate)
    }
}

/// A number that grows as the subtree of a node does.
///
/// If the branches were independent, each with their mean share `p` of the rows, a set of `j` of
/// them would keep `p^j` of the rows. This counts the sets that keep enough.
fn guess(node: &Outline) -> f64 {
    let k = node.n_branches as f64;
    let share = node.ones as f64 / (k * node.n_rows as f64);
    let mut surplus = node.n_rows as f64 / node.rows_needed.max(1) as f64;
    let (mut sets, mut total) = (1.0, k);
    for j in 1..=node.n_branches {
        sets *= (k + 1.0 - j as f64) / j as f64;
        surplus *= share;
        let frequent = sets * (surplus * surplus).min(1.0);
        total += frequent;
        if frequent < 1.0 || total > 1e290 {
            break;
        }
    }
    total
}
