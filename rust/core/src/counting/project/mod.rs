//! Makes a child from a packed node: every column is cut down to the rows of one candidate.

mod many_words;
mod one_word;

use super::bits::{Scale, covers, size};
use super::index::RowIndex;
use super::packed::Packed;
use crate::kernel::Kernel;

/// One word of the parent that has rows of the child.
#[derive(Clone, Copy, Default)]
struct Piece<P> {
    packer: P,
    word: u32,
    /// The child's row at which its bits go.
    start: u32,
}

pub struct Projector<K: Kernel> {
    kernel: K,
    pieces: Vec<Piece<K::Packer>>,
    candidates: Vec<u64>,
    picked: Vec<u32>,
    rows: Vec<u32>,
    screened: Vec<u32>,
    narrowed: (Vec<u64>, Scale),
    core: Vec<u64>,
    rest: Vec<u64>,
}

impl<K: Kernel> Projector<K> {
    pub fn new(kernel: K) -> Self {
        let (pieces, candidates, picked, rows, screened, narrowed, core, rest) = Default::default();
        Self { kernel, pieces, candidates, picked, rows, screened, narrowed, core, rest }
    }

    /// Fills `child` for candidate `branch`, and returns its support. Earlier candidates become
    /// excluded. If `intent` is given, the labels that the whole child has are added to it. A
    /// child without candidates is left unfinished.
    #[inline(always)]
    pub fn project(
        &mut self,
        parent: &Packed,
        branch: usize,
        child: &mut Packed,
        intent: Option<&mut Vec<u32>>,
    ) -> usize {
        // With the width known, the loops over a column's words unroll.
        match parent.words {
            1 => self.project_words::<1>(parent, branch, child, intent),
            2 => self.project_words::<2>(parent, branch, child, intent),
            3 => self.project_words::<3>(parent, branch, child, intent),
            4 => self.project_words::<4>(parent, branch, child, intent),
            _ => self.project_words::<0>(parent, branch, child, intent),
        }
    }

    #[inline(always)]
    fn project_words<const W: usize>(
        &mut self,
        parent: &Packed,
        branch: usize,
        child: &mut Packed,
        intent: Option<&mut Vec<u32>>,
    ) -> usize {
        let kernel = self.kernel;
        kernel.compiled(
            #[inline(always)]
            || {
                let family = Family::new::<W>(parent, branch);
                let n_rows = size(family.extent);
                if let Some(intent) = intent {
                    intent.push(parent.labels[branch]);
                    let later = family.later.chunks_exact(family.words).zip(family.labels);
                    intent.extend(
                        later
                            .filter(|(column, _)| covers(column, family.extent))
                            .map(|(_, &label)| label),
                    );
                }
                child.labels.clear();
                if !family.labels.is_empty() {
                    if W == 1 || n_rows <= 64 {
                        self.onto_word::<W>(&family, n_rows, child);
                    } else {
                        self.onto_words::<W>(parent, branch, n_rows, child);
                    }
                }
                parent.scale.support(family.extent, family.extent, n_rows)
            },
        )
    }

    #[inline(always)]
    fn plan(&mut self, rows: &[u64]) {
        self.pieces.clear();
        let mut start = 0;
        for (word, &mask) in (0..).zip(rows).filter(|&(_, &mask)| mask != 0) {
            self.pieces.push(Piece { packer: self.kernel.packer(mask), word, start });
            start += mask.count_ones();
        }
    }
}

/// A parent's columns as one of its candidates sees them.
struct Family<'a> {
    words: usize,
    n_earlier: usize,
    earlier: &'a [u64],
    extent: &'a [u64],
    later: &'a [u64],
    /// The labels of `later`.
    labels: &'a [u32],
    scale: &'a Scale,
    index: &'a RowIndex,
}

impl<'a> Family<'a> {
    #[inline(always)]
    fn new<const W: usize>(parent: &'a Packed, branch: usize) -> Self {
        let words = if W == 0 { parent.words } else { W };
        let n_earlier = parent.n_excluded + branch;
        let (earlier, extent, later) =
            around(&parent.columns[..parent.n_columns() * words], n_earlier, words);
        Self {
            words,
            n_earlier,
            earlier,
            extent,
            later,
            labels: &parent.labels[branch + 1..],
            scale: &parent.scale,
            index: &parent.index,
        }
    }
}

/// The columns before column `at`, that column, and those after it.
#[inline(always)]
fn around(columns: &[u64], at: usize, words: usize) -> (&[u64], &[u64], &[u64]) {
    let (earlier, rest) = columns.split_at(at * words);
    let (column, later) = rest.split_at(words);
    (earlier, column, later)
}
