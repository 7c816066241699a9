//! IRLbl and SCUMBLE, as the R package mldr defines them.

use crate::Context;

/// How unequal the labels' counts are, and how much rare labels share rows with common ones.
#[derive(Debug, Clone)]
pub struct Imbalance {
    /// The largest count over each label's own, and 0 for an unused label.
    pub ratios: Vec<f64>,
    /// The mean SCUMBLE of the rows that have each label, and 0 for an unused label.
    pub label_scumble: Vec<f64>,
    /// The mean SCUMBLE of all rows.
    pub scumble: f64,
    /// Its sample standard deviation over its mean, and 0 where that is undefined.
    pub scumble_cv: f64,
}

impl Imbalance {
    pub fn new(context: &Context) -> Self {
        let counts: Vec<f64> = context.label_counts().into_iter().map(f64::from).collect();
        let largest = counts.iter().copied().fold(0.0, f64::max);
        let ratios: Vec<f64> = counts.iter().map(|&count| ratio_or_zero(largest, count)).collect();
        let with_logs: Vec<(f64, f64)> = ratios.iter().map(|&ratio| (ratio, ratio.ln())).collect();
        let by_row: Vec<f64> = context.rows().map(|row| row_scumble(row, &with_logs)).collect();

        let mut sums = vec![0.0; counts.len()];
        for (row, scumble) in context.rows().zip(&by_row) {
            row.iter().for_each(|&label| sums[label as usize] += scumble);
        }
        let rows = by_row.len() as f64;
        let scumble = ratio_or_zero(by_row.iter().sum(), rows);
        let squares: f64 = by_row.iter().map(|value| (value - scumble).powi(2)).sum();
        Self {
            ratios,
            label_scumble: sums
                .iter()
                .zip(&counts)
                .map(|(&sum, &n)| ratio_or_zero(sum, n))
                .collect(),
            scumble,
            scumble_cv: ratio_or_zero(ratio_or_zero(squares, rows - 1.0).sqrt(), scumble),
        }
    }
}

fn ratio_or_zero(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 { numerator / denominator } else { 0.0 }
}

/// One minus the geometric over the arithmetic mean of the row's ratios.
fn row_scumble(row: &[u32], ratios_and_logs: &[(f64, f64)]) -> f64 {
    let mut values = row.iter().map(|&label| ratios_and_logs[label as usize]);
    // Taken relative to the first, equal ratios give exactly 0. Rounding noise in its place would
    // make the coefficient of variation of balanced data arbitrary.
    let Some((first, first_log)) = values.next() else { return 0.0 };
    let (sum, log_sum) = values.fold((1.0, 0.0), |(sum, log_sum), (ratio, log)| {
        (sum + ratio / first, log_sum + (log - first_log))
    });
    let length = row.len() as f64;
    (1.0 - (log_sum / length).exp() / (sum / length)).max(0.0)
}
