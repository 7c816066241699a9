//! Finds the larger rows that contain each row.
//!
//! They all have its rarest label. Searching that label's rows anew for each row takes quadratic
//! time, so the rows that share a rarest label are handled together: the label's rows are read
//! once into small bitsets, and each search is then an AND of a few words.

use super::columns::{Columns, set_bits};
use crate::Context;

const UNWANTED: u32 = u32::MAX;

/// The rows of one label, as a bitset for each other label that a group of searches needs.
pub struct LabelBitsets<'a> {
    sets: &'a Context,
    columns: &'a Columns,
    rows: &'a [u32],
    wanted: Vec<u32>,
    /// For each label, its place in `wanted`.
    places: Vec<u32>,
    bitsets: Vec<u64>,
    /// Where the bitsets of the current search start.
    starts: Vec<usize>,
}

impl<'a> LabelBitsets<'a> {
    pub fn new(sets: &'a Context, columns: &'a Columns) -> Self {
        let places = vec![UNWANTED; sets.n_labels()];
        Self { sets, columns, rows: &[], wanted: vec![], places, bitsets: vec![], starts: vec![] }
    }

    /// Prepares for the rows in `group`, whose rarest label is `label`. No label that they need has
    /// fewer rows, so the bitsets take no more bits than the context has label assignments.
    pub fn load(&mut self, label: u32, group: &[u32]) {
        let Self { sets, columns, wanted, places, bitsets, .. } = self;
        wanted.drain(..).for_each(|label| places[label as usize] = UNWANTED);
        for &label in group.iter().flat_map(|&row| sets.row(row as usize)) {
            if places[label as usize] == UNWANTED {
                places[label as usize] = wanted.len() as u32;
                wanted.push(label);
            }
        }
        self.rows = columns.rows(label);
        let n_words = self.rows.len().div_ceil(64);
        // The unwanted labels all go to one more bitset, which saves a branch.
        bitsets.clear();
        bitsets.resize((wanted.len() + 1) * n_words, 0);
        for (word, rows) in self.rows.chunks(64).enumerate() {
            sets.fetch(rows);
            for (bit, &row) in rows.iter().enumerate() {
                let labels = sets.row(row as usize);
                let mut add = |&label: &u32| {
                    let place = (places[label as usize] as usize).min(wanted.len());
                    bitsets[place * n_words + word] |= 1 << bit;
                };
                if labels.len() <= 8 * wanted.len() {
                    labels.iter().for_each(add);
                } else {
                    wanted.iter().filter(|&&label| columns.has(row, label)).for_each(&mut add);
                }
            }
        }
    }

    /// As [`Columns::visit_extent_from`], for the labels of a row of the group.
    pub fn visit_extent_from(
        &mut self,
        first: u32,
        labels: &[u32],
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        let n_words = self.rows.len().div_ceil(64);
        self.starts.clear();
        self.starts.extend(labels.iter().map(|&at| self.places[at as usize] as usize * n_words));
        let skipped = self.rows.partition_point(|&row| row < first);
        (skipped / 64..n_words).all(|word| {
            let shared = self.starts.iter().fold(!0, |all, start| all & self.bitsets[start + word]);
            set_bits(shared)
                .map(|bit| word * 64 + bit as usize)
                .all(|at| at < skipped || visit(self.rows[at]))
        })
    }
}
