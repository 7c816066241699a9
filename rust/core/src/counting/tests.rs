//! The search against a naive oracle, on every path that this CPU can run.

use std::collections::BTreeSet;
use std::sync::Mutex;

use proptest::prelude::*;
use proptest::sample::select;

use super::{Problem, factors};
use crate::kernel::CpuPath;
use crate::random::Random;
use crate::testing::{random_context, seeded};
use crate::{Context, Control};

/// Every intent, as the intersections of labelsets, with its support.
pub(super) fn oracle(context: &Context) -> Vec<(Vec<u32>, u32)> {
    let mut intents = BTreeSet::from([context.intent([])]);
    for row in context.rows().collect::<BTreeSet<_>>() {
        let meet = |intent: &Vec<u32>| {
            intent.iter().copied().filter(|label| row.binary_search(label).is_ok()).collect()
        };
        intents.extend(intents.iter().map(meet).collect::<Vec<_>>());
    }
    intents
        .into_iter()
        .map(|intent| (context.extent(&intent).len() as u32, intent))
        .map(|(n, intent)| (intent, n))
        .collect()
}

/// The search of `context` as it is given, and transposed.
pub(super) fn both_ways(context: &Context, min_support: usize) -> [Problem; 2] {
    [Problem::as_given, Problem::transposed]
        .map(|prepare| prepare(context, min_support, &Control::default()).unwrap())
}

fn count(problem: &Problem, threads: usize, path: CpuPath) -> u64 {
    problem.count_up_to(u64::MAX, threads, path, &Control::default()).unwrap().unwrap()
}

fn sorted_concepts(problem: &Problem, threads: usize, path: CpuPath) -> Vec<(Vec<u32>, u32)> {
    let found = Mutex::new(Vec::new());
    let keep = |batch: super::Batch| {
        found
            .lock()
            .unwrap()
            .extend(batch.iter().map(|(intent, support)| (intent.to_vec(), support)));
        true
    };
    problem.list(threads, path, &Control::default(), &keep).unwrap();
    let mut found = found.into_inner().unwrap();
    found.sort();
    found
}

/// Sizes on both sides of each boundary of a table, a word and a stripe, at densities that keep the
/// lattice small enough for the oracle. Half of the contexts repeat some rows many times, and a
/// third have a few long rows.
pub(super) fn shapes() -> impl Strategy<Value = Context> {
    let edge = || prop_oneof![0..4usize, 8..19usize, 30..35usize, 62..67usize, 126..131usize];
    let shape = prop_oneof![
        (0..14usize, 0..14usize, 0.0..1.0),
        (edge(), edge(), 0.0..0.14),
        (edge(), 0..12usize, 0.0..1.0),
        (0..14usize, edge(), 0.0..1.0),
        (18..40usize, 18..30usize, 0.2..0.5),
        (20..26usize, 200..330usize, 0.1..0.3),
        (150..700usize, 9..12usize, 0.4..0.95),
        (70..130usize, 14..17usize, 0.6..0.8),
        (300..900usize, 24..40usize, 0.04..0.1),
        (200..600usize, 200..600usize, 0.002..0.015),
    ];
    (shape, any::<u64>()).prop_map(|((n_rows, n_labels, density), seed)| {
        let (mut context, mut random) =
            (random_context(n_rows, n_labels, density, seed), Random::new(!seed));
        for _ in 0..random.below(15).saturating_sub(9) {
            context.push_row((0..n_labels as u32).filter(|_| random.unit() < 0.6));
        }
        if density < 0.015 && random.below(2) == 0 {
            context = with_common_labels(&context, &mut random);
        }
        let repeats = random.below(2) == 0;
        let mut times = || if repeats && random.below(4) == 0 { 1 + random.below(9) } else { 1 };
        context.take((0..context.n_rows()).flat_map(|row| std::iter::repeat_n(row, times())))
    })
}

/// `context` with two more labels that half of the rows have, so that its nodes are tall and wide.
fn with_common_labels(context: &Context, random: &mut Random) -> Context {
    let n_labels = context.n_labels() as u32;
    let mut wider = Context::new(context.n_labels() + 2);
    for row in context.rows() {
        wider.push_row(
            row.iter().copied().chain((n_labels..n_labels + 2).filter(|_| random.below(2) == 0)),
        );
    }
    wider
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn counts_and_lists_match_the_oracle(
        context in shapes(), share in 0.0..0.6, threads in 1..4usize, path in select(CpuPath::available())
    ) {
        let (concepts, n_rows) = (oracle(&context), context.n_rows());
        let some = (share * n_rows as f64) as usize;
        for min_support in [0, 1, 2, 3, 7, some, some / 4, n_rows, n_rows + 1] {
            let mut frequent = concepts.clone();
            frequent.retain(|&(_, support)| support as usize >= min_support);
            for problem in both_ways(&context, min_support) {
                prop_assert_eq!(count(&problem, threads, path), frequent.len() as u64);
                prop_assert!(sorted_concepts(&problem, threads, path) == frequent);
            }
        }
    }

    #[test]
    fn tasks_add_up_and_are_the_same_on_every_path(
        context in shapes(), min_support in 0..6usize, budget in 0..300u64, way in 0..2usize
    ) {
        let control = Control::default();
        let problem = &both_ways(&context, min_support)[way];
        let mut total = problem.count_outside_tasks(&control).unwrap();
        let mut tasks = vec![problem.root()];
        while let Some(task) = tasks.pop() {
            let run = |path| problem.run(task.clone(), budget, path, &control).unwrap();
            let (found, left) = run(CpuPath::fastest());
            prop_assert_eq!(&run(CpuPath::Portable), &(found, left.clone()));
            total += found;
            tasks.extend(left);
        }
        prop_assert_eq!(total, count(problem, 1, CpuPath::fastest()));
    }

    /// A stored task may come from a release that searches in any other order.
    #[test]
    fn any_task_counts_what_its_labels_describe(context in shapes(), seed: u64) {
        let (control, mut random) = (Control::default(), Random::new(seed));
        let problem = Problem::as_given(&context, 0, &control).unwrap();
        let mut labels: Vec<u32> = (0..context.n_labels() as u32).collect();
        random.shuffle(&mut labels);
        let (intent, rest) = labels.split_at(random.below(3).min(labels.len()));
        let (excluded, rest) = rest.split_at(random.below(rest.len() / 2 + 1));
        let closure = context.intent(context.extent(intent).iter().map(|&row| row as usize));
        let mut branches = rest[..random.below(rest.len() + 1)].to_vec();
        branches.retain(|label| !closure.contains(label));

        let described = oracle(&problem.sets).into_iter().filter(|(labels, n_sets)| {
            let has = |label| labels.binary_search(label).is_ok();
            *n_sets >= 2 && intent.iter().all(has) && !excluded.iter().any(has) && branches.iter().any(has)
        });
        let expected = described.count() as u64;
        let mut tasks = vec![super::Task { intent: intent.to_vec(), excluded: excluded.to_vec(), branches }];
        let mut total = 0;
        while let Some(task) = tasks.pop() {
            let (found, left) = problem.run(task, u64::MAX, CpuPath::fastest(), &control).unwrap();
            total += found;
            tasks.extend(left);
        }
        prop_assert_eq!(total, expected);
    }

    #[test]
    fn factors_multiply(rows in 0..11usize, labels in 0..11usize, density in 0.7..1.0, seed: u64) {
        let context = random_context(rows, labels, density, seed);
        if let Some(factors) = factors(&context, &Control::default()).unwrap() {
            prop_assert!(factors.len() >= 2);
            let product: usize = factors.iter().map(|factor| oracle(factor).len()).product();
            prop_assert_eq!(product, oracle(&context).len());
        }
    }

    #[test]
    fn enough_samples_make_an_estimate_exact(context in shapes(), min_support in 0..6usize, way in 0..2usize) {
        let (control, path) = (Control::default(), CpuPath::fastest());
        let problem = &both_ways(&context, min_support)[way];
        let estimate = problem.estimate(1 << 60, None, 0, 2, path, &control).unwrap();
        prop_assert!(estimate.is_exact);
        prop_assert_eq!(estimate.concepts, count(problem, 1, path) as f64);
    }
}

#[test]
fn a_pass_is_unbiased() {
    let control = Control::default();
    for (context, samples) in
        [(random_context(300, 40, 0.3, 1), 32), (random_context(500, 300, 0.04, 2), 8)]
    {
        let (problem, path) =
            (Problem::as_given(&context, 0, &control).unwrap(), CpuPath::fastest());
        let pass =
            |seed| problem.probe(f64::from(samples), u64::MAX, seed, path, &control).unwrap();
        assert!(pass(0).is_sample);
        let mean = (0..200).map(|seed| pass(seed).concepts).sum::<f64>() / 200.0;
        let in_tree = count(&problem, 1, path) - problem.count_outside_tasks(&control).unwrap();
        let error = mean / in_tree as f64 - 1.0;
        assert!(error.abs() < 0.03, "{error}");
    }
}

#[test]
fn an_estimate_keeps_to_its_budget_and_is_the_same_on_any_threads() {
    let control = Control::default();
    let mut with_long_rows = random_context(3000, 3000, 0.001, 5);
    random_context(4, 3000, 0.6, 6)
        .rows()
        .for_each(|row| with_long_rows.push_row(row.iter().copied()));
    for context in
        [random_context(150, 150, 0.9, 3), random_context(600, 200, 0.2, 4), with_long_rows]
    {
        let problem = Problem::as_given(&context, 0, &control).unwrap();
        for budget in [0, 3_000, 30_000, 100_000, 300_000] {
            let estimate = |threads, path| {
                problem.estimate(1000, Some(budget), budget, threads, path, &control).unwrap()
            };
            let found = estimate(1, CpuPath::fastest());
            assert_eq!(found, estimate(3, CpuPath::Portable));
            assert!(found.spent <= budget + context.n_ones() as u64 / 4);
            assert!(found.is_lower_bound || budget > 0);
        }
    }
}

#[test]
fn a_search_as_deep_as_there_are_labels_goes_on() {
    let mut contranominal = Context::new(700);
    (0..700).for_each(|row| contranominal.push_row((0..700).filter(|&label| label != row)));
    let control = Control::default();
    let problem = Problem::as_given(&contranominal, 2, &control).unwrap();
    assert_eq!(problem.count_up_to(300_000, 2, CpuPath::fastest(), &control), Ok(None));
}
