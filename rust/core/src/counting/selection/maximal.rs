//! The frequent concepts that have no frequent concept below them.
//!
//! Each node adds free labels greedily, for as long as it stays frequent. Any other maximal concept
//! below it has one of the labels that did not fit, so only those get a branch.
//!
//! Wide data has too many labels for that. There the search adds rows until it has enough. A concept
//! that has more than enough is kept only if no further label is frequent in it.

use std::mem::swap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Selection;
use super::table::{Extent, LabelSupport, Table};
use super::walk::{Goal, Node, Walker, walk};
use crate::counting::report::Reporter;
use crate::counting::sink::{BatchingSink, Sink, stop_when_refused};
use crate::counting::{Batch, Problem};
use crate::kernel::CpuPath;
use crate::{Context, Control, Result};

impl Selection {
    /// As [`Self::list`], but only the concepts with none below them that reaches `min_support`,
    /// whatever its size.
    pub fn list_maximal(
        self,
        context: &Context,
        threads: usize,
        path: CpuPath,
        control: &Control,
        consume: &(dyn Fn(Batch) -> bool + Sync),
    ) -> Result<()> {
        let context = &self.without_short_rows(context);
        if self.min_support > 1 && context.n_labels() > context.n_rows() {
            let problem = Problem::new(context, self.min_support, path, control)?;
            if problem.is_transposed() {
                let table = Table::new(context, path, control)?;
                let mut problem = self.limit(problem);
                problem.max_intent = self.min_support;
                problem.list(threads, path, control, &|batch| {
                    self.maximal_among(&batch, &table, control)
                        .is_ok_and(|kept| kept.supports.is_empty() || consume(kept))
                })?;
                return control.check();
            }
        }
        let stop = &AtomicBool::new(false);
        let consume = stop_when_refused(consume, stop);
        let new_sink = || BatchingSink::new(self.min_size..=self.max_size, &consume);
        match self.min_support {
            // The bottom is below every other concept.
            0 => {
                let (mut sink, all) = (new_sink(), Vec::from_iter(0..context.n_labels() as u32));
                let support = context.rows().filter(|row| row.len() == all.len()).count();
                sink.push_unsorted(&all, support as u32);
                sink.flush();
            }
            // These are the labelsets that no other contains.
            1 => {
                let problem = Problem::as_given(context, 1, control)?;
                let mut reporter = Reporter::new(&problem, new_sink());
                let sets = problem.maximal_sets();
                let positions = (0..sets.len()).take_while(|_| !stop.load(Relaxed));
                sets.find(&problem, positions, &mut reporter, control)?;
                reporter.sink.flush();
            }
            min_support => {
                walk(&Table::new(context, path, control)?, self, threads, control, || {
                    let (intent, extent, narrowed) = Default::default();
                    Maximal { min_support, sink: new_sink(), stop, intent, extent, narrowed }
                })?;
            }
        }
        Ok(())
    }

    /// The concepts of `batch` that are maximal, in the same order. All in `batch` must be
    /// frequent.
    fn maximal_among(self, batch: &Batch, table: &Table, control: &Control) -> Result<Batch> {
        let (mut kept, mut narrowed) = (Batch::default(), Extent::default());
        let (mut tally, mut counted) = (vec![0; table.n_labels()], Vec::new());
        for (intent, support) in batch.iter() {
            control.check()?;
            if support as usize > self.min_support {
                let mut extent = table.all_rows();
                for &label in intent {
                    table.narrow(&extent, label, &mut narrowed);
                    swap(&mut extent, &mut narrowed);
                }
                let below = table.largest_support_below(&extent, &mut tally, &mut counted);
                if below as usize >= self.min_support {
                    continue;
                }
            }
            kept.labels.extend(intent);
            kept.offsets.push(kept.labels.len() as u32);
            kept.supports.push(support);
        }
        Ok(kept)
    }
}

struct Maximal<'a> {
    min_support: usize,
    sink: BatchingSink<'a>,
    stop: &'a AtomicBool,
    // Buffers for the greedy concept.
    intent: Vec<u32>,
    extent: Extent,
    narrowed: Extent,
}

impl Maximal<'_> {
    /// Whether the greedy concept stays frequent with `label`. Its rows with it are then in `narrowed`.
    fn fits(&mut self, table: &Table, label: u32) -> bool {
        table.narrow(&self.extent, label, &mut self.narrowed);
        self.narrowed.support as usize >= self.min_support
    }
}

impl Goal for Maximal<'_> {
    fn may_want(&self, support: u32) -> bool {
        support as usize >= self.min_support && !self.stop.load(Relaxed)
    }

    fn needs_label(&self, _: u32, lacking: u32) -> bool {
        lacking == 0
    }

    fn visit(&mut self, walker: &mut Walker, node: &Node, branches: &mut Vec<LabelSupport>) {
        self.intent.clone_from(&walker.intent);
        self.extent.clone_from(&node.extent);
        for &free in node.labels.iter().rev().filter(|other| walker.is_free(other.label)) {
            if self.fits(walker.table, free.label) {
                swap(&mut self.extent, &mut self.narrowed);
                self.intent.push(free.label);
            } else {
                branches.push(free);
            }
        }
        branches.reverse();
        let mut excluded = node.labels.iter().rev().filter(|other| !walker.is_free(other.label));
        if !excluded.any(|other| self.fits(walker.table, other.label)) {
            self.sink.push_unsorted(&self.intent, self.extent.support);
        }
    }

    fn finish(&mut self) {
        self.sink.flush();
    }
}
