//! One pass over a random part of the search tree.
//!
//! The root gets a number of samples. Each node divides its samples among its children, in
//! proportion to a guess of the size of their subtrees. A child that gets one sample or more is
//! always entered, so the top of the tree is counted exactly. A child that gets a fraction of a
//! sample is entered with that probability, and what is found below it is divided by the
//! probability. So a pass is unbiased whatever the guesses are; good ones only lower its variance.

use std::array::from_fn;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::guess::{ByKind, KINDS, guess_sizes};
use super::tally::Tally;
use crate::control::with_threads;
use crate::counting::problem::Problem;
use crate::counting::search::{NodeShape, Search};
use crate::counting::sink::Discard;
use crate::kernel::{Job, Kernel};
use crate::random::Random;
use crate::{Control, Result};

/// A node with many children inspects only some. For each of its samples it inspects about this
/// many, chosen uniformly, and more with a preference for the first, which have the most candidates.
const CHILDREN_PER_SAMPLE: f64 = 8.0;

/// The work of keeping account of a node, apart from its branches.
const WORK_PER_NODE: u64 = 16;

/// Threads add to their shared sum of work in amounts of this size, so as not to wait for each other.
const WORK_BETWEEN_CHECKS: u64 = 1 << 12;

pub struct Pass<'a> {
    pub problem: &'a Problem,
    /// Below 1, a single path is followed and fewer children are inspected along it.
    pub samples: f64,
    pub seed: u64,
    /// The pass is cut short once it has spent more work than this. Whether that happens does not
    /// depend on the threads, but the tally of a pass that was cut short does.
    pub budget: u64,
    pub threads: usize,
    pub control: &'a Control,
}

/// A pass under way.
struct Walk<'a> {
    pass: Pass<'a>,
    spent: AtomicU64,
}

/// A node to be entered.
#[derive(Clone, Copy)]
struct Visit {
    /// The depth of its parent.
    depth: usize,
    branch: usize,
    /// They add up to 1 or more.
    samples: ByKind,
    /// One over the chance of getting here.
    weight: f64,
    /// The part of the sample that it belongs to; `None` in the top that is counted exactly.
    part: Option<usize>,
}

impl Visit {
    /// This visit after it was selected with probability `chance`. The first visit on a path that
    /// is not certain starts a new part.
    fn selected_with(self, chance: f64, tally: &mut Tally) -> Self {
        if chance >= 1.0 {
            return self;
        }
        let part = self.part.or_else(|| {
            tally.parts.push(0.0);
            Some(tally.parts.len() - 1)
        });
        Self { weight: self.weight / chance, part, ..self }
    }
}

/// Selects items with given probabilities by systematic sampling: it adds the probabilities to a
/// random start, and selects an item whenever the sum passes a whole number. So the number selected
/// is the sum of the probabilities, rounded up or down.
struct SystematicSampler(f64);

impl SystematicSampler {
    fn selects(&mut self, chance: f64, tally: &mut Tally) -> bool {
        if chance >= 1.0 {
            return true;
        }
        tally.is_sample = true;
        self.0 += chance;
        let taken = self.0 >= 1.0;
        self.0 -= f64::from(taken);
        taken
    }
}

impl Job for Pass<'_> {
    type Output = Result<Tally>;

    fn run<K: Kernel>(self, kernel: K) -> Result<Tally> {
        Walk { pass: self, spent: AtomicU64::new(0) }.sample_tree(kernel)
    }
}

impl Walk<'_> {
    fn sample_tree<K: Kernel>(&self, kernel: K) -> Result<Tally> {
        let Pass { problem, samples, seed, budget, threads, control } = self.pass;
        let search_at_root = || {
            let mut search = Search::new(kernel, problem, Discard, control);
            search.start(problem.root()).map(|()| search)
        };
        let mut search = search_at_root()?;
        let mut tally = Tally { work: search.work as f64, ..Tally::default() };
        let mut children = Vec::new();
        if search.depth() > 0 {
            let samples = [samples.max(1.0) / KINDS as f64; KINDS];
            let root = Visit { depth: 0, branch: 0, samples, weight: 1.0, part: None };
            let random = &mut Random::new(seed);
            self.expand(kernel, &mut search, root, random, &mut tally, &mut children)?;
        }

        let next = AtomicUsize::new(0);
        let take_children = |mut search| {
            let mut tallies = Vec::new();
            while let Some(&child) = children.get(next.fetch_add(1, Relaxed)) {
                tallies.push((child, self.sample_subtree(kernel, &mut search, child)?));
            }
            Ok(tallies)
        };
        let threads = threads.min(children.len());
        let mut tallies = if threads <= 1 {
            take_children(search)?
        } else {
            drop(search);
            let by_thread = with_threads(threads, || {
                let results = rayon::broadcast(|_| take_children(search_at_root()?));
                results.into_iter().collect::<Result<Vec<_>>>()
            })?;
            by_thread.into_iter().flatten().collect()
        };
        // Floats add up differently in another order.
        tallies.sort_by_key(|(child, _)| child.branch);
        tallies.into_iter().for_each(|(child, below)| tally.add_subtree(below, child.part));
        tally.spent = self.spent.load(Relaxed);
        tally.is_over_budget = tally.spent > budget;
        tally.is_cut_short = self.must_stop(&tally);
        Ok(tally)
    }

    fn must_stop(&self, tally: &Tally) -> bool {
        self.spent.load(Relaxed) > self.pass.budget || tally.is_too_large()
    }

    /// Samples the subtree of one child of the root.
    fn sample_subtree<K: Kernel>(
        &self,
        kernel: K,
        search: &mut Search<K, Discard>,
        child: Visit,
    ) -> Result<Tally> {
        let mut random = Random::for_piece(self.pass.seed, child.branch as u64);
        let mut tally = Tally::default();
        let mut visits = vec![Visit { part: None, ..child }];
        while let Some(visit) = visits.pop().filter(|_| !self.must_stop(&tally)) {
            while search.depth() > visit.depth {
                search.leave_node();
            }
            let work = search.work;
            enter(kernel, search, visit.branch)?;
            self.spent.fetch_add(search.work - work, Relaxed);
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
        let (depth, n_branches) = (search.depth(), shape(kernel, search).n_branches);
        let n_inspected =
            CHILDREN_PER_SAMPLE * visit.samples.iter().sum::<f64>() * self.pass.samples.min(1.0);
        let mut sampler = SystematicSampler(random.unit());
        let mut children = Vec::new();
        let mut unreported_work = WORK_PER_NODE + n_branches as u64 / 4;
        for branch in 0..n_branches {
            let preference = 1.0 / n_branches as f64 + 1.0 / (2 * branch + 1) as f64;
            let chance = (n_inspected * preference).min(1.0);
            if !sampler.selects(chance, tally) {
                continue;
            }
            self.pass.control.check()?;
            let child = Visit { depth, branch, ..visit }.selected_with(chance, tally);
            let (found, work) = (search.found, search.work);
            enter(kernel, search, branch)?;
            let concepts = child.weight * (search.found - found) as f64;
            tally.seen += search.found - found;
            tally.concepts += concepts;
            tally.work += child.weight * (search.work - work) as f64;
            child.part.inspect(|&part| tally.parts[part] += concepts);
            unreported_work += search.work - work;
            if search.depth() > depth {
                let shape = shape(kernel, search);
                unreported_work += WORK_PER_NODE + shape.n_branches as u64 / 8;
                let sizes = guess_sizes(&shape);
                children.push((child, sizes.map(|size| size / chance)));
                search.leave_node();
            }
            if unreported_work > WORK_BETWEEN_CHECKS {
                self.spent.fetch_add(std::mem::take(&mut unreported_work), Relaxed);
                if self.must_stop(tally) {
                    return Ok(());
                }
            }
        }
        self.spent.fetch_add(unreported_work, Relaxed);

        let totals: ByKind = from_fn(|kind| children.iter().map(|(_, sizes)| sizes[kind]).sum());
        let mut sampler = SystematicSampler(random.unit());
        for (child, sizes) in children {
            let samples: ByKind =
                from_fn(|kind| visit.samples[kind] * (sizes[kind] / totals[kind]));
            // An only child gets its parent's whole sample, which rounding can leave just below 1.
            let sum: f64 = samples.iter().sum();
            let chance = if sum > 0.999_999 { 1.0 } else { sum };
            if sampler.selects(chance, tally) {
                let samples = samples.map(|samples| samples / chance);
                visits.push(Visit { samples, ..child }.selected_with(chance, tally));
            }
        }
        Ok(())
    }
}

/// Kept out of line, so that its large body is compiled once.
#[inline(never)]
fn enter<K: Kernel>(kernel: K, search: &mut Search<K, Discard>, branch: usize) -> Result<()> {
    kernel.with_cpu_features(
        #[inline(always)]
        || search.enter_branch(branch),
    )
}

fn shape<K: Kernel>(kernel: K, search: &Search<K, Discard>) -> NodeShape {
    kernel.with_cpu_features(
        #[inline(always)]
        || search.shape(),
    )
}
