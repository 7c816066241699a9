//! Whether a set of rows is frequent, when each row of a node may stand for many equal ones.
//!
//! The *size* of a set counts the rows of the node. Its *support* counts the rows of the data.

use super::bits::size;

/// The size and the support that an extent needs in order to be searched, and the weights that turn
/// a set of rows into its support.
#[derive(Debug, Clone, Default)]
pub struct SupportThreshold {
    /// The fewest rows of the node that an extent needs.
    pub min_size: usize,
    /// The least support that it needs, `base_support` included.
    pub min_support: usize,
    /// The support of the rows that were taken out of the node because every extent has them.
    pub base_support: usize,
    /// For each row, the number of further rows of the data that equal it, stored as bitsets: plane
    /// `p` holds bit `p` of every row's number. It is empty if all those numbers are 0.
    pub weight_planes: Vec<u64>,
    /// The sum of those numbers.
    n_repeats: usize,
}

impl SupportThreshold {
    /// Copies the limits of `parent`, but not its weights, which the caller packs afterwards.
    #[inline(always)]
    pub fn inherit(&mut self, parent: &Self) {
        (self.min_size, self.min_support, self.base_support) =
            (parent.min_size, parent.min_support, parent.base_support);
        self.weight_planes.clear();
    }

    /// Takes note of new planes, of `words` words each, and drops the highest while they are empty.
    #[inline(always)]
    pub fn finish_planes(&mut self, words: usize) {
        let used = self
            .weight_planes
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |last| last / words + 1);
        self.weight_planes.truncate(used * words);
        self.n_repeats = 0;
        for place in 0..used {
            self.n_repeats += size(&self.weight_planes[place * words..][..words]) << place;
        }
    }

    /// The support of the `size` rows that are in both `a` and `b`.
    #[inline(always)]
    pub fn support(&self, a: &[u64], b: &[u64], size: usize) -> usize {
        let mut support = self.base_support + size;
        let (mut weight_planes, mut place) = (&self.weight_planes[..], 0);
        while let Some((plane, higher)) = weight_planes.split_at_checked(a.len().max(1)) {
            let words = plane.iter().zip(a).zip(b);
            support +=
                words.map(|((p, a), b)| (p & a & b).count_ones() as usize).sum::<usize>() << place;
            (weight_planes, place) = (higher, place + 1);
        }
        support
    }

    /// The size from which a set is frequent, whatever the weights of its rows are.
    #[inline(always)]
    pub fn always_frequent_size(&self) -> usize {
        self.min_size.max(self.min_support.saturating_sub(self.base_support))
    }

    /// Whether a set smaller than [`Self::always_frequent_size`] can be frequent.
    #[inline(always)]
    pub fn depends_on_weights(&self) -> bool {
        !self.weight_planes.is_empty() && self.always_frequent_size() > self.min_size
    }

    /// The fewest rows that a frequent set can have.
    #[inline(always)]
    pub fn smallest_frequent_size(&self) -> u32 {
        self.min_size.max(self.min_support.saturating_sub(self.base_support + self.n_repeats))
            as u32
    }

    /// [`Self::is_frequent`] for a node of at most 64 rows.
    #[inline(always)]
    pub fn is_frequent_word(&self, set: u64) -> bool {
        let size = set.count_ones() as usize;
        let mut support = self.base_support + size;
        for (place, plane) in self.weight_planes.iter().enumerate() {
            support += ((plane & set).count_ones() as usize) << place;
        }
        (size >= self.min_size) & (support >= self.min_support)
    }

    /// Whether the `size` rows that are in both `a` and `b` are enough.
    #[inline(always)]
    pub fn is_frequent(&self, a: &[u64], b: &[u64], size: usize) -> bool {
        let is_sure = size >= self.always_frequent_size();
        if is_sure | (size < self.smallest_frequent_size() as usize) {
            return is_sure;
        }
        self.support(a, b, size) >= self.min_support
    }
}
