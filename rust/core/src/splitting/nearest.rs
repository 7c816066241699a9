//! Finds the nearest frequent labelset for each row whose own labelset is rare.

use super::index::{Index, Search};
use crate::random::Random;
use crate::{Context, Control, Error, Labelsets, Result};

/// How one of several equally near labelsets is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ties {
    Uniform,
    ByFrequency,
}

/// For each row, a row that has the labelset which it should take: itself, if its own occurs more
/// than `threshold` times, and otherwise one of the nearest in Hamming distance that do.
pub fn donors(
    context: &Context,
    threshold: usize,
    ties: Ties,
    seed: u64,
    control: &Control,
) -> Result<Vec<u32>> {
    let Labelsets { sets, counts, of_row } = Labelsets::with_control(context, control)?;
    let rows_of_set = Context::positions_by_key(of_row, counts.len());

    let (mut frequent, rare): (Vec<usize>, Vec<usize>) =
        (0..counts.len()).partition(|&set| counts[set] as usize > threshold);
    if frequent.is_empty() {
        return Err(Error::Input(format!(
            "No labelset occurs more than {threshold} times. Lower the threshold."
        )));
    }
    frequent.sort_by_key(|&set| sets.row(set).len());
    let index = Index::new(&sets.take(frequent.iter().copied()), rare.len(), control)?;
    let mut search = Search::new(&index);
    let first_rows: Vec<u32> = frequent.iter().map(|&set| rows_of_set.row(set)[0]).collect();
    let weight = |&set: &usize| if ties == Ties::Uniform { 1 } else { counts[set] };
    let weights: Vec<u32> = frequent.iter().map(weight).collect();

    let mut random = Random::new(seed);
    let mut donors: Vec<u32> = (0..context.n_rows() as u32).collect();
    let (mut nearest, mut ends) = (Vec::new(), Vec::new());
    for set in rare {
        control.check()?;
        nearest.clear();
        nearest.extend(search.nearest(sets.row(set)));
        let mut total = 0;
        ends.clear();
        ends.extend(nearest.iter().map(|&at| {
            total += weights[at as usize] as usize;
            total
        }));
        for &row in rows_of_set.row(set) {
            let draw = random.below(total);
            let drawn = nearest[ends.partition_point(|&end| end <= draw)];
            donors[row as usize] = first_rows[drawn as usize];
        }
    }
    Ok(donors)
}
