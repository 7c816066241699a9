//! The canonical basis of Duquenne and Guigues: one rule for each pseudo-intent.
//!
//! As in LinCbO, the search adds one label at a time to an intent, in an order that reaches every
//! set after its subsets. It applies the rules found so far. What results is an intent or a
//! pseudo-intent, and the rows tell which.
//!
//! A node has *candidates*, the labels that the sets below it may add. The child of one candidate
//! may add only those before it. Each node passes on just the rules whose premises its child can
//! still reach, so most nodes look at few rules.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::columns::{Column, Columns, Projector, RankedContext};
use super::run_tasks;
use crate::control::with_threads;
use crate::kernel::CpuPath;
use crate::{Context, Control, Error, Result};

/// The most labels in all premises and conclusions together.
const MAX_LABELS: usize = 100_000_000;

/// One rule a row, by descending support, and then by the size and the labels of the premise.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Basis {
    pub premises: Context,
    /// What the closure of each premise adds to it.
    pub conclusions: Context,
    pub supports: Vec<u32>,
}

#[derive(Clone)]
struct Rule {
    premise: Vec<u32>,
    /// Left empty at a support of 0, where it is every other label.
    conclusion: Vec<u32>,
    support: u32,
}

/// The rules of the basis whose premise at least `min_support` rows have.
pub fn canonical_basis(
    context: &Context,
    min_support: u32,
    max_rules: usize,
    threads: usize,
    path: CpuPath,
    control: &Control,
) -> Result<Basis> {
    let data = &RankedContext::new(context, min_support, control)?;
    let labels = 0..data.n_labels() as u32;
    let universal: Vec<u32> = labels.take_while(|&at| data.support(at) == data.n_rows()).collect();
    let search = Search {
        data,
        min_support,
        max_rules,
        n_universal: universal.len() as u32,
        rules_of_task: (0..data.n_labels()).map(|_| OnceLock::new()).collect(),
        n_rules: AtomicUsize::new(0),
        n_labels_in_rules: AtomicUsize::new(0),
        control,
    };
    let mut rules = Vec::new();
    if !universal.is_empty() {
        rules.push(search.new_rule(&[], &universal, data.n_rows()));
    }
    with_threads(threads, || {
        run_tasks(data.n_labels(), || Worker::new(&search, path), Worker::run_task).map(drop)
    })?;
    search.check()?;
    rules.extend(search.rules_of_task.into_iter().filter_map(OnceLock::into_inner).flatten());
    sorted_basis(rules, data, context.n_labels(), control)
}

fn sorted_basis(
    mut rules: Vec<Rule>,
    data: &RankedContext,
    n_labels: usize,
    control: &Control,
) -> Result<Basis> {
    for rule in &mut rules {
        data.restore(&mut rule.premise);
        data.restore(&mut rule.conclusion);
    }
    let key = |rule: &Rule| (Reverse(rule.support), rule.premise.len());
    rules.sort_unstable_by(|a, b| key(a).cmp(&key(b)).then_with(|| a.premise.cmp(&b.premise)));
    let supports = rules.iter().map(|rule| rule.support).collect();
    let (mut premises, mut conclusions) = (Context::new(n_labels), Context::new(n_labels));
    for Rule { premise, mut conclusion, support } in rules {
        control.check()?;
        if support == 0 {
            conclusion.reserve(n_labels);
            let mut start = 0;
            for &end in premise.iter().chain(&[n_labels as u32]) {
                conclusion.extend(start..end);
                start = end + 1;
            }
        }
        premises.push_row(premise);
        conclusions.push_row(conclusion);
    }
    Ok(Basis { premises, conclusions, supports })
}

/// What the threads share.
struct Search<'a> {
    data: &'a RankedContext,
    min_support: u32,
    max_rules: usize,
    /// The labels on every row, which come first.
    n_universal: u32,
    /// For each label, once its task has ended, the rules in whose premise it is the last label.
    rules_of_task: Vec<OnceLock<Vec<Rule>>>,
    n_rules: AtomicUsize,
    n_labels_in_rules: AtomicUsize,
    control: &'a Control,
}

impl Search<'_> {
    fn new_rule(&self, premise: &[u32], conclusion: &[u32], support: u32) -> Rule {
        let size = match support {
            0 => self.data.n_labels(),
            _ => premise.len() + conclusion.len(),
        };
        self.n_rules.fetch_add(1, Relaxed);
        self.n_labels_in_rules.fetch_add(size, Relaxed);
        let conclusion = if support == 0 { Vec::new() } else { conclusion.to_vec() };
        Rule { premise: premise.to_vec(), conclusion, support }
    }

    fn check(&self) -> Result<()> {
        let remedy = match self.min_support {
            0 => "Raise min_support, where 1 leaves out the premises that no row has",
            _ => "Raise min_support",
        };
        if self.n_rules.load(Relaxed) > self.max_rules {
            return Err(Error::TooLarge(format!(
                "The basis has more rules than max_rules={}. {remedy}, or raise max_rules.",
                self.max_rules
            )));
        }
        if self.n_labels_in_rules.load(Relaxed) > MAX_LABELS {
            return Err(Error::TooLarge(format!(
                "The rules of the basis name more than {MAX_LABELS} labels in all, which is the \
                 limit. {remedy}."
            )));
        }
        self.control.check()
    }
}

/// The place of a label of the current set. Those of the candidates count from 1.
const INSIDE: u32 = 0;
/// The place of a label that no set below the current node has.
const EXCLUDED: u32 = u32::MAX;

/// A label that may be added, with its column if any row has it.
type Candidate<'a> = (u32, Option<&'a Column>);

/// Marks a task as ended when it is dropped, so that the tasks that wait for it go on even if it
/// fails. Their next check fails too.
struct EndOfTask<'a>(&'a OnceLock<Vec<Rule>>);

impl Drop for EndOfTask<'_> {
    fn drop(&mut self) {
        self.0.get_or_init(Vec::new);
    }
}

struct Worker<'a> {
    search: &'a Search<'a>,
    projector: Projector<'a>,
    /// The labels of the current set, in the order in which they were added.
    set: Vec<u32>,
    is_inside: Vec<bool>,
    /// Where each label stands among the candidates of the current node.
    places: Vec<u32>,
    /// The rules that this task has found, and those that it borrows from earlier tasks.
    rules: Vec<Cow<'a, Rule>>,
    /// Buffers to use again.
    spare: Vec<Columns>,
}

impl<'a> Worker<'a> {
    fn new(search: &'a Search<'a>, path: CpuPath) -> Self {
        let n_labels = search.data.n_labels();
        Self {
            search,
            projector: Projector::new(search.data, path),
            set: (0..search.n_universal).collect(),
            is_inside: (0..n_labels as u32).map(|label| label < search.n_universal).collect(),
            places: vec![EXCLUDED; n_labels],
            rules: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Finds the rules in whose premise `label` is the last label.
    fn run_task(&mut self, label: u32) -> Result<()> {
        let search = self.search;
        let end = EndOfTask(&search.rules_of_task[label as usize]);
        search.check()?;
        if label < search.n_universal {
            return Ok(());
        }
        let support = search.data.support(label);
        let node = self.projector.of_label(label, search.min_support);
        self.add(label);
        self.close(&node.shared, support);
        if support > 0 && node.shared.iter().all(|&shared| shared <= label) {
            let mut candidates = self.candidates(&node, |other| other < label, 0..label);
            // In the order of the tasks, so that those still running are the last to be waited for.
            candidates.sort_by_key(|&(other, _)| other);
            for &shared in node.shared.iter().filter(|&&shared| shared < label) {
                let earlier = search.rules_of_task[shared as usize].wait();
                self.rules.extend(earlier.iter().map(Cow::Borrowed));
            }
            let inherited: Vec<usize> = (0..self.rules.len()).collect();
            self.visit(&node, &candidates, &inherited, true)?;
        }
        self.shrink_to(search.n_universal as usize);
        let found = self.rules.drain(..).filter(|rule| matches!(rule, Cow::Owned(_)));
        end.0.get_or_init(|| found.map(Cow::into_owned).collect());
        Ok(())
    }

    /// Searches below the current set, an intent whose rows `node` has. All places are `EXCLUDED`
    /// before and after. The first node of a task also borrows the rules of its candidates' tasks.
    fn visit(
        &mut self,
        node: &Columns,
        candidates: &[Candidate],
        inherited: &[usize],
        is_first: bool,
    ) -> Result<()> {
        let search = self.search;
        search.control.advance(candidates.len() as u64);
        for (place, &(label, _)) in (1..).zip(candidates) {
            self.places[label as usize] = place;
        }
        let mut waiting: Vec<(u32, usize)> = (inherited.iter())
            .map(|&rule| (self.last_place(&self.rules[rule].premise), rule))
            .filter(|&(last, _)| last != INSIDE && last != EXCLUDED)
            .collect();
        waiting.sort_unstable_by_key(|&(last, _)| last);
        let mut waiting = waiting.into_iter().peekable();
        // The candidates so far that later children may add, and the rules that those can complete.
        let (mut usable, mut reachable) = (Vec::new(), Vec::new());
        let (size, mut child) = (self.set.len(), self.spare.pop().unwrap_or_default());

        for (place, &(label, column)) in (1..).zip(candidates) {
            let n_earlier = reachable.len();
            while let Some((_, rule)) = waiting.next_if(|&(last, _)| last == place) {
                if self.last_place(&self.rules[rule].premise) == place {
                    reachable.push(rule);
                }
            }
            if is_first {
                for rule in search.rules_of_task[label as usize].wait() {
                    if self.last_place(&rule.premise) == place {
                        reachable.push(self.rules.len());
                        self.rules.push(Cow::Borrowed(rule));
                    }
                }
            }
            search.check()?;
            let n_rules = self.rules.len();

            // If a label past this place comes with the set, the set belongs to another node.
            self.add(label);
            let mut last = self.apply_rules(&reachable, n_earlier, place);
            if last <= place {
                last = self.close_child(node, column, usable.is_empty(), &mut child);
            }
            if last <= place && !usable.is_empty() {
                let is_usable = |other: u32| self.places[other as usize] < place;
                let mut next = self.candidates(&child, is_usable, usable.iter().copied());
                next.sort_by_key(|(_, column)| Reverse(column.map(|column| column.support)));
                let places = self.exclude(candidates);
                self.visit(&child, &next, &reachable, false)?;
                for (&(other, _), place) in candidates.iter().zip(places) {
                    self.places[other as usize] = place;
                }
            }
            self.shrink_to(size);

            // If this candidate implies an excluded label here, it does so in every later child.
            if last == EXCLUDED {
                self.places[label as usize] = EXCLUDED;
                reachable.truncate(n_earlier);
            } else {
                usable.push(label);
                reachable.extend(n_rules..self.rules.len());
            }
        }
        self.exclude(candidates);
        self.spare.push(child);
        Ok(())
    }

    /// The labels that the current set may add, given as a test and as a list.
    fn candidates<'node>(
        &self,
        node: &'node Columns,
        is_usable: impl Fn(u32) -> bool,
        usable: impl Iterator<Item = u32>,
    ) -> Vec<Candidate<'node>> {
        let columns = node.columns.iter().filter(|column| is_usable(column.label));
        let mut found: Vec<_> = columns.map(|column| (column.label, Some(column))).collect();
        if self.search.min_support == 0 {
            let is_absent = |label: &u32| {
                !self.is_inside[*label as usize]
                    && node.columns.binary_search_by_key(label, |column| column.label).is_err()
            };
            found.extend(usable.filter(is_absent).map(|label| (label, None)));
        }
        found
    }

    /// Adds what `rules` conclude. It stops at labels past `place`, and returns their last place.
    /// Until one of the others has added a label, the first `n_earlier` cannot apply.
    fn apply_rules(&mut self, rules: &[usize], n_earlier: usize, place: u32) -> u32 {
        let mut to_try = &rules[n_earlier..];
        loop {
            let size = self.set.len();
            for &rule in to_try.iter().rev() {
                let rule = &self.rules[rule];
                if !rule.premise.iter().rev().all(|&label| self.is_inside[label as usize]) {
                    continue;
                }
                let last =
                    if rule.support == 0 { EXCLUDED } else { self.last_place(&rule.conclusion) };
                if last > place {
                    return last;
                }
                for &label in &rule.conclusion {
                    if !std::mem::replace(&mut self.is_inside[label as usize], true) {
                        self.set.push(label);
                    }
                }
            }
            if self.set.len() == size {
                return place;
            }
            to_try = rules;
        }
    }

    /// Closes the current set, whose rows are those of `column`, and puts their columns in `child`
    /// unless it is a leaf. Returns the last place of the labels that this adds.
    fn close_child(
        &mut self,
        node: &Columns,
        column: Option<&Column>,
        is_leaf: bool,
        child: &mut Columns,
    ) -> u32 {
        let Some(column) = column else {
            self.close(&[], 0);
            return EXCLUDED;
        };
        let least = if is_leaf { column.support } else { self.search.min_support.max(1) };
        self.projector.narrow(node, column, least, |_| true, child);
        let last = self.last_place(&child.shared);
        self.close(&child.shared, column.support);
        last
    }

    /// Adds the labels that the set's rows share. If it lacked any, it was a pseudo-intent.
    fn close(&mut self, shared: &[u32], support: u32) {
        let size = self.set.len();
        shared.iter().for_each(|&label| self.add(label));
        let closure_size = if support == 0 { self.is_inside.len() } else { self.set.len() };
        if size < closure_size {
            let (premise, conclusion) = self.set.split_at(size);
            self.rules.push(Cow::Owned(self.search.new_rule(premise, conclusion, support)));
        }
    }

    fn last_place(&self, labels: &[u32]) -> u32 {
        let place = |&label: &u32| match self.is_inside[label as usize] {
            true => INSIDE,
            false => self.places[label as usize],
        };
        labels.iter().map(place).fold(INSIDE, u32::max)
    }

    /// Returns the places that the candidates had.
    fn exclude(&mut self, candidates: &[Candidate]) -> Vec<u32> {
        let places = &mut self.places;
        let exclude =
            |&(label, _): &Candidate| std::mem::replace(&mut places[label as usize], EXCLUDED);
        candidates.iter().map(exclude).collect()
    }

    fn add(&mut self, label: u32) {
        if !std::mem::replace(&mut self.is_inside[label as usize], true) {
            self.set.push(label);
        }
    }

    fn shrink_to(&mut self, size: usize) {
        self.set.drain(size..).for_each(|label| self.is_inside[label as usize] = false);
    }
}
