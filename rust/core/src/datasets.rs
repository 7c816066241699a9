//! Generates tag data: a few labels are common and most are rare, and labels come in topics.

use crate::random::Random;
use crate::{Context, Control, Result};

/// How often a tag comes from the row's first topic, and from its second. The rest come from all.
const FIRST_TOPIC: f64 = 0.6;
const SECOND_TOPIC: f64 = 0.2;

/// After this many draws that all hit labels which the row already has, a label is drawn uniformly
/// from the others.
const MAX_DRAWS: usize = 20;

/// Draws `0..n` with chances that fall as `1 / (rank + 2)`, as word frequencies do.
struct Zipf(Vec<f64>);

impl Zipf {
    fn new(n: usize) -> Self {
        let sums = (0..n).scan(0.0, |sum, rank| {
            *sum += 1.0 / (rank + 2) as f64;
            Some(*sum)
        });
        Self(sums.collect())
    }

    /// A rank below `n`.
    fn draw(&self, n: usize, random: &mut Random) -> usize {
        let target = random.unit() * self.0[n - 1];
        self.0[..n - 1].partition_point(|&sum| sum <= target)
    }
}

/// Rows with `cardinality` tags on average, which must be between 0 and `n_labels`.
///
/// Label `j` belongs to topic `j mod t`, with about `√n_labels` topics. Only basic arithmetic is
/// used, so a seed gives the same data on every machine.
pub fn make_tags(
    n_rows: usize,
    n_labels: usize,
    cardinality: f64,
    seed: u64,
    control: &Control,
) -> Result<Context> {
    let mut random = Random::new(seed);
    let mut context = Context::new(n_labels);
    let (n_topics, zipf) = (n_labels.isqrt().max(1), Zipf::new(n_labels));
    // Lengths spread as far around the mean as they can while a row keeps at least one tag.
    let spread = (cardinality - 1.0).min(n_labels as f64 - cardinality).max(0.0);
    let mut taken = vec![false; n_labels];
    let mut row = Vec::new();
    for _ in 0..n_rows {
        control.check()?;
        let length = cardinality + spread * (random.unit() - random.unit());
        let length = ((length + random.unit()) as usize).min(n_labels);
        let topics = [(); 2].map(|()| zipf.draw(n_topics, &mut random));
        while row.len() < length {
            let mut draw = || {
                let source = random.unit();
                if source >= FIRST_TOPIC + SECOND_TOPIC {
                    return zipf.draw(n_labels, &mut random);
                }
                let topic = topics[usize::from(source >= FIRST_TOPIC)];
                topic + n_topics * zipf.draw((n_labels - topic).div_ceil(n_topics), &mut random)
            };
            let mut label =
                (0..MAX_DRAWS).map(|_| draw()).find(|&label| !taken[label]).unwrap_or(0);
            while taken[label] {
                label = random.below(n_labels);
            }
            taken[label] = true;
            row.push(label as u32);
        }
        row.sort_unstable();
        row.iter().for_each(|&label| taken[label as usize] = false);
        context.push_row(row.drain(..));
    }
    Ok(context)
}
