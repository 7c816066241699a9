//! Batches of concepts from a search that runs in the background.

use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use labellattice_core::control::thread_start_error;
use labellattice_core::counting::{Batch, Selection};
use labellattice_core::{Control, Result};
use numpy::PyArray1;
use pyo3::prelude::*;

use super::selection::Limits;
use crate::context::PyContext;
use crate::run::{POLL_INTERVAL, chosen_cpu_path, to_python};

/// The batches that may wait for the consumer. Past that the workers wait, which bounds memory.
const MAX_QUEUED_BATCHES: usize = 2;

type Array<'py> = Bound<'py, PyArray1<u32>>;

#[pyclass(module = "labellattice._core.counting")]
pub struct Listing {
    control: Arc<Control>,
    running: Option<BackgroundSearch>,
}

struct BackgroundSearch {
    batches: Mutex<Receiver<Batch>>,
    worker: JoinHandle<Result<()>>,
}

#[pymethods]
impl Listing {
    #[new]
    fn new(context: &PyContext, limits: Limits, maximal: bool, threads: usize) -> PyResult<Self> {
        let path = chosen_cpu_path()?;
        let (sender, batches) = sync_channel(MAX_QUEUED_BATCHES);
        let control = Arc::new(Control::default());
        let (context, worker_control) = (Arc::clone(&context.0), Arc::clone(&control));
        let work = move || {
            let send = |batch| sender.send(batch).is_ok();
            let list = if maximal { Selection::list_maximal } else { Selection::list };
            list(limits.into(), &context, threads, path, &worker_control, &send)
        };
        let worker = thread::Builder::new()
            .spawn(work)
            .map_err(|cause| to_python(thread_start_error(1, cause)))?;
        Ok(Self {
            control,
            running: Some(BackgroundSearch { batches: Mutex::new(batches), worker }),
        })
    }

    fn next_batch<'py>(
        &mut self,
        py: Python<'py>,
    ) -> PyResult<Option<(Array<'py>, Array<'py>, Array<'py>)>> {
        while let Some(BackgroundSearch { batches, .. }) = &self.running {
            py.check_signals()?;
            match py.detach(|| {
                batches.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(POLL_INTERVAL)
            }) {
                Ok(Batch { offsets, labels, supports }) => {
                    return Ok(Some(
                        [offsets, labels, supports]
                            .map(|values| PyArray1::from_vec(py, values))
                            .into(),
                    ));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => self.join(py).map_err(to_python)?,
            }
        }
        Ok(None)
    }

    /// Stops the workers and waits for them.
    fn close(&mut self, py: Python<'_>) {
        self.control.cancel();
        // The search now ends as cancelled, which is what was asked for.
        let _ = self.join(py);
    }
}

impl Listing {
    fn join(&mut self, py: Python<'_>) -> Result<()> {
        let Some(BackgroundSearch { batches, worker }) = self.running.take() else { return Ok(()) };
        drop(batches);
        py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.control.cancel();
    }
}
