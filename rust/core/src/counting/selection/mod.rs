//! Searches for some of the concepts: those of a given size, the maximal ones, and the best few.
//!
//! Size limits only narrow the main search. The other two need to know the support of each label in
//! each extent, which the main search avoids, so they share the simpler one in `walk`.

mod maximal;
mod table;
#[cfg(test)]
mod tests;
mod top;
mod walk;

use std::borrow::Cow;

pub use top::{Ranking, TopConcept};

use super::{Batch, Problem};
use crate::kernel::CpuPath;
use crate::{Context, Control, Result};

/// The samples and the budget of the probes that choose an orientation.
const PROBE: (f64, u64) = (2.0, 1 << 20);

/// A search that takes less work than this for each pair of rows ends sooner than a few probes of
/// its transpose would.
const WORK_PER_PAIR_OF_ROWS: f64 = 0.125;

/// Which concepts are wanted. A size is the number of labels in an intent.
#[derive(Debug, Clone, Copy)]
pub struct Selection {
    pub min_support: usize,
    pub min_size: usize,
    pub max_size: usize,
}

impl Selection {
    /// Hands these concepts to `consume`, as [`Problem::list`] does.
    pub fn list(
        self,
        context: &Context,
        threads: usize,
        path: CpuPath,
        control: &Control,
        consume: &(dyn Fn(Batch) -> bool + Sync),
    ) -> Result<()> {
        let problem = self.problem(&self.without_short_rows(context), path, control)?;
        problem.list(threads, path, control, consume)
    }

    /// The search that makes the most of the limits. It can stop at a low support or a long intent
    /// only as given, and at a short intent only in the transpose.
    fn problem(self, context: &Context, path: CpuPath, control: &Control) -> Result<Problem> {
        let can_be_too_long = context.rows().any(|row| row.len() > self.max_size);
        let usual = self.limit(if can_be_too_long {
            Problem::as_given(context, self.min_support, control)?
        } else {
            Problem::new(context, self.min_support, path, control)?
        });
        if self.min_size <= 1 || usual.is_transposed() {
            return Ok(usual);
        }
        let work = |problem: &Problem| {
            problem.probe(PROBE.0, PROBE.1, 0, path, control).map(|probe| probe.whole_work())
        };
        let mut usual_work = work(&usual)?;
        if can_be_too_long {
            // A probe does not stop at `max_size`.
            let short_subsets = context.rows().map(|row| n_subsets(row.len(), self.max_size));
            usual_work = usual_work.min(short_subsets.sum());
        }
        // A probe of the transpose cannot be cut short while it tests the rows against each other.
        if usual_work < WORK_PER_PAIR_OF_ROWS * (context.n_rows() as f64).powi(2) {
            return Ok(usual);
        }
        let transposed = self.limit(Problem::transposed(context, self.min_support, control)?);
        Ok(if work(&transposed)? < usual_work { transposed } else { usual })
    }

    /// `problem`, which has our `min_support` already, with our size limits too.
    fn limit(self, mut problem: Problem) -> Problem {
        problem.listed_sizes = self.min_size..=self.max_size;
        if problem.is_transposed() {
            problem.min_support = self.min_size;
        } else {
            (problem.min_intent, problem.max_intent) = (self.min_size, self.max_size);
        }
        problem
    }

    /// A row that is too short is in no wanted extent, so no wanted concept changes without it.
    fn without_short_rows(self, context: &Context) -> Cow<'_, Context> {
        let is_long_enough = |row: &&[u32]| row.len() >= self.min_size;
        if context.rows().all(|row| is_long_enough(&row)) {
            return Cow::Borrowed(context);
        }
        let rows = context.rows().filter(is_long_enough);
        Cow::Owned(Context::from_scattered_rows(rows, context.n_labels()))
    }

    fn allows_size(self, size: usize) -> bool {
        (self.min_size..=self.max_size).contains(&size)
    }
}

/// How many subsets of `n` things have at most `max_size` of them. It may be infinite.
fn n_subsets(n: usize, max_size: usize) -> f64 {
    let (mut of_size, mut total) = (1.0, 1.0);
    for size in 0..max_size.min(n) {
        of_size *= (n - size) as f64 / (size + 1) as f64;
        total += of_size;
    }
    total
}
