//! Gets a packed node ready for branching.

use super::bits::{covers, ensure_len, positions_of_ones, size};
use super::packed::PackedNode;
use crate::kernel::{Kernel, Vector};
use crate::{Control, Result};

/// The buffers for pruning, which are kept to avoid allocation.
#[derive(Default)]
pub struct Pruner {
    /// The size, a hash and the position of each candidate to be branched on, in one word.
    order: Vec<u64>,
    /// The positions of the candidates that may join an intent but get no branch.
    non_branching: Vec<usize>,
    rows: Vec<u32>,
    columns: Vec<u64>,
    labels: Vec<u32>,
    /// The effort since this was last taken, in the units of the search.
    pub work: usize,
}

impl Pruner {
    /// Drops and orders the candidates so that each branch leads to a concept of its own. Returns
    /// the number of branches, which are the first candidates.
    ///
    /// A candidate that an excluded column covers stays covered in every subset of this extent, so
    /// it is dropped for good. The rest are ordered by ascending size: then none covers a later
    /// one, and the branches with many candidates have few rows. If the ascending `branches` are
    /// given, other candidates go after those. A candidate that equals an earlier one is dropped, unless
    /// `keep_duplicates` is set because intents need its label; then it goes after the branches
    /// too.
    pub fn prune_and_sort<K: Kernel>(
        &mut self,
        kernel: K,
        node: &mut PackedNode,
        branches: Option<&[u32]>,
        keep_duplicates: bool,
        control: &Control,
    ) -> Result<usize> {
        kernel.with_cpu_features(
            #[inline(always)]
            || {
                if node.words > 1 {
                    return self.prune::<K, 0>(kernel, node, branches, keep_duplicates, control);
                }
                if node.n_excluded > 48 && node.labels.len() >= 12 {
                    self.keep_maximal_excluded(kernel, node, control)?;
                }
                self.prune::<K, 1>(kernel, node, branches, keep_duplicates, control)
            },
        )
    }

    /// `W` is the words of a column, or 0 if they are not known at compile time.
    #[inline(always)]
    fn prune<K: Kernel, const W: usize>(
        &mut self,
        kernel: K,
        node: &mut PackedNode,
        branches: Option<&[u32]>,
        keep_duplicates: bool,
        control: &Control,
    ) -> Result<usize> {
        let Self { order, non_branching, rows, columns, labels, work } = self;
        let (words, n_excluded) = (if W == 0 { node.words } else { W }, node.n_excluded);
        let is_indexed = is_worth_indexing(node);
        node.index.reset(node.n_rows, if is_indexed { node.n_columns() } else { 0 });
        if is_indexed {
            node.index.extend(kernel, &node.columns[..n_excluded * words], words, 0);
        }
        let cover_tests_per_unit = match (is_indexed, W) {
            (true, _) => 1024,
            (false, 1) => 64,
            (false, _) => 24,
        };
        *work += node.n_columns() * words / 8
            + node.labels.len() * (1 + n_excluded / cover_tests_per_unit);

        // Equal candidates get equal keys but for their positions, and so end up side by side.
        let position_bits = node.labels.len().next_power_of_two() as u64 - 1;
        let size_shift = (node.n_rows as u64 | 1).leading_zeros();
        order.clear();
        non_branching.clear();
        for (at, candidate) in node.candidates().chunks_exact(words).enumerate() {
            control.check()?;
            let size = size(candidate);
            let is_covered = if is_indexed {
                node.index.any_has_all(kernel, positions_of_ones(candidate, size, rows), n_excluded)
            } else if let &[word] = candidate {
                any_covers(kernel, node.excluded(), word)
            } else {
                node.excluded().chunks_exact(words).any(|column| covers(column, candidate))
            };
            if is_covered {
                continue;
            }
            if branches.is_none_or(|labels| labels.binary_search(&node.labels[at]).is_ok()) {
                let hash = hash(candidate) >> (64 - size_shift) & !position_bits;
                order.push((size as u64) << size_shift | hash | at as u64);
            } else {
                non_branching.push(at);
            }
        }
        order.sort_unstable();

        let old = ensure_len(columns, node.candidates().len());
        old.copy_from_slice(node.candidates());
        std::mem::swap(labels, &mut node.labels);
        node.labels.clear();
        let new = &mut node.columns[n_excluded * words..];
        let (mut run_start, mut run_key) = (0, 0);
        for &key in order.iter() {
            let (at, kept) = ((key & position_bits) as usize, node.labels.len());
            let candidate = &old[at * words..][..words];
            if key | position_bits != run_key {
                (run_start, run_key) = (kept, key | position_bits);
            }
            if (run_start..kept).any(|earlier| covers(&new[earlier * words..], candidate)) {
                non_branching.extend(keep_duplicates.then_some(at));
            } else {
                new[kept * words..][..words].copy_from_slice(candidate);
                node.labels.push(labels[at]);
            }
        }
        let n_branches = node.labels.len();
        for &at in non_branching.iter() {
            new[node.labels.len() * words..][..words].copy_from_slice(&old[at * words..][..words]);
            node.labels.push(labels[at]);
        }
        if is_indexed {
            node.index.extend(kernel, &node.columns[..node.n_columns() * words], words, n_excluded);
        }
        Ok(n_branches)
    }

    /// Drops each excluded column of a one-word node that another covers, since that other one
    /// covers all that it does. Where there are many, most go.
    #[inline(always)]
    fn keep_maximal_excluded<K: Kernel>(
        &mut self,
        kernel: K,
        node: &mut PackedNode,
        control: &Control,
    ) -> Result<()> {
        // A counting sort by descending size, after which only an earlier column can cover another.
        let mut starts = [0u32; 66];
        for column in node.excluded() {
            starts[column.count_zeros() as usize + 1] += 1;
        }
        for zeros in 64 - node.n_rows..65 {
            starts[zeros + 1] += starts[zeros];
        }
        let sorted = ensure_len(&mut self.columns, node.n_excluded);
        for &column in node.excluded() {
            let start = &mut starts[column.count_zeros() as usize];
            sorted[*start as usize] = column;
            *start += 1;
        }
        let mut n_kept = 0;
        for &column in sorted.iter() {
            control.check()?;
            if !any_covers(kernel, &node.columns[..n_kept], column) {
                node.columns[n_kept] = column;
                n_kept += 1;
            }
        }
        self.work += node.n_excluded * (32 + n_kept) / 128;
        let n_columns = node.n_columns();
        node.columns.copy_within(node.n_excluded..n_columns, n_kept);
        node.n_excluded = n_kept;
        Ok(())
    }
}

/// Building the index costs about as much as making a few children. It finds the columns that
/// share two rows with a child. So it helps only in a wide node where an extent needs two rows, and
/// which is so sparse that most columns fail that test.
#[inline(always)]
fn is_worth_indexing(node: &PackedNode) -> bool {
    node.threshold.min_size == 2
        && node.words >= 2
        && node.labels.len() >= 12
        && node.n_columns() >= if cfg!(test) { 8 } else { 64 }
        && size(node.candidates()) < node.labels.len() * node.n_rows / 3
}

/// Whether one of the one-word `columns` has all of `set`. It does not stop early, so that it can
/// test several at a time.
#[inline(always)]
fn any_covers<K: Kernel>(kernel: K, columns: &[u64], set: u64) -> bool {
    let Some(last) = columns.last_chunk() else {
        return columns.iter().fold(false, |found, column| found | (set & !column == 0));
    };
    // The top bit of `!x & (x - 1)` is set only if `x` is 0.
    let (set, minus_one) = (kernel.splat(set), kernel.splat(u64::MAX));
    let missing = set & !kernel.vector(*last);
    let mut tops = !missing & (missing + minus_one);
    for &four in columns.as_chunks().0 {
        let missing = set & !kernel.vector(four);
        tops = tops | !missing & (missing + minus_one);
    }
    !(tops >> 63).is_zero()
}

#[inline(always)]
fn hash(column: &[u64]) -> u64 {
    column.iter().fold(0, |hash: u64, &word| {
        (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}
