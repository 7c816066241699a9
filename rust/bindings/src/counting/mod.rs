//! `_core.counting`.

mod listing;
mod problem;
mod selection;

use labellattice_core::counting::{self, Problem};
use labellattice_core::kernel::CpuPath;
use labellattice_core::{Context, Control};
use pyo3::prelude::*;

use crate::context::PyContext;
use crate::run::{chosen_cpu_path, interruptible, to_python};

/// A count within these bounds takes a few milliseconds at most. It is tried on the calling thread,
/// since starting another would be much of its cost.
const SMALL_CELLS: usize = 100_000;
const SMALL_COUNT: u64 = 20_000;

fn is_small(context: &Context) -> bool {
    context.n_ones() + context.n_rows() + context.n_labels() <= SMALL_CELLS
}

#[pyfunction]
fn count_up_to(
    py: Python<'_>,
    context: &PyContext,
    min_support: usize,
    limit: u64,
    threads: usize,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Option<u64>> {
    let (context, path) = (&context.0, chosen_cpu_path()?);
    let prepare = |control: &Control| Problem::new(context, min_support, path, control);
    if !is_small(context) {
        return interruptible(py, progress, |control| {
            prepare(control)?.count_up_to(limit, threads, path, control)
        });
    }
    let try_small = || {
        let control = &Control::default();
        let problem = prepare(control)?;
        let small = problem.count_up_to(limit.min(SMALL_COUNT), 1, path, control)?;
        Ok((problem, small))
    };
    let (problem, small) = py.detach(try_small).map_err(to_python)?;
    if small.is_some() || limit <= SMALL_COUNT {
        return Ok(small);
    }
    interruptible(py, progress, |control| problem.count_up_to(limit, threads, path, control))
}

#[pyfunction]
fn factors(py: Python<'_>, context: &PyContext) -> PyResult<Option<Vec<PyContext>>> {
    let split = |control: &Control| counting::factors(&context.0, control);
    let factors = if is_small(&context.0) {
        py.detach(|| split(&Control::default())).map_err(to_python)?
    } else {
        interruptible(py, None, split)?
    };
    Ok(factors.map(|factors| factors.into_iter().map(PyContext::from).collect()))
}

#[pyfunction]
fn cpu_path() -> PyResult<&'static str> {
    chosen_cpu_path().map(CpuPath::name)
}

#[pyfunction]
fn cpu_paths() -> Vec<&'static str> {
    CpuPath::available().into_iter().map(CpuPath::name).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_ESTIMATE", counting::MAX_ESTIMATE)?;
    module.add("SMALL_COUNT", SMALL_COUNT)?;
    module.add_class::<listing::Listing>()?;
    module.add_class::<selection::ExtentFinder>()?;
    module.add_function(wrap_pyfunction!(selection::top_concepts, module)?)?;
    module.add_function(wrap_pyfunction!(count_up_to, module)?)?;
    module.add_class::<problem::PyProblem>()?;
    module.add_class::<problem::PyEstimate>()?;
    module.add_function(wrap_pyfunction!(factors, module)?)?;
    module.add_function(wrap_pyfunction!(cpu_path, module)?)?;
    module.add_function(wrap_pyfunction!(cpu_paths, module)?)
}
