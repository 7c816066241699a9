//! Estimates the number of concepts by sampling the search tree, within a budget of work.
//!
//! A `pass` samples the tree once, led by a `guess` of the size of each subtree, and gives a
//! `tally`. This file decides which passes are made. Work is counted, not timed, and only basic
//! arithmetic is used, so a seed gives the same estimate on every machine.

mod guess;
mod outside;
mod pass;
mod tally;

use pass::Pass;
use tally::Tally;

use super::problem::Problem;
use crate::kernel::CpuPath;
use crate::random::Random;
use crate::{Control, Error, Result};

/// The largest estimate whose square is still a float.
pub const MAX_ESTIMATE: f64 = 1e150;

/// The samples of the cheapest pass.
const PROBE_SAMPLES: f64 = 0.25;

/// The most by which the samples grow from one pass to the next, since a small pass tells only
/// roughly what a large one will cost.
const MAX_GROWTH: f64 = 24.0;

/// A pass is planned to take at most this share of the budget that is left.
const PLANNED_SHARE: f64 = 0.7;

/// A part is a subtree that was entered by chance (see [`Tally::parts`]). With fewer parts than
/// this, or a larger relative variance, more samples are taken if possible.
const ENOUGH_PARTS: usize = 30;
const GOOD_RELATIVE_VARIANCE: f64 = 0.01;

/// With fewer parts than this, the variance means nothing.
const LEAST_PARTS: usize = 10;

/// The work of a few milliseconds. A tree that takes no more is searched in full.
const SMALL_WORK: f64 = 65_536.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub concepts: f64,
    /// The variance of `concepts`.
    pub variance: f64,
    /// The concepts that were really found: a sure lower bound.
    pub seen: u64,
    pub is_exact: bool,
    /// Whether too little was sampled to trust `variance`, so that the count may be far higher.
    pub is_lower_bound: bool,
    /// The estimated effort of the whole search, in the units of [`Problem::run`].
    pub work: f64,
    /// The effort that this estimate took, in the same units.
    pub spent: u64,
}

impl Problem {
    /// Without a `budget`, this takes `samples`, or more if they give no variance. With one, it
    /// takes fewer if they would cost more, and more if their variance is large. The result does not
    /// depend on `threads` or `path`.
    pub fn estimate(
        &self,
        samples: usize,
        budget: Option<u64>,
        seed: u64,
        threads: usize,
        path: CpuPath,
        control: &Control,
    ) -> Result<Estimate> {
        let mut passes = Passes {
            problem: self,
            wanted: samples as f64,
            budget,
            spent: 0,
            random: Random::new(seed),
            threads,
            path,
            control,
        };
        let tally = passes.best_tally()?;
        if tally.concepts > MAX_ESTIMATE {
            return Err(Error::TooLarge(format!(
                "There are more than about {MAX_ESTIMATE:e} concepts, the most that can be estimated. \
                 Raise min_support."
            )));
        }
        let mut estimate = Estimate {
            concepts: tally.concepts,
            variance: tally.relative_variance() * tally.concepts * tally.concepts,
            seen: tally.seen,
            is_exact: !tally.is_sample && !tally.is_cut_short,
            is_lower_bound: tally.is_cut_short || tally.is_sample && tally.n_parts() < LEAST_PARTS,
            work: tally.work,
            spent: passes.spent,
        };
        // The concepts outside the search are few beside those of a large tree, so they get work in
        // proportion to the passes. If the tree was counted exactly, they get all that is allowed,
        // since they alone can make the result inexact.
        let in_proportion = if estimate.is_exact { u64::MAX } else { passes.spent / 4 };
        let allowed = budget.map_or(passes.spent.max(1 << 22), |budget| budget / 8);
        let allowed = allowed.min(in_proportion.max(1 << 20));
        outside::add_concepts_outside_search(self, &mut estimate, allowed, seed, control)?;
        Ok(estimate)
    }

    /// One pass on this thread, for a rough idea of the search.
    pub(super) fn probe(
        &self,
        samples: f64,
        budget: u64,
        seed: u64,
        path: CpuPath,
        control: &Control,
    ) -> Result<Tally> {
        path.run(Pass { problem: self, samples, seed, budget, threads: 1, control })
    }

    /// The best estimate of the search that this thread can make within `budget`.
    pub(super) fn probe_within(
        &self,
        budget: u64,
        path: CpuPath,
        control: &Control,
    ) -> Result<Tally> {
        Passes {
            problem: self,
            wanted: 16.0,
            budget: Some(budget),
            spent: 0,
            random: Random::new(0),
            threads: 1,
            path,
            control,
        }
        .best_tally()
    }
}

/// Ever larger passes, of which each tells how many samples the next can afford.
struct Passes<'a> {
    problem: &'a Problem,
    wanted: f64,
    budget: Option<u64>,
    spent: u64,
    random: Random,
    threads: usize,
    path: CpuPath,
    control: &'a Control,
}

impl Passes<'_> {
    /// The tally of the last pass that kept within the budget.
    fn best_tally(&mut self) -> Result<Tally> {
        // On one thread, even a pass that is cut short gives the same tally every time.
        let (mut samples, threads) =
            if self.budget.is_some() { (PROBE_SAMPLES, 1) } else { (self.wanted, self.threads) };
        let mut best = self.pass(samples, threads)?;
        while best.is_sample && !best.is_cut_short {
            let next = self.next_samples(samples, &best);
            // The work that a probe estimates is too rough to be worth more than a short try.
            let next_cost = next.filter(|_| samples > 1.0).map_or(0.0, |next| next / samples)
                * best.spent as f64;
            if best.work <= next_cost.max(SMALL_WORK)
                && let Some(whole) = self.search_whole_tree(best.work)?
            {
                return Ok(whole);
            }
            let Some(next) = self.next_samples(samples, &best) else { break };
            let tally = self.pass(next, self.threads)?;
            if tally.is_over_budget {
                break;
            }
            (samples, best) = (next, tally);
        }
        Ok(best)
    }

    /// The samples of the pass after `last`, if one is needed and affordable.
    fn next_samples(&self, samples: f64, last: &Tally) -> Option<f64> {
        if self.budget.is_none() {
            return (last.parts.len() < ENOUGH_PARTS).then_some(4.0 * samples);
        }
        let wanted = if samples < self.wanted {
            self.wanted
        } else if last.n_parts() < ENOUGH_PARTS || last.relative_variance() > GOOD_RELATIVE_VARIANCE
        {
            let excess = last.relative_variance() / GOOD_RELATIVE_VARIANCE;
            samples * (2.0 * excess).clamp(4.0, MAX_GROWTH)
        } else {
            return None;
        };
        let affordable = samples * PLANNED_SHARE * self.left() as f64 / last.spent.max(1) as f64;
        let goal = wanted.min(affordable);
        if goal > MAX_GROWTH * samples {
            // A step on the way, which leaves most of the budget for the goal.
            return Some((MAX_GROWTH * samples).min(2.0 * goal / MAX_GROWTH));
        }
        (goal >= wanted.min(1.5 * samples)).then_some(goal)
    }

    fn left(&self) -> u64 {
        self.budget.map_or(u64::MAX, |budget| budget.saturating_sub(self.spent))
    }

    /// Each pass has its own seed, so that the luck of one has no part in the next.
    fn pass(&mut self, samples: f64, threads: usize) -> Result<Tally> {
        let (problem, control, seed, budget) =
            (self.problem, self.control, self.random.bits(), self.left());
        let tally = self.path.run(Pass { problem, samples, seed, budget, threads, control })?;
        // A pass also reads the data to make the root, which it does whatever its budget is.
        self.spent += tally.spent.min(budget) + problem.sets.n_ones() as u64 / 4;
        Ok(tally)
    }

    /// Counts exactly, unless that takes much more than the `work` expected or than is left.
    fn search_whole_tree(&mut self, work: f64) -> Result<Option<Tally>> {
        // A task may take twice its budget.
        let budget = ((1.5 * work.max(SMALL_WORK)) as u64).min(self.left() / 4);
        if (budget as f64) < work {
            return Ok(None);
        }
        let (seen, left) =
            self.problem.run(self.problem.root(), budget, self.path, self.control)?;
        self.spent += if left.is_empty() { work as u64 } else { 2 * budget };
        Ok(left.is_empty().then(|| Tally { concepts: seen as f64, seen, work, ..Tally::default() }))
    }
}
