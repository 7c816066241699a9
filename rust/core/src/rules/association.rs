//! Association rules that are more confident than every rule with a part of their premise.
//!
//! Of the rules that make another one redundant, the most confident with the shortest premise is
//! itself kept. So the search makes one pass for each size of premise, compares with the rules of
//! the earlier passes alone, and never stores the frequent sets.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::columns::{Column, Columns, Projector, RankedContext};
use super::run_tasks;
use crate::control::with_threads;
use crate::kernel::CpuPath;
use crate::{Context, Control, Error, Result};

#[derive(Debug, Clone)]
pub struct RuleOptions {
    pub min_support: u32,
    pub min_confidence: f64,
    pub max_premise: usize,
    /// For each label of the context, whether a rule may conclude it.
    pub is_conclusion: Vec<bool>,
    pub max_rules: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct AssociationRule {
    /// In ascending order.
    pub premise: Vec<u32>,
    pub conclusion: u32,
    /// The rows with the premise and the conclusion.
    pub support: u32,
    pub premise_support: u32,
}

/// The rules by descending support and confidence, and then by their labels.
pub fn association_rules(
    context: &Context,
    options: &RuleOptions,
    threads: usize,
    path: CpuPath,
    control: &Control,
) -> Result<Vec<AssociationRule>> {
    // A rule on no row is no more confident than the empty premise.
    let min_support = options.min_support.max(1);
    let data = &RankedContext::new(context, min_support, control)?;
    let labels = 0..data.n_labels() as u32;
    let is_conclusion: Vec<bool> =
        labels.map(|label| options.is_conclusion[data.original(label) as usize]).collect();
    let (mut rules, mut kept) = (Vec::new(), KeptRules::new(data));
    let is_not_universal = |&label: &u32| data.support(label) < data.n_rows();
    let mut rarest: Vec<u32> = (0..data.n_labels() as u32).filter(is_not_universal).collect();
    with_threads(threads, || {
        for premise_size in 1..=options.max_premise {
            let pass = &Pass {
                data,
                options,
                min_support,
                is_conclusion: &is_conclusion,
                premise_size,
                kept: &kept,
                n_shorter: rules.len(),
                n_rules: AtomicUsize::new(rules.len()),
                control,
            };
            let new_worker = || (Projector::new(data, path), Found::default());
            let workers = run_tasks(rarest.len(), new_worker, |(projector, found), task| {
                pass.search_label(rarest[task as usize], projector, found)
            })?;
            pass.check()?;
            rarest.clear();
            for (_, found) in workers {
                found.rules.iter().for_each(|rule| kept.insert(rule));
                rules.extend(found.rules);
                rarest.extend(found.unfinished);
            }
            if rarest.is_empty() {
                break;
            }
            rarest.sort_unstable();
        }
        Ok(())
    })?;
    for rule in &mut rules {
        data.restore(&mut rule.premise);
        rule.conclusion = data.original(rule.conclusion);
    }
    let key = |rule: &AssociationRule| (Reverse(rule.support), rule.premise_support);
    rules.sort_unstable_by(|a, b| key(a).cmp(&key(b)).then_with(|| a.cmp(b)));
    Ok(rules)
}

/// The confidence of a rule as a fraction, so that two can be compared exactly.
#[derive(Clone, Copy)]
struct Confidence {
    support: u32,
    premise_support: u32,
}

impl Confidence {
    const ZERO: Self = Self { support: 0, premise_support: 1 };

    fn is_at_least(self, other: Self) -> bool {
        u64::from(self.support) * u64::from(other.premise_support)
            >= u64::from(other.support) * u64::from(self.premise_support)
    }
}

/// For each conclusion, a tree of the premises. Its root has the number of the conclusion.
struct KeptRules {
    children: FxHashMap<(usize, u32), usize>,
    /// The confidence of the rule that ends at each node, or 0 where none does.
    confidences: Vec<Confidence>,
}

impl KeptRules {
    fn new(data: &RankedContext) -> Self {
        let share =
            |label| Confidence { support: data.support(label), premise_support: data.n_rows() };
        let shares = (0..data.n_labels() as u32).map(share);
        Self { children: FxHashMap::default(), confidences: shares.collect() }
    }

    fn insert(&mut self, rule: &AssociationRule) {
        let mut node = rule.conclusion as usize;
        for &label in &rule.premise {
            node = *self.children.entry((node, label)).or_insert_with(|| {
                self.confidences.push(Confidence::ZERO);
                self.confidences.len() - 1
            });
        }
        self.confidences[node] =
            Confidence { support: rule.support, premise_support: rule.premise_support };
    }

    /// Whether some of `labels` lead from `node` to a rule of at least that confidence.
    fn has_as_confident(&self, node: usize, labels: &[u32], confidence: Confidence) -> bool {
        self.confidences[node].is_at_least(confidence)
            || labels.iter().enumerate().any(|(at, &label)| {
                let child = self.children.get(&(node, label));
                child.is_some_and(|&child| {
                    self.has_as_confident(child, &labels[at + 1..], confidence)
                })
            })
    }
}

/// One thread's part of a pass.
#[derive(Default)]
struct Found {
    rules: Vec<AssociationRule>,
    /// The labels that may be the rarest in a premise of the next pass.
    unfinished: Vec<u32>,
}

impl Found {
    fn continue_with(&mut self, label: u32) {
        if self.unfinished.last() != Some(&label) {
            self.unfinished.push(label);
        }
    }
}

/// The search for the rules with one size of premise.
struct Pass<'a> {
    data: &'a RankedContext,
    options: &'a RuleOptions,
    min_support: u32,
    is_conclusion: &'a [bool],
    premise_size: usize,
    kept: &'a KeptRules,
    n_shorter: usize,
    n_rules: AtomicUsize,
    control: &'a Control,
}

impl Pass<'_> {
    fn search_label(&self, label: u32, projector: &mut Projector, found: &mut Found) -> Result<()> {
        self.check()?;
        if self.premise_size > 1 {
            let node = projector.of_label(label, self.min_support);
            return self.extend(&[label], &node, projector, found);
        }
        let support = self.data.support(label);
        for (conclusion, both) in projector.count_with(label, self.min_support) {
            if conclusion < label && both < support {
                found.continue_with(label);
            }
            if conclusion != label && self.is_conclusion[conclusion as usize] {
                let confidence = Confidence { support: both, premise_support: support };
                self.offer(&[label], conclusion, confidence, found);
            }
        }
        Ok(())
    }

    /// Puts more frequent labels before `premise`, whose rows `node` has. A label on all these rows
    /// has no column: it would add nothing to the premise, and no longer premise predicts it better.
    fn extend(
        &self,
        premise: &[u32],
        node: &Columns,
        projector: &mut Projector,
        found: &mut Found,
    ) -> Result<()> {
        let candidates = &node.columns[..node.columns.partition_point(|c| c.label < premise[0])];
        let conclusions = || node.columns.iter().filter(|c| self.is_conclusion[c.label as usize]);
        let n_missing = self.premise_size - premise.len();
        if candidates.len() < n_missing || conclusions().next().is_none() {
            return Ok(());
        }
        let mut longer = [&[0], premise].concat();
        if n_missing > 1 {
            let mut child = Columns::default();
            for pivot in &candidates[n_missing - 1..] {
                self.check()?;
                let wanted = |label| label < pivot.label || self.is_conclusion[label as usize];
                projector.narrow(node, pivot, self.min_support, wanted, &mut child);
                longer[0] = pivot.label;
                self.extend(&longer, &child, projector, found)?;
            }
            return Ok(());
        }
        if candidates.len() > 1 {
            found.continue_with(premise[premise.len() - 1]);
        }
        self.control.advance(candidates.len() as u64);
        // Rounded down, since `offer` decides.
        let least = |last: &Column| (f64::from(last.support) * self.options.min_confidence) as u32;
        let lasts: Vec<_> =
            candidates.iter().map(|last| (last, least(last).max(self.min_support))).collect();
        for conclusion in conclusions() {
            self.check()?;
            projector.overlaps(node, conclusion, &lasts, |last, both| {
                longer[0] = last.label;
                let confidence = Confidence { support: both, premise_support: last.support };
                self.offer(&longer, conclusion.label, confidence, found);
            });
        }
        Ok(())
    }

    fn offer(&self, premise: &[u32], conclusion: u32, confidence: Confidence, found: &mut Found) {
        let Confidence { support, premise_support } = confidence;
        // The quotient is rounded as the option was, so that 9 of 10 reach 0.9, and 2 of 3 reach 2/3.
        if f64::from(support) / f64::from(premise_support) >= self.options.min_confidence
            && !self.kept.has_as_confident(conclusion as usize, premise, confidence)
        {
            let premise = premise.to_vec();
            found.rules.push(AssociationRule { premise, conclusion, support, premise_support });
            self.n_rules.fetch_add(1, Relaxed);
        }
    }

    fn check(&self) -> Result<()> {
        let max_rules = self.options.max_rules;
        if self.n_rules.load(Relaxed) <= max_rules {
            return self.control.check();
        }
        let shorter = match self.premise_size - 1 {
            0 => String::new(),
            size => format!(" With max_premise={size}, the number of rules is {}.", self.n_shorter),
        };
        Err(Error::TooLarge(format!(
            "There are more rules than max_rules={max_rules}. Raise min_support or \
             min_confidence, choose fewer conclusions, or raise max_rules.{shorter}"
        )))
    }
}
