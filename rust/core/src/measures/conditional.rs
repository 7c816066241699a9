//! Mutual information given other labels, or given the features.

use std::f64::consts::LN_2;

use super::PairTable;
use crate::{Context, Control, Labelsets, Result};

/// A row and its neighbours are the bits of one word.
pub const MAX_NEIGHBOURS: usize = 63;

/// I(`a`; b | `given`) for every label b, in one pass over the context. The labels must exist.
pub fn conditional_mutual_information(context: &Context, a: u32, given: &[u32]) -> Vec<f64> {
    let n_labels = context.n_labels();
    let mut information = vec![0.0; n_labels];
    let mut counts = vec![(0, 0); n_labels];
    let mut present = Vec::new();
    for group in rows_by_values_of(context, given).rows() {
        let mut with_a = 0;
        for &row in group {
            let labels = context.row(row as usize);
            let has_a = u32::from(labels.binary_search(&a).is_ok());
            with_a += has_a;
            for &b in labels {
                let (with_b, both) = &mut counts[b as usize];
                if *with_b == 0 {
                    present.push(b as usize);
                }
                *with_b += 1;
                *both += has_a;
            }
        }
        let share = group.len() as f64 / context.n_rows() as f64;
        for b in present.drain(..) {
            let (with_b, both) = std::mem::take(&mut counts[b]);
            let table = PairTable { rows: group.len() as u32, a: with_a, b: with_b, both };
            information[b] += share * table.mutual_information();
        }
    }
    information
}

/// For each combination of values that the `given` labels take, the rows that have it.
fn rows_by_values_of(context: &Context, given: &[u32]) -> Context {
    let mut is_given = vec![false; context.n_labels()];
    given.iter().for_each(|&label| is_given[label as usize] = true);
    let mut values = Context::new(context.n_labels());
    for row in context.rows() {
        values.push_row(row.iter().copied().filter(|&label| is_given[label as usize]));
    }
    let Labelsets { counts, of_row, .. } = Labelsets::new(&values);
    Context::positions_by_key(of_row, counts.len())
}

/// Estimates I(a; b | X) for every pair, as a row-major square matrix.
///
/// `neighbourhoods` holds runs of `size` rows: a row, then at most [`MAX_NEIGHBOURS`] rows nearest
/// to it in X. All four differential entropies of X are estimated in that one ball, so its volume
/// cancels. What is left is the mean of ψ(n) − ψ(n_a) − ψ(n_b) + ψ(n_ab), where the counts are of
/// the rows in the ball that agree with its centre on no label, on a, on b and on both.
pub fn information_near(
    context: &Context,
    neighbourhoods: &[usize],
    size: usize,
    control: &Control,
) -> Result<Vec<f64>> {
    // ψ(n) is the (n − 1)th harmonic number, but for a constant that cancels.
    let mut digammas = [0.0; MAX_NEIGHBOURS + 2];
    for n in 2..digammas.len() {
        digammas[n] = digammas[n - 1] + 1.0 / (n - 1) as f64;
    }
    let digamma = |rows: u64| digammas[rows.count_ones() as usize];
    let ball = u64::MAX >> (64 - size);

    let n_labels = context.n_labels();
    let mut matrix = vec![0.0; n_labels * n_labels];
    let mut rows_with_label = vec![0u64; n_labels];
    let mut agreeing: Vec<(usize, u64)> = Vec::new();
    for neighbourhood in neighbourhoods.chunks_exact(size) {
        control.check()?;
        for (bit, &row) in neighbourhood.iter().enumerate() {
            context.row(row).iter().for_each(|&label| rows_with_label[label as usize] |= 1 << bit);
        }
        // A label that is constant in the ball adds 0 to all of its pairs.
        agreeing.clear();
        for (label, rows) in rows_with_label.iter_mut().map(std::mem::take).enumerate() {
            if rows != 0 && rows != ball {
                agreeing.push((label, if rows & 1 == 1 { rows } else { ball ^ rows }));
            }
        }
        for (at, &(a, on_a)) in agreeing.iter().enumerate() {
            let own = digamma(ball) - digamma(on_a);
            for &(b, on_b) in &agreeing[..=at] {
                matrix[a * n_labels + b] += own - digamma(on_b) + digamma(on_a & on_b);
            }
        }
    }
    let scale = (neighbourhoods.len() / size) as f64 * LN_2;
    for a in 0..n_labels {
        for b in 0..=a {
            let value = (matrix[a * n_labels + b] / scale).max(0.0);
            matrix[a * n_labels + b] = value;
            matrix[b * n_labels + a] = value;
        }
    }
    Ok(matrix)
}
