//! Both searches against their definitions, over all sets of a few labels.

use proptest::prelude::*;

use super::*;
use crate::kernel::CpuPath;
use crate::testing::{contexts, random_context, seeded};
use crate::{Context, Control, Error};

fn mask(labels: &[u32]) -> u32 {
    labels.iter().map(|label| 1 << label).sum()
}

/// The support and the closure of every set of labels.
fn supports_and_closures(context: &Context) -> Vec<(u32, u32)> {
    let (rows, all): (Vec<_>, u32) =
        (context.rows().map(mask).collect(), (1 << context.n_labels()) - 1);
    let of_set = |set: u32| {
        let extent = rows.iter().filter(|&row| row & set == set);
        extent.fold((0, all), |(support, closure), row| (support + 1, closure & row))
    };
    (0..=all).map(of_set).collect()
}

fn naive_basis(context: &Context, min_support: u32) -> Vec<(u32, u32, u32)> {
    let mut rules: Vec<(u32, u32, u32)> = Vec::new();
    for (set, (support, closure)) in (0..).zip(supports_and_closures(context)) {
        let holds =
            |&(premise, conclusion, _): &_| premise & set != premise || conclusion & !set == 0;
        if closure != set && rules.iter().all(holds) {
            rules.push((set, closure & !set, support));
        }
    }
    rules.retain(|rule| rule.2 >= min_support);
    rules
}

fn naive_rules(context: &Context, options: &RuleOptions) -> Vec<AssociationRule> {
    let (sets, labels) = (supports_and_closures(context), 0..context.n_labels() as u32);
    let mut rules = Vec::new();
    for set in (1..sets.len()).filter(|set| set.count_ones() as usize <= options.max_premise) {
        for conclusion in labels.clone().filter(|&label| set >> label & 1 == 0) {
            let fraction = |set: usize| (sets[set | 1 << conclusion].0, sets[set].0);
            let (support, premise_support) = fraction(set);
            let parts = (0..set).filter(|part| part & set == *part);
            if options.is_conclusion[conclusion as usize]
                && support >= options.min_support
                && f64::from(support) / f64::from(premise_support) >= options.min_confidence
                && parts.map(fraction).all(|(a, b)| support * b > a * premise_support)
            {
                let premise = labels.clone().filter(|&label| set >> label & 1 == 1).collect();
                rules.push(AssociationRule { premise, conclusion, support, premise_support });
            }
        }
    }
    rules.sort();
    rules
}

fn paths() -> impl Strategy<Value = CpuPath> {
    prop::sample::select(CpuPath::available())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_basis_has_the_pseudo_intents(
        context in prop_oneof![contexts(0..16, 0..12), contexts(0..200, 6..12)],
        min_support in prop_oneof![Just(0), 0..6u32], threads in 1..4usize, path in paths(),
    ) {
        let expected = naive_basis(&context, min_support);
        let basis = |max_rules| {
            canonical_basis(&context, min_support, max_rules, threads, path, &Control::default())
        };
        let Basis { premises, conclusions, supports } = basis(expected.len()).unwrap();
        let mut found: Vec<_> = (0..supports.len())
            .map(|at| (mask(premises.row(at)), mask(conclusions.row(at)), supports[at]))
            .collect();
        found.sort_unstable();
        prop_assert_eq!(&found, &expected);
        if !expected.is_empty() {
            prop_assert!(matches!(basis(expected.len() / 2), Err(Error::TooLarge(_))));
        }
    }

    #[test]
    fn the_rules_are_those_of_the_definition(
        context in contexts(0..200, 0..9), min_support in 0..6u32, max_premise in 1..7usize,
        tenths in 0..=10u32, chosen in prop_oneof![Just(u32::MAX), any::<u32>()],
        threads in 1..4usize, path in paths(),
    ) {
        let mut options = RuleOptions {
            min_support,
            min_confidence: f64::from(tenths) / 10.0,
            max_premise,
            is_conclusion: (0..context.n_labels()).map(|label| chosen >> label & 1 == 1).collect(),
            max_rules: 0,
        };
        let expected = naive_rules(&context, &options);
        let mut rules = |max_rules| {
            options.max_rules = max_rules;
            association_rules(&context, &options, threads, path, &Control::default())
        };
        let mut found = rules(expected.len()).unwrap();
        found.sort();
        prop_assert_eq!(&found, &expected);
        if !expected.is_empty() {
            prop_assert!(matches!(rules(expected.len() - 1), Err(Error::TooLarge(_))));
        }
    }
}

#[test]
fn tasks_that_wait_for_one_another_can_be_cancelled() {
    let (context, control) = (random_context(300, 60, 0.9, 0), Control::default());
    std::thread::scope(|scope| {
        let search = || canonical_basis(&context, 0, usize::MAX, 4, CpuPath::fastest(), &control);
        let running = scope.spawn(search);
        while control.progress().0 < 10_000 {
            std::thread::yield_now();
        }
        control.cancel();
        assert_eq!(running.join().unwrap(), Err(Error::Cancelled));
    });
}
