//! The arithmetic against double precision. The Python tests check whole fits against Newton's method.

use super::lanes::{LANES, Lanes};
use super::loss::logistic_loss;
use super::{Design, PANEL, Sparse};
use crate::random::Random;

#[test]
fn the_loss_and_its_derivatives_are_accurate() {
    for score in (-3900..3900).map(|hundredths| hundredths as f32 / 100.0) {
        for weight in [-3.0, 0.5] {
            let odds = (-f64::from(score) * f64::signum(weight)).exp();
            let expected = [
                weight.abs() * odds.ln_1p(),
                -weight * odds / (1.0 + odds),
                weight.abs() * odds / (1.0 + odds).powi(2),
            ];
            for (found, expected) in logistic_loss(score, weight as f32).into_iter().zip(expected) {
                assert!((f64::from(found) / expected - 1.0).abs() < 5e-6, "at {score}");
            }
        }
    }
}

fn compressed(lines: &[Vec<f32>]) -> (Vec<usize>, Vec<u32>, Vec<f32>) {
    let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for line in lines {
        for (index, &value) in (0..).zip(line).filter(|(_, value)| **value != 0.0) {
            indices.push(index);
            values.push(value);
        }
        offsets.push(values.len());
    }
    (offsets, indices, values)
}

#[test]
fn the_products_match_plain_sums() {
    let mut random = Random::new(0);
    for _ in 0..50 {
        let (n_rows, n_dense) = (1 + random.below(150), PANEL * (1 + random.below(3)));
        let n_columns = n_dense + random.below(9);
        // Small whole numbers, whose sums are exact in any order.
        let rows: Vec<Vec<f32>> =
            (0..n_rows).map(|_| (0..n_columns).map(|_| random.below(3) as f32).collect()).collect();
        let columns: Vec<Vec<f32>> =
            (0..n_columns).map(|at| rows.iter().map(|row| row[at]).collect()).collect();
        let dense: Vec<f32> = rows.iter().flat_map(|row| row[..n_dense].to_vec()).collect();
        let by_row =
            compressed(&rows.iter().map(|row| row[n_dense..].to_vec()).collect::<Vec<_>>());
        let by_column = compressed(&columns[n_dense..]);
        let [sparse_rows, sparse_columns] = [&by_row, &by_column]
            .map(|(offsets, indices, values)| Sparse { offsets, indices, values });
        let design = Design { dense: &dense, n_dense, sparse_rows, sparse_columns };

        for (lines, is_transposed) in [(&rows, false), (&columns, true)] {
            let vector: Vec<_> =
                lines[0].iter().map(|_| Lanes::from_fn(|_| random.below(9) as f32)).collect();
            let first = random.below(lines.len()) / PANEL * PANEL;
            let mut found = vec![Lanes([f32::NAN; LANES]); lines.len() - first];
            if is_transposed {
                design.columns_times(first, &vector, &mut found);
            } else {
                design.rows_times(first, &vector, &mut found);
            }
            for (line, found) in lines[first..].iter().zip(found) {
                let sum = |lane: usize| line.iter().zip(&vector).map(|(x, v)| x * v.0[lane]).sum();
                assert_eq!(found.0, Lanes::from_fn(sum).0);
            }
        }
    }
}
