//! Makes a child from a packed node: every column is cut down to the rows of one candidate.

mod many_words;
mod one_word;

use super::bits::{covers, size};
use super::index::RowIndex;
use super::packed::PackedNode;
use super::threshold::SupportThreshold;
use crate::kernel::Kernel;

/// One word of the parent that has rows of the child.
#[derive(Clone, Copy, Default)]
struct Piece<P> {
    packer: P,
    word: u32,
    /// The child's row at which its bits go.
    start: u32,
}

/// The buffers for making children, which are kept to avoid allocation.
pub struct Projector<K: Kernel> {
    kernel: K,
    pieces: Vec<Piece<K::Packer>>,
    candidates: Vec<u64>,
    /// The labels or positions of the columns that become candidates.
    picked: Vec<u32>,
    rows: Vec<u32>,
    columns_found: Vec<u32>,
    /// The parent's columns and weights, cut down to the child's rows with the help of the index.
    narrowed_parent: (Vec<u64>, SupportThreshold),
    common_rows: Vec<u64>,
    kept_rows: Vec<u64>,
}

impl<K: Kernel> Projector<K> {
    pub fn new(kernel: K) -> Self {
        let (
            pieces,
            candidates,
            picked,
            rows,
            columns_found,
            narrowed_parent,
            common_rows,
            kept_rows,
        ) = Default::default();
        Self {
            kernel,
            pieces,
            candidates,
            picked,
            rows,
            columns_found,
            narrowed_parent,
            common_rows,
            kept_rows,
        }
    }

    /// Fills `child` for candidate `branch`, and returns its support. Earlier candidates become
    /// excluded. If `intent` is given, the labels that the whole child has are added to it. A
    /// child without candidates is left unfinished.
    #[inline(always)]
    pub fn project(
        &mut self,
        parent: &PackedNode,
        branch: usize,
        child: &mut PackedNode,
        intent: Option<&mut Vec<u32>>,
    ) -> usize {
        // A width that is known at compile time lets the loops over a column's words unroll. The
        // width 0 stands for any other.
        match parent.words {
            1 => self.project_with_width::<1>(parent, branch, child, intent),
            2 => self.project_with_width::<2>(parent, branch, child, intent),
            3 => self.project_with_width::<3>(parent, branch, child, intent),
            4 => self.project_with_width::<4>(parent, branch, child, intent),
            _ => self.project_with_width::<0>(parent, branch, child, intent),
        }
    }

    #[inline(always)]
    fn project_with_width<const W: usize>(
        &mut self,
        parent: &PackedNode,
        branch: usize,
        child: &mut PackedNode,
        intent: Option<&mut Vec<u32>>,
    ) -> usize {
        let kernel = self.kernel;
        kernel.with_cpu_features(
            #[inline(always)]
            || {
                let view = BranchColumns::new::<W>(parent, branch);
                let n_rows = size(view.extent);
                if let Some(intent) = intent {
                    intent.push(parent.labels[branch]);
                    let later = view.later.chunks_exact(view.words).zip(view.labels);
                    intent.extend(
                        later
                            .filter(|(column, _)| covers(column, view.extent))
                            .map(|(_, &label)| label),
                    );
                }
                child.labels.clear();
                if !view.labels.is_empty() {
                    if W == 1 || n_rows <= 64 {
                        self.project_onto_one_word::<W>(&view, n_rows, child);
                    } else {
                        self.project_onto_many_words::<W>(parent, branch, n_rows, child);
                    }
                }
                parent.threshold.support(view.extent, view.extent, n_rows)
            },
        )
    }

    /// Prepares `pieces` for cutting columns down to `rows`.
    #[inline(always)]
    fn plan_packing(&mut self, rows: &[u64]) {
        self.pieces.clear();
        let mut start = 0;
        for (word, &mask) in (0..).zip(rows).filter(|&(_, &mask)| mask != 0) {
            self.pieces.push(Piece { packer: self.kernel.packer(mask), word, start });
            start += mask.count_ones();
        }
    }
}

/// The columns of a parent, split around the candidate that is being entered.
struct BranchColumns<'a> {
    words: usize,
    n_earlier: usize,
    /// The columns that the child excludes.
    earlier: &'a [u64],
    /// The candidate's own column: the rows of the child.
    extent: &'a [u64],
    /// The columns that may become the child's candidates.
    later: &'a [u64],
    /// The labels of `later`.
    labels: &'a [u32],
    threshold: &'a SupportThreshold,
    index: &'a RowIndex,
}

impl<'a> BranchColumns<'a> {
    #[inline(always)]
    fn new<const W: usize>(parent: &'a PackedNode, branch: usize) -> Self {
        let words = if W == 0 { parent.words } else { W };
        let n_earlier = parent.n_excluded + branch;
        let (earlier, extent, later) =
            split_around(&parent.columns[..parent.n_columns() * words], n_earlier, words);
        Self {
            words,
            n_earlier,
            earlier,
            extent,
            later,
            labels: &parent.labels[branch + 1..],
            threshold: &parent.threshold,
            index: &parent.index,
        }
    }
}

/// The columns before column `at`, that column, and those after it.
#[inline(always)]
fn split_around(columns: &[u64], at: usize, words: usize) -> (&[u64], &[u64], &[u64]) {
    let (earlier, rest) = columns.split_at(at * words);
    let (column, later) = rest.split_at(words);
    (earlier, column, later)
}
