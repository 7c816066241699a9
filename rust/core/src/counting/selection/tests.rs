//! Each selection against filtering and sorting all concepts, on every path that this CPU can run.

use std::cmp::Reverse;
use std::sync::Mutex;

use proptest::prelude::*;
use proptest::sample::select;

use super::{Ranking, Selection};
use crate::counting::tests::{both_ways, oracle, shapes};
use crate::counting::{Batch, Problem};
use crate::kernel::CpuPath;
use crate::testing::seeded;
use crate::{Context, Control, Result};

type Concept = (Vec<u32>, u32);

fn selections() -> impl Strategy<Value = Selection> {
    let min_support = prop_oneof![0..4usize, 0..40usize];
    let min_size = prop_oneof![0..2usize, 0..7usize];
    let max_size = prop_oneof![Just(usize::MAX), 0..9usize];
    (min_support, min_size, max_size).prop_map(|(min_support, min_size, max_size)| Selection {
        min_support,
        min_size,
        max_size,
    })
}

fn selected(context: &Context, selection: Selection) -> Vec<Concept> {
    let mut concepts = oracle(context);
    concepts.retain(|(intent, support)| {
        *support as usize >= selection.min_support && selection.allows_size(intent.len())
    });
    concepts
}

/// The largest support of a concept below that of `intent`, if there is one.
fn support_below(context: &Context, intent: &[u32]) -> Option<u32> {
    let counts =
        context.take(context.extent(intent).iter().map(|&row| row as usize)).label_counts();
    (0..).zip(counts).filter(|(label, _)| !intent.contains(label)).map(|(_, count)| count).max()
}

fn sorted(list: impl FnOnce(&(dyn Fn(Batch) -> bool + Sync)) -> Result<()>) -> Vec<Concept> {
    let found = Mutex::new(Vec::new());
    list(&|batch| {
        let concepts = batch.iter().map(|(intent, support)| (intent.to_vec(), support));
        found.lock().unwrap().extend(concepts);
        true
    })
    .unwrap();
    let mut found = found.into_inner().unwrap();
    found.sort();
    found
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn size_limits_hold_in_either_orientation(
        context in shapes(), selection in selections(), threads in 1..4usize, path in select(CpuPath::available())
    ) {
        let (expected, control) = (selected(&context, selection), &Control::default());
        prop_assert!(sorted(|keep| selection.list(&context, threads, path, control, keep)) == expected);
        for problem in both_ways(&context, selection.min_support) {
            let problem: Problem = selection.limit(problem);
            prop_assert!(sorted(|keep| problem.list(threads, path, control, keep)) == expected);
        }
    }

    #[test]
    fn maximal_concepts_have_no_frequent_one_below(
        context in shapes(), selection in selections(), threads in 1..4usize, path in select(CpuPath::available())
    ) {
        let (mut expected, control) = (selected(&context, selection), &Control::default());
        expected.retain(|(intent, _)| {
            support_below(&context, intent).is_none_or(|below| (below as usize) < selection.min_support)
        });
        prop_assert!(sorted(|keep| selection.list_maximal(&context, threads, path, control, keep)) == expected);
    }

    #[test]
    fn the_top_is_the_start_of_all_concepts_in_order(
        context in shapes(), selection in selections(), threads in 1..4usize, path in select(CpuPath::available())
    ) {
        let with_stability = |(intent, support): Concept| {
            (support - support_below(&context, &intent).unwrap_or(0), support, intent)
        };
        let mut all: Vec<_> = selected(&context, selection).into_iter().map(with_stability).collect();
        all.sort_by_key(|&(_, support, _)| Reverse(support));
        for ranking in [Ranking::Support, Ranking::Stability] {
            if ranking == Ranking::Stability {
                all.sort_by_key(|&(stability, ..)| Reverse(stability));
            }
            for n in [0, 1, 5, 60, usize::MAX] {
                let top = selection.top(&context, n, ranking, threads, path, &Control::default());
                let found = top.unwrap().into_iter().map(|top| (top.stability, top.support, top.intent));
                prop_assert!(found.eq(all.iter().take(n).cloned()), "{:?} {}", ranking, n);
            }
        }
    }
}
