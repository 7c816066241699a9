//! The parts that a split is asked for.

use crate::{Error, Result};

/// The most parts that a split may have.
pub const MAX_PARTS: usize = 10_000;

/// A fraction of the rows, as numerator and denominator.
pub type Share = (u64, u64);

/// Sizes that add up to all the rows.
#[derive(Debug, Clone)]
pub struct Parts {
    pub(super) sizes: Vec<usize>,
    /// What was asked for, before it was rounded to whole rows.
    pub(super) shares: Vec<Share>,
    /// How many parts were asked for. One more, if there is one, takes the rows left out.
    pub(super) n_requested: usize,
}

impl Parts {
    /// Parts of the given sizes, which stand for the given shares of `n_rows`.
    pub fn new(mut sizes: Vec<usize>, shares: Vec<Share>, n_rows: usize) -> Result<Self> {
        let n_requested = sizes.len();
        if n_requested > MAX_PARTS {
            return Err(Error::TooLarge(format!(
                "The split has {n_requested} parts, and the limit is {MAX_PARTS}. Ask for fewer."
            )));
        }
        let rest = sizes.iter().try_fold(n_rows, |rest, &size| rest.checked_sub(size));
        let is_valid = n_requested > 0
            && !sizes.contains(&0)
            && shares.len() == n_requested
            && shares
                .iter()
                .all(|&(numerator, denominator)| 0 < numerator && numerator <= denominator);
        let Some(rest) = rest.filter(|_| is_valid) else {
            return Err(Error::Input(format!(
                "Give each part a share and at least one row, and at most {n_rows} rows in all."
            )));
        };
        sizes.extend((rest > 0).then_some(rest));
        Ok(Self { sizes, shares, n_requested })
    }

    pub(super) fn len(&self) -> usize {
        self.sizes.len()
    }

    pub(super) fn n_rows(&self) -> usize {
        self.sizes.iter().sum()
    }
}
