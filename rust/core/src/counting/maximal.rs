//! The labelsets that no other contains. Each is a concept whose extent is that labelset alone.
//!
//! Only a longer labelset with its rarest label can contain one. So those that share their rarest
//! label are tested together, against digests that are gathered once.

use super::problem::{Problem, contains};
use super::report::Reporter;
use super::sink::Sink;
use crate::{Control, Result};

/// Stands for the rarest label of a labelset that needs no test.
const NO_LABEL: u32 = u32::MAX;

/// How many digests are gathered, and compared, at a time.
const BLOCK: usize = 16;

/// Two words, in each of which every label of a labelset sets one bit. Comparing two digests rules
/// out nearly all pairs in which one labelset is no subset of the other.
type Digest = [u64; 2];

#[derive(Debug, Default)]
pub struct MaximalSets {
    /// The frequent labelsets that may be maximal, as sorted pairs of the rarest label and the
    /// position of the labelset.
    queue: Vec<(u32, u32)>,
    /// How many labelsets are longer than each length.
    n_longer: Vec<u32>,
    /// The digest of each labelset that is longer than one in the queue, or is in it.
    digests: Vec<Digest>,
}

impl MaximalSets {
    pub fn new(problem: &Problem) -> Self {
        let Problem { sets, weights, label_counts, min_support, .. } = problem;
        let longest = sets.rows().next().map_or(0, <[u32]>::len);
        let mut n_longer = vec![0; longest + 1];
        for (at, set) in sets.rows().enumerate().filter(|(_, set)| !set.is_empty()) {
            n_longer[set.len() - 1] = at as u32 + 1;
        }
        for length in (0..longest).rev() {
            n_longer[length] = n_longer[length].max(n_longer[length + 1]);
        }

        let (mut keys, mut n_digests) = (Vec::new(), 0);
        for (at, set) in
            sets.rows().enumerate().filter(|&(at, _)| weights[at] as usize >= *min_support)
        {
            let by_count =
                |&label: &u32| u64::from(label_counts[label as usize]) << 32 | u64::from(label);
            if set.len() == longest {
                keys.push(u64::from(NO_LABEL) << 32 | at as u64);
            } else if let Some(rarest) = set.iter().map(by_count).min() {
                keys.push(rarest << 32 | at as u64);
                n_digests = at + 1;
            }
        }
        keys.sort_unstable();
        let queue = keys.into_iter().map(|key| ((key >> 32) as u32, key as u32)).collect();
        Self { queue, n_longer, digests: sets.rows().take(n_digests).map(digest).collect() }
    }

    /// How many labelsets there are to test.
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// Tests the labelsets at the ascending `positions` of the queue, reports those that are maximal,
    /// and returns their number.
    pub fn find(
        &self,
        problem: &Problem,
        positions: impl Iterator<Item = usize>,
        reporter: &mut Reporter<impl Sink>,
        control: &Control,
    ) -> Result<u64> {
        let (mut found, mut gathered) = (0, GatheredDigests { label: NO_LABEL, words: Vec::new() });
        for (rarest, set) in positions.map(|at| self.queue[at]) {
            control.check()?;
            if rarest == NO_LABEL
                || !self.is_contained(problem, set as usize, rarest, &mut gathered)
            {
                problem.sets.row(set as usize).clone_into(&mut reporter.intent);
                found += reporter.report(problem.weights[set as usize] as usize, [set].into_iter());
            }
        }
        Ok(found)
    }

    fn is_contained(
        &self,
        problem: &Problem,
        set: usize,
        rarest: u32,
        gathered: &mut GatheredDigests,
    ) -> bool {
        if gathered.label != rarest {
            gathered.label = rarest;
            gathered.words.clear();
        }
        let (labels, [first, second]) = (problem.sets.row(set), self.digests[set]);
        let n_longer = self.n_longer[labels.len()];
        let blocks = problem.columns().row(rarest as usize).chunks(BLOCK);
        for (at, others) in blocks.take_while(|others| others[0] < n_longer).enumerate() {
            if at == gathered.words.len() {
                let digest = |&other: &u32| self.digests.get(other as usize);
                let word = |at| others.get(at).and_then(digest).map_or(0, |digest| digest[0]);
                gathered.words.push(std::array::from_fn(word));
            }
            // The top bit of `!x & (x - 1)` is set only if `x` is 0.
            let words = &gathered.words[at];
            let missing = words.iter().map(|word| first & !word);
            if missing.fold(0, |tops, x| tops | !x & x.wrapping_sub(1)) >> 63 == 0 {
                continue;
            }
            let mut hits =
                words.iter().rfold(0, |hits, word| hits << 1 | u32::from(first & !word == 0));
            while hits != 0 {
                let other = others[hits.trailing_zeros() as usize];
                hits &= hits - 1;
                if other < n_longer
                    && second & !self.digests[other as usize][1] == 0
                    && contains(problem.sets.row(other as usize), labels)
                {
                    return true;
                }
            }
        }
        false
    }
}

/// The first word of the digest of each labelset that has `label`, as far as they have been needed.
struct GatheredDigests {
    label: u32,
    words: Vec<[u64; BLOCK]>,
}

fn digest(set: &[u32]) -> Digest {
    set.iter().fold([0, 0], |[first, second], &label| {
        [first | 1 << (label % 64), second | 1 << (label.wrapping_mul(0x9e37_79b9) >> 26)]
    })
}
