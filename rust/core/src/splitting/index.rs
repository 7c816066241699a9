//! An index that finds the labelsets nearest to a given one, in Hamming distance.

use rustc_hash::FxHashMap;

use crate::{Context, Control, Result};

/// Splitting a node copies each of its labelsets to one child for every label that it has after
/// those on the path. That saves time only if they have at most this many such labels on average.
const MAX_LABELS_LEFT: usize = 4;

/// Labelsets, shortest first, in a tree. A node stands for those with all the labels on its path.
///
/// Labels are numbered from the rarest up, and rise along a path.
pub struct Index {
    sets: Context,
    number_of_label: Vec<u32>,
    lists: Context,
    /// The root, then its child for each label.
    top: Vec<Node>,
    /// The other nodes, by their parent's list and their label.
    children: FxHashMap<(u32, u32), Node>,
}

#[derive(Clone, Copy)]
struct Node {
    list: u32,
    /// The length of its shortest labelset.
    shortest: u32,
    is_split: bool,
    /// Bit `label % 32` is set for the label of each child.
    child_labels: u32,
}

impl Index {
    /// `sets` must be sorted by length. The tree is kept flat if `n_queries` would not repay it.
    pub fn new(sets: &Context, n_queries: usize, control: &Control) -> Result<Self> {
        let by_label = sets.transpose();
        let mut labels: Vec<usize> = (0..sets.n_labels()).collect();
        labels.sort_by_key(|&label| by_label.row(label).len());
        let mut number_of_label = vec![0; labels.len()];
        (0..).zip(&labels).for_each(|(number, &label)| number_of_label[label] = number);
        let by_label = by_label.take(labels);
        let mut index = Self {
            sets: by_label.transpose(),
            number_of_label,
            lists: Context::new(sets.n_rows()),
            top: Vec::new(),
            children: FxHashMap::default(),
        };
        let all: Vec<u32> = (0..sets.n_rows() as u32).collect();
        let root = Node { child_labels: !0, ..index.add_branch(&all) };
        index.top.push(root);
        let is_deep = n_queries >= sets.n_rows();
        for (label, list) in (0..).zip(by_label.rows()) {
            control.check()?;
            let node = if is_deep { index.add_node(list, label) } else { index.add_leaf(list) };
            index.top.push(node);
        }
        Ok(index)
    }

    fn add_leaf(&mut self, list: &[u32]) -> Node {
        self.lists.push_row(list.iter().copied());
        let shortest = list.first().map_or(0, |&set| self.sets.row(set as usize).len() as u32);
        Node { list: self.lists.n_rows() as u32 - 1, shortest, is_split: false, child_labels: 0 }
    }

    /// A split node lists only its shortest labelsets.
    fn add_branch(&mut self, list: &[u32]) -> Node {
        let length = |&set: &u32| self.sets.row(set as usize).len();
        let n_shortest = list.partition_point(|set| length(set) == length(&list[0]));
        Node { is_split: true, ..self.add_leaf(&list[..n_shortest]) }
    }

    /// Adds the subtree of the labelsets in `list`, whose path ends in `label`.
    fn add_node(&mut self, list: &[u32], label: u32) -> Node {
        let left = |set: u32| {
            let labels = self.sets.row(set as usize);
            &labels[labels.partition_point(|&other| other <= label)..]
        };
        let n_left: usize = list.iter().map(|&set| left(set).len()).sum();
        if list.is_empty() || n_left > MAX_LABELS_LEFT * list.len() {
            return self.add_leaf(list);
        }
        let with_each_label = |&set: &u32| left(set).iter().map(move |&label| (label, set));
        let mut by_label: Vec<(u32, u32)> = list.iter().flat_map(with_each_label).collect();
        by_label.sort_unstable();
        let mut node = self.add_branch(list);
        for same_label in by_label.chunk_by(|a, b| a.0 == b.0) {
            let list: Vec<u32> = same_label.iter().map(|&(_, set)| set).collect();
            let label = same_label[0].0;
            let child = self.add_node(&list, label);
            self.children.insert((node.list, label), child);
            node.child_labels |= 1 << (label % 32);
        }
        node
    }

    fn child(&self, parent: Node, label: u32) -> Option<Node> {
        match parent.list {
            0 => Some(self.top[1 + label as usize]),
            _ if parent.child_labels >> (label % 32) & 1 == 0 => None,
            list => self.children.get(&(list, label)).copied(),
        }
    }
}

/// What a search finds at the least distance so far.
enum Found {
    Set(u32),
    ShortestOf(Node),
}

/// Searches an index, one query after another.
pub struct Search<'a> {
    index: &'a Index,
    query: Vec<u32>,
    /// For each label of the query, its place there, counted from 1. Otherwise 0.
    places: Vec<u32>,
    least: usize,
    /// Each result is paired with the place of the rarest label that it shares with the query.
    found: Vec<(usize, Found)>,
    nearest: Vec<(usize, u32)>,
}

impl<'a> Search<'a> {
    pub fn new(index: &'a Index) -> Self {
        let places = vec![0; index.sets.n_labels()];
        Self { index, query: vec![], places, least: 0, found: vec![], nearest: vec![] }
    }

    /// All the labelsets at the least distance from `query`, by the rarest label that they share
    /// with it and then by position.
    pub fn nearest(&mut self, query: &[u32]) -> impl Iterator<Item = u32> {
        let Index { number_of_label, lists, top, .. } = self.index;
        self.query.drain(..).for_each(|label| self.places[label as usize] = 0);
        self.query.extend(query.iter().map(|&label| number_of_label[label as usize]));
        self.query.sort_unstable();
        (1..).zip(&self.query).for_each(|(place, &label)| self.places[label as usize] = place);
        self.least = usize::MAX;
        self.visit(top[0], 0, 0, query.len());
        for (rarest, found) in self.found.drain(..) {
            match found {
                Found::Set(set) => self.nearest.push((rarest, set)),
                Found::ShortestOf(node) => {
                    let shortest = lists.row(node.list as usize).iter();
                    self.nearest.extend(shortest.map(|&set| (rarest, set)));
                }
            }
        }
        self.nearest.sort_unstable();
        self.nearest.drain(..).map(|(_, set)| set)
    }

    /// Looks at the labelsets that, of the query's first `n_passed` labels, have just the
    /// `n_shared` on the path of `node`. Lacking the others bounds their distance, so most nodes
    /// are never reached, and the lists of the others are cut short.
    fn visit(&mut self, node: Node, n_passed: usize, n_shared: usize, rarest: usize) {
        let (index, n_labels) = (self.index, self.query.len());
        let n_lacking = n_passed - n_shared;
        let bound = |length: usize| n_lacking + length.saturating_sub(n_labels - n_lacking);
        if bound(node.shortest as usize) > self.least {
            return;
        }
        if node.is_split {
            for at in n_passed..n_labels {
                if at - n_shared > self.least {
                    break;
                }
                if let Some(child) = index.child(node, self.query[at]) {
                    self.visit(child, at + 1, n_shared + 1, rarest.min(at));
                }
            }
            // Of those that share nothing more, only the shortest matter. If one of these does
            // share more, it is nearer than this, and they are all dropped.
            let distance = n_labels + node.shortest as usize - 2 * n_shared;
            return self.offer(distance, rarest, Found::ShortestOf(node));
        }
        for &set in index.lists.row(node.list as usize) {
            let labels = index.sets.row(set as usize);
            if bound(labels.len()) > self.least {
                break;
            }
            let places = labels.iter().map(|&label| self.places[label as usize] as usize);
            let is_passed = |place: &usize| (1..=n_passed).contains(place);
            if places.clone().filter(is_passed).nth(n_shared).is_none() {
                let n_shared = places.filter(|&place| place > 0).count();
                self.offer(n_labels + labels.len() - 2 * n_shared, rarest, Found::Set(set));
            }
        }
    }

    fn offer(&mut self, distance: usize, rarest: usize, found: Found) {
        if distance < self.least {
            self.least = distance;
            self.found.clear();
        }
        if distance == self.least {
            self.found.push((rarest, found));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{contexts, seeded};

    proptest! {
        #![proptest_config(seeded(256))]

        // Sparse labelsets are split all the way down, dense ones hardly at all.
        #[test]
        fn it_finds_what_a_full_scan_finds(context in contexts(2..60, 0..40), n_queries in 0..100usize) {
            let mut known: Vec<usize> = (0..context.n_rows() / 2).collect();
            known.sort_by_key(|&row| context.row(row).len());
            let sets = context.take(known);
            let counts = sets.label_counts();
            let index = Index::new(&sets, n_queries, &Control::default())?;
            let mut search = Search::new(&index);
            for query in context.rows() {
                let differs = |set: &[u32], label| set.contains(&label) != query.contains(&label);
                let distance = |set| (0..40).filter(|&label| differs(set, label)).count();
                let least = sets.rows().map(distance).min().unwrap();
                let all = (0..).zip(sets.rows()).filter(|&(_, set)| distance(set) == least);
                let mut expected: Vec<u32> = all.map(|(at, _)| at).collect();
                expected.sort_by_key(|&set| {
                    let shared = sets.row(set as usize).iter().filter(|at| query.contains(at));
                    shared.map(|&at| (counts[at as usize], at)).min().unwrap_or((u32::MAX, 0))
                });
                prop_assert_eq!(search.nearest(query).collect::<Vec<_>>(), expected);
            }
        }
    }
}
