//! Contexts shaped like tags, which reach the paths for rare labels and for long rows.

use proptest::prelude::*;

use crate::Context;
use crate::random::Random;

/// Short rows whose labels fall off in frequency, among a few rows of 30 to 100% of the labels.
pub fn tags(max_rows: usize, max_labels: usize, max_long: usize) -> impl Strategy<Value = Context> {
    let shape = (0..max_rows, 1..max_labels, 1..8usize, 0..=max_long, any::<u64>());
    shape.prop_map(|(n_short, n_labels, max_length, n_long, seed)| {
        let mut random = Random::new(seed);
        let mut rows: Vec<Vec<u32>> = Vec::new();
        for _ in 0..n_short {
            let length = random.below(max_length + 1);
            // Scattered, so that the order of the labels is not that of their frequencies.
            let label = |_| ((n_labels as f64).powf(random.unit()) as usize * 7 % n_labels) as u32;
            rows.push((0..length).map(label).collect());
        }
        for _ in 0..n_long {
            let density = [0.3, 0.5, 0.9, 1.0][random.below(4)];
            let row = (0..n_labels as u32).filter(|_| random.unit() < density).collect();
            rows.insert(random.below(rows.len() + 1), row);
        }
        let mut context = Context::new(n_labels);
        for mut row in rows {
            row.sort_unstable();
            row.dedup();
            context.push_row(row);
        }
        context
    })
}
