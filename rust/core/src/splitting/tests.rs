//! The promises of the splitter.

use proptest::prelude::*;

use super::*;
use crate::random::Random;
use crate::testing::{contexts, seeded};
use crate::{Context, Control, Error, Labelsets};

/// How many rows of each labelset each part has.
fn table(context: &Context, part_of_row: &[u32], n_parts: usize) -> Vec<Vec<usize>> {
    let labelsets = Labelsets::new(context);
    let mut table = vec![vec![0; n_parts]; labelsets.counts.len()];
    for (&set, &part) in labelsets.of_row.iter().zip(part_of_row) {
        table[set as usize][part as usize] += 1;
    }
    table
}

fn is_rounding(cell: usize, numerator: usize, denominator: usize) -> bool {
    (numerator / denominator..=numerator.div_ceil(denominator)).contains(&cell)
}

fn folds(n_rows: usize, n_folds: usize) -> Parts {
    let sizes = (0..n_folds).map(|fold| n_rows / n_folds + usize::from(fold < n_rows % n_folds));
    Parts::new(sizes.collect(), vec![(1, n_folds as u64); n_folds], n_rows).unwrap()
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn any_sizes_are_exact_and_every_cell_is_a_rounding(
        context in contexts(42..90, 0..5),
        sizes in prop::collection::vec(1..8usize, 1..7),
        stretch: bool,
        seed: u64,
    ) {
        let (n_rows, total) = (context.n_rows(), sizes.iter().sum::<usize>());
        let shares = sizes.iter().map(|&size| (size as u64, total as u64)).collect();
        // Unstretched, the shares are far from the sizes and must give way.
        let sizes = sizes.iter().map(|size| if stretch { size * n_rows / total } else { *size });
        let parts = Parts::new(sizes.collect(), shares, n_rows).unwrap();
        let part_of_row = split_rows(&context, Extras::default(), &parts, seed, &Control::default()).unwrap();
        let table = table(&context, &part_of_row, parts.len());
        for (part, &size) in parts.sizes.iter().enumerate() {
            prop_assert_eq!(table.iter().map(|cells| cells[part]).sum::<usize>(), size);
            for cells in &table {
                prop_assert!(is_rounding(cells[part], cells.iter().sum::<usize>() * size, n_rows));
            }
        }
    }

    #[test]
    fn folds_have_a_rounding_of_one_kth_of_each_labelset(
        context in contexts(12..70, 0..5),
        n_folds in 2..13usize,
        seed: u64,
    ) {
        let parts = folds(context.n_rows(), n_folds);
        let part_of_row = split_rows(&context, Extras::default(), &parts, seed, &Control::default()).unwrap();
        for cells in table(&context, &part_of_row, n_folds) {
            prop_assert!(cells.iter().all(|&cell| is_rounding(cell, cells.iter().sum(), n_folds)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn groups_stay_whole_and_no_part_is_empty(
        context in contexts(12..40, 0..5),
        n_groups in 4..12usize,
        seed: u64,
    ) {
        let (n_rows, mut random) = (context.n_rows(), Random::new(seed));
        let group = |row| if row < n_groups { row } else { random.below(2) };
        let groups: Vec<usize> = (0..n_rows).map(group).collect();
        let part_of_row =
            split_groups(&context, Extras::default(), &groups, &folds(n_rows, 4), seed, &Control::default()).unwrap();
        prop_assert!((0..n_rows).all(|row| part_of_row[row] == part_of_row[groups[row]]));
        prop_assert!((0..4).all(|part| part_of_row.contains(&part)));
    }
}

#[test]
fn cancelled_work_stops() {
    let (context, control) = (crate::testing::random_context(20, 4, 0.5, 0), Control::default());
    control.cancel();
    assert_eq!(
        split_rows(&context, Extras::default(), &folds(20, 3), 0, &control),
        Err(Error::Cancelled)
    );
}

#[test]
fn unsound_parts_are_refused() {
    for (sizes, shares) in [(vec![], vec![]), (vec![0], vec![(1, 2)]), (vec![9], vec![(1, 1)])] {
        assert!(matches!(Parts::new(sizes, shares, 8), Err(Error::Input(_))));
    }
    assert!(matches!(Parts::new(vec![4], vec![(1, 0)], 8), Err(Error::Input(_))));
}

#[test]
fn extras_that_do_not_fit_the_context_are_refused() {
    let context = crate::testing::random_context(20, 4, 0.5, 0);
    let (zeros, too_few_rows) = (vec![0; context.n_ones()], context.take(0..19));
    for extras in [
        Extras { counts: Some(&[1]), strata: None },
        Extras { counts: Some(&zeros), strata: None },
        Extras { counts: None, strata: Some(&too_few_rows) },
    ] {
        let result = split_rows(&context, extras, &folds(20, 2), 0, &Control::default());
        assert!(matches!(result, Err(Error::Input(_))));
    }
}

#[test]
fn the_largest_counts_are_balanced_without_overflow() {
    let mut context = Context::new(1);
    (0..8).for_each(|_| context.push_row([0]));
    let counts = [u64::MAX, u64::MAX, u64::MAX, u64::MAX, 1, 1, 1, 1];
    let extras = Extras { counts: Some(&counts), strata: None };
    let part_of_row = split_rows(&context, extras, &folds(8, 4), 0, &Control::default()).unwrap();
    assert!((0..4).all(|part| part_of_row[..4].contains(&part)));
}
