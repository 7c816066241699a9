//! Splits a context whose lattice is a direct product.

use crate::{Context, Control, Result};

/// Groups of labels, as a union-find forest.
struct Groups {
    parent: Vec<u32>,
    size: Vec<u32>,
}

impl Groups {
    fn find(&mut self, mut label: u32) -> usize {
        while self.parent[label as usize] != label {
            let above = self.parent[self.parent[label as usize] as usize];
            (self.parent[label as usize], label) = (above, above);
        }
        label as usize
    }
}

/// The factors whose numbers of concepts multiply to that of `context`, or `None` if it has fewer
/// than two.
///
/// Join a row to each label that it lacks. Each connected part with a row and a label is a factor;
/// they are ordered by their first label, and keep the order of their rows and labels.
pub fn factors(context: &Context, control: &Control) -> Result<Option<Vec<Context>>> {
    let n_labels = context.n_labels();
    let mut groups = Groups { parent: (0..n_labels as u32).collect(), size: vec![1; n_labels] };
    let mut roots: Vec<usize> = (0..n_labels).collect();
    let mut present = vec![0; n_labels];
    // For each row that lacks a label: the row, and a label of the group that holds all it lacks.
    let mut lacking = Vec::new();
    for (row, labels) in context.rows().enumerate() {
        control.check()?;
        if roots.len() < 2 {
            return Ok(None);
        }
        labels.iter().for_each(|&label| present[groups.find(label)] += 1);
        // A group stays separate only if the row has all of its labels. All other groups are
        // merged, so this loop takes time in proportion to the length of the row.
        let mut first = None;
        roots.retain(|&root| {
            let is_whole = std::mem::take(&mut present[root]) == groups.size[root];
            if is_whole || *first.get_or_insert(root) == root {
                return true;
            }
            let first = first.unwrap_or(root);
            groups.parent[root] = first as u32;
            groups.size[first] += groups.size[root];
            false
        });
        lacking.extend(first.map(|root| (row, root as u32)));
    }

    let mut rows_of = vec![Vec::new(); n_labels];
    lacking.iter().for_each(|&(row, label)| rows_of[groups.find(label)].push(row));
    roots.retain(|&root| !rows_of[root].is_empty());
    if roots.len() < 2 {
        return Ok(None);
    }
    roots.clear();
    let mut position_in_factor = vec![0; n_labels];
    for label in 0..n_labels as u32 {
        let root = groups.find(label);
        if present[root] == 0 && !rows_of[root].is_empty() {
            roots.push(root);
        }
        position_in_factor[label as usize] = present[root];
        present[root] += 1;
    }
    let factor = |root: usize| {
        control.check()?;
        let mut factor = Context::new(groups.size[root] as usize);
        for &row in &rows_of[root] {
            let own = context.row(row).iter().filter(|&&label| groups.find(label) == root);
            factor.push_row(own.map(|&label| position_in_factor[label as usize]));
        }
        Ok(factor)
    };
    roots.into_iter().map(factor).collect::<Result<_>>().map(Some)
}
