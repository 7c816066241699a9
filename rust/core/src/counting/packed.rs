//! A node of the search as its own small context: one bitset per column, over just its rows.

use super::bits::size;
use super::index::RowIndex;
use super::threshold::SupportThreshold;

/// The columns are first the excluded ones, which an earlier branch owns, and then the candidates.
/// The concepts below the node are the frequent intersections of candidates that no excluded
/// column contains.
#[derive(Debug, Clone, Default)]
pub struct PackedNode {
    pub n_rows: usize,
    /// The words of one column; at least one.
    pub words: usize,
    /// The columns, one after another. The buffer may be longer than they are.
    pub columns: Vec<u64>,
    pub n_excluded: usize,
    /// The label of each candidate.
    pub labels: Vec<u32>,
    pub threshold: SupportThreshold,
    /// Built when the node is pruned, if it will save time.
    pub index: RowIndex,
    /// Kept only to list a transposed problem.
    pub origin: Option<RowOrigin>,
}

/// The labelsets that the rows of a node stand for.
#[derive(Debug, Clone, Default)]
pub struct RowOrigin {
    /// The labelset of each row.
    pub sets: Vec<u32>,
    /// The labelsets that were taken out of the node because every extent has them.
    pub common_sets: Vec<u32>,
}

impl RowOrigin {
    /// Describes a child that keeps the rows `kept` of `parent`, and takes out `common`.
    pub fn inherit(
        &mut self,
        parent: &Self,
        kept: impl IntoIterator<Item = usize>,
        common: impl IntoIterator<Item = usize>,
    ) {
        self.sets.clear();
        self.sets.extend(kept.into_iter().map(|row| parent.sets[row]));
        self.common_sets.clone_from(&parent.common_sets);
        self.common_sets.extend(common.into_iter().map(|row| parent.sets[row]));
    }
}

impl PackedNode {
    #[inline(always)]
    pub fn n_columns(&self) -> usize {
        self.n_excluded + self.labels.len()
    }

    #[inline(always)]
    pub fn excluded(&self) -> &[u64] {
        &self.columns[..self.n_excluded * self.words]
    }

    #[inline(always)]
    pub fn candidates(&self) -> &[u64] {
        &self.columns[self.n_excluded * self.words..self.n_columns() * self.words]
    }

    #[inline(always)]
    pub fn candidate(&self, at: usize) -> &[u64] {
        &self.columns[(self.n_excluded + at) * self.words..][..self.words]
    }

    /// The labelsets in the extent of a candidate, if the node keeps their origin.
    pub fn sets_of(&self, candidate: usize) -> impl Iterator<Item = u32> {
        self.origin.iter().flat_map(move |origin| {
            let own = super::bits::ones(self.candidate(candidate)).map(|row| origin.sets[row]);
            origin.common_sets.iter().copied().chain(own)
        })
    }

    #[inline(always)]
    pub fn drop_infrequent_columns(&mut self) {
        let (words, n_columns, n_excluded) = (self.words, self.n_columns(), self.n_excluded);
        let mut n_kept = 0;
        for at in 0..n_columns {
            if at == n_excluded {
                self.n_excluded = n_kept;
            }
            if at >= n_excluded {
                self.labels[n_kept - self.n_excluded] = self.labels[at - n_excluded];
            }
            let column = &self.columns[at * words..][..words];
            let is_frequent = self.threshold.is_frequent(column, column, size(column));
            for word in 0..words {
                self.columns[n_kept * words + word] = self.columns[at * words + word];
            }
            n_kept += usize::from(is_frequent);
        }
        self.labels.truncate(n_kept - self.n_excluded);
    }
}
