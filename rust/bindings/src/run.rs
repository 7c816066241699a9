//! Runs core work without the interpreter lock, and turns its errors into ours.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use labellattice_core::control::thread_start_error;
use labellattice_core::kernel::CpuPath;
use labellattice_core::{Control, Error, Result};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

pyo3::import_exception!(labellattice._support.errors, InputError);
pyo3::import_exception!(labellattice._support.errors, TooLargeError);

/// How often the calling thread looks for Ctrl-C and reports progress.
pub const POLL_INTERVAL: Duration = Duration::from_millis(25);

pub fn to_python(error: Error) -> PyErr {
    match error {
        Error::Input(message) => InputError::new_err(message),
        Error::TooLarge(message) => TooLargeError::new_err(message),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
    }
}

/// The CPU path for a search. Call it before the interpreter is released, so that no Python thread
/// changes the environment meanwhile.
pub fn chosen_cpu_path() -> PyResult<CpuPath> {
    CpuPath::chosen().map_err(to_python)
}

/// Runs `work` on another thread while this one watches for Ctrl-C, which only the main thread
/// can see, and calls `progress(done, total)`. An exception from either cancels the work.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    progress: Option<&Bound<'_, PyAny>>,
    work: impl FnOnce(&Control) -> Result<T> + Send,
) -> PyResult<T> {
    let control = &Control::default();
    let (running, finished) = channel::<()>();
    let finished = Mutex::new(finished);
    let still_running = || {
        finished
            .lock()
            .is_ok_and(|end| end.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout))
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .spawn_scoped(scope, move || {
                let _closes_the_channel_when_dropped = running;
                work(control)
            })
            .map_err(|error| to_python(thread_start_error(1, error)))?;
        let watch = || -> PyResult<()> {
            while py.detach(still_running) {
                py.check_signals()?;
                progress.map(|progress| progress.call1(control.progress())).transpose()?;
            }
            Ok(())
        };
        let watched = watch().inspect_err(|_| control.cancel());
        let result = py.detach(|| worker.join()).unwrap_or_else(|panic| resume_unwind(panic));
        watched?;
        result.map_err(to_python)
    })
}
