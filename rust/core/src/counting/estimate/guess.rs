//! Guesses of the size of a subtree, by which a node divides its samples among its children.

use crate::counting::search::NodeShape;

/// No one guess suits all data. So the samples are of several kinds, and each follows its own.
pub const KINDS: usize = 3;

/// One number for each kind of sample.
pub type ByKind = [f64; KINDS];

/// About how many more candidates a node has than branches. Its last candidates need no branch,
/// because `subsets` has found their concepts already.
const FINISHED_BRANCHES: usize = 6;

/// The first guess takes the labels to be independent, which suits deep trees of dense data. Real
/// labels are correlated, and then it exaggerates the differences between nodes. So the others are
/// its square root and its fourth root.
pub fn guess_sizes(node: &NodeShape) -> ByKind {
    let size = frequent_sets(node);
    [size, size.sqrt(), size.sqrt().sqrt()]
}

/// If the candidates were independent, each with their mean share `p` of the rows, a set of `j` of
/// them would keep about `p^j` of the rows. This counts the sets that keep enough.
fn frequent_sets(node: &NodeShape) -> f64 {
    let share = node.n_assignments as f64 / (node.n_branches as f64 * node.n_rows as f64);
    let needed = node.rows_needed.max(1) as f64;
    // Some sets are frequent by luck when the mean is not. The more rows are needed, the fewer.
    let steepness = (4.0 + 4.0 * needed.sqrt()) as u32;
    let n_candidates = node.n_branches + FINISHED_BRANCHES;
    let mut rows_over_needed = share * node.n_rows as f64 / needed;
    let (mut frequent, mut total) = (node.n_branches as f64, node.n_branches as f64);
    for j in 2..=n_candidates {
        let shortfall = share * rows_over_needed.max(1.0);
        rows_over_needed *= share;
        frequent *= (n_candidates + 1 - j) as f64 / j as f64;
        if shortfall < 1.0 {
            frequent *= power(shortfall, steepness);
        }
        total += frequent;
        if frequent < 1e-3 * total || total > 1e250 {
            break;
        }
    }
    total
}

/// Unlike `f64::powi`, this gives the same digits on every machine.
fn power(base: f64, exponent: u32) -> f64 {
    (0..u32::BITS - exponent.leading_zeros()).rfold(1.0, |result, bit| {
        result * result * if exponent >> bit & 1 == 1 { base } else { 1.0 }
    })
}
