//! Makes a child from a packed node: every column is cut down to the rows of one candidate.

mod by_rows;
mod many_words;
mod one_word;

use super::bits::{covers, size};
use super::packed::{PackedNode, RowOrigin};
use super::threshold::SupportThreshold;
use crate::kernel::{Kernel, Wide};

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
    /// The columns of each stripe of the parent's index that the child keeps.
    wanted: Vec<Wide>,
    lines: Box<[Wide; 64]>,
    common_rows: Vec<u64>,
    kept_rows: Vec<u64>,
}

impl<K: Kernel> Projector<K> {
    pub fn new(kernel: K) -> Self {
        let (pieces, candidates, picked, rows, wanted, common_rows, kept_rows) = Default::default();
        let lines = Box::new([Wide::default(); 64]);
        Self { kernel, pieces, candidates, picked, rows, wanted, lines, common_rows, kept_rows }
    }

    /// Fills `child` for candidate `branch`, and returns its number of rows. Earlier candidates become
    /// excluded. If `intent` is given, the labels that the whole child has are added to it. A
    /// child without candidates is left unfinished.
    #[inline(always)]
    pub fn project(
        &mut self,
        parent: &PackedNode,
        branch: usize,
        child: &mut PackedNode,
        mut intent: Option<&mut Vec<u32>>,
    ) -> usize {
        child.labels.clear();
        child.index.reset(0, 0);
        if let Some(intent) = &mut intent {
            intent.push(parent.labels[branch]);
        }
        let extent = parent.candidate(branch);
        let n_rows = size(extent);
        if intent.is_none() && n_rows <= parent.threshold.smallest_frequent_size() as usize {
            // No smaller extent is frequent.
        } else if parent.index.is_built() {
            self.project_by_rows(parent, branch, n_rows, child, intent);
        } else {
            // A width that is known at compile time lets the loops over a column's words unroll.
            // The width 0 stands for any other.
            match parent.words {
                1 => self.project_by_columns::<1>(parent, branch, n_rows, child, intent),
                2 => self.project_by_columns::<2>(parent, branch, n_rows, child, intent),
                3 => self.project_by_columns::<3>(parent, branch, n_rows, child, intent),
                4 => self.project_by_columns::<4>(parent, branch, n_rows, child, intent),
                _ => self.project_by_columns::<0>(parent, branch, n_rows, child, intent),
            }
        }
        n_rows
    }

    fn project_by_rows(
        &mut self,
        parent: &PackedNode,
        branch: usize,
        n_rows: usize,
        child: &mut PackedNode,
        intent: Option<&mut Vec<u32>>,
    ) {
        let view = BranchColumns::new::<0>(parent, branch);
        self.kernel.with_cpu_features(
            #[inline(always)]
            || self.gather_rows(parent, &view, n_rows, child, intent),
        )
    }

    fn project_by_columns<const W: usize>(
        &mut self,
        parent: &PackedNode,
        branch: usize,
        n_rows: usize,
        child: &mut PackedNode,
        intent: Option<&mut Vec<u32>>,
    ) {
        self.kernel.with_cpu_features(
            #[inline(always)]
            || {
                let view = BranchColumns::new::<W>(parent, branch);
                if let Some(intent) = intent {
                    for (column, &label) in view.later.chunks_exact(view.words).zip(view.labels) {
                        if covers(column, view.extent) {
                            intent.push(label);
                        }
                    }
                }
                if W == 1 || n_rows <= 64 {
                    self.project_onto_one_word::<W>(&view, n_rows, child);
                } else {
                    self.project_onto_many_words(&view, n_rows, child);
                }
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
    origin: Option<&'a RowOrigin>,
}

impl<'a> BranchColumns<'a> {
    #[inline(always)]
    fn new<const W: usize>(parent: &'a PackedNode, branch: usize) -> Self {
        let words = if W == 0 { parent.words } else { W };
        let n_earlier = parent.n_excluded + branch;
        let (earlier, rest) =
            parent.columns[..parent.n_columns() * words].split_at(n_earlier * words);
        let (extent, later) = rest.split_at(words);
        Self {
            words,
            n_earlier,
            earlier,
            extent,
            later,
            labels: &parent.labels[branch + 1..],
            threshold: &parent.threshold,
            origin: parent.origin.as_ref(),
        }
    }
}
