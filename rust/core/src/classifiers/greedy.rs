//! Greedy prediction with a chain of linear models.

use crate::{Control, Result};

/// Turns the scores that each row's features give into the scores of the whole chain.
///
/// `scores` is rows × labels, in chain order. `links[i]` lists the later labels whose models take
/// label `i` as an input, with its weight in them. Only labels predicted as present take any time.
pub fn follow_links(
    scores: &mut [f64],
    links: &[Vec<(usize, f64)>],
    control: &Control,
) -> Result<()> {
    for row in scores.chunks_exact_mut(links.len().max(1)) {
        control.check()?;
        for (label, links) in links.iter().enumerate() {
            if row[label] > 0.0 {
                links.iter().for_each(|&(later, weight)| row[later] += weight);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_labels_that_are_on_feed_later_ones() {
        let links = [vec![(1, 2.0), (2, -1.0)], vec![(2, 4.0)], vec![]];
        let mut scores = [1.0, -1.0, -2.0, 0.0, -1.0, -2.0];
        follow_links(&mut scores, &links, &Control::default()).unwrap();
        assert_eq!(scores, [1.0, 1.0, 1.0, 0.0, -1.0, -2.0]);
    }
}
