//! Sets of rows as slices of words, and their weights.

#[inline(always)]
pub fn size(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline(always)]
pub fn shared(a: &[u64], b: &[u64]) -> usize {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones() as usize).sum()
}

#[inline(always)]
pub fn covers(outer: &[u64], inner: &[u64]) -> bool {
    outer.iter().zip(inner).all(|(outer, inner)| inner & !outer == 0)
}

/// The first `len` items of a buffer that only ever grows. Their values are left over.
#[inline(always)]
pub fn room<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        grow(buffer, len);
    }
    &mut buffer[..len]
}

#[cold]
fn grow<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    buffer.resize(len + len / 4, T::default());
}

/// What an extent must reach to be searched, and how to weigh it.
#[derive(Debug, Clone, Default)]
pub struct Scale {
    /// The fewest rows of the node that an extent needs.
    pub min_size: usize,
    /// The least support that it needs, `base` included.
    pub min_support: usize,
    /// The support of the rows that were taken out of the node because every extent has them.
    pub base: usize,
    /// Plane `p` holds bit `p` of each row's duplicates. There are none if no row has any.
    pub planes: Vec<u64>,
}

impl Scale {
    /// Takes over the thresholds of `parent`, and has no planes yet.
    #[inline(always)]
    pub fn inherit(&mut self, parent: &Self) {
        (self.min_size, self.min_support, self.base) =
            (parent.min_size, parent.min_support, parent.base);
        self.planes.clear();
    }

    #[inline(always)]
    pub fn drop_empty_planes(&mut self, words: usize) {
        let used =
            self.planes.iter().rposition(|&word| word != 0).map_or(0, |last| last / words + 1);
        self.planes.truncate(used * words);
    }

    /// The support of the `size` rows that are in both `a` and `b`.
    #[inline(always)]
    pub fn support(&self, a: &[u64], b: &[u64], size: usize) -> usize {
        let mut support = self.base + size;
        let (mut planes, mut place) = (&self.planes[..], 0);
        while let Some((plane, higher)) = planes.split_at_checked(a.len().max(1)) {
            let words = plane.iter().zip(a).zip(b);
            support +=
                words.map(|((p, a), b)| (p & a & b).count_ones() as usize).sum::<usize>() << place;
            (planes, place) = (higher, place + 1);
        }
        support
    }

    /// A size at which a set is frequent whatever its rows weigh.
    #[inline(always)]
    pub fn sure_size(&self) -> usize {
        self.min_size.max(self.min_support.saturating_sub(self.base))
    }

    /// Whether a set smaller than [`Self::sure_size`] can be frequent.
    #[inline(always)]
    pub fn needs_weighing(&self) -> bool {
        !self.planes.is_empty() && self.sure_size() > self.min_size
    }

    /// The fewest rows that a frequent set can have.
    #[inline(always)]
    pub fn least_size(&self) -> u32 {
        (if self.needs_weighing() { self.min_size } else { self.sure_size() }) as u32
    }

    #[inline(always)]
    pub fn is_frequent_word(&self, set: u64) -> bool {
        self.is_frequent(&[set], &[set], set.count_ones() as usize)
    }

    /// Whether the `size` rows that are in both `a` and `b` are enough.
    #[inline(always)]
    pub fn is_frequent(&self, a: &[u64], b: &[u64], size: usize) -> bool {
        if self.needs_weighing() {
            size >= self.min_size && self.support(a, b, size) >= self.min_support
        } else {
            size >= self.sure_size()
        }
    }
}
