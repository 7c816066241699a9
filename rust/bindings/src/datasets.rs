//! `_core.datasets`.

use labellattice_core::datasets;
use pyo3::prelude::*;

use crate::context::PyContext;
use crate::run::interruptible;

#[pyfunction]
fn make_tags(
    py: Python<'_>,
    n_rows: usize,
    n_labels: usize,
    cardinality: f64,
    seed: u64,
) -> PyResult<PyContext> {
    interruptible(py, None, |control| {
        datasets::make_tags(n_rows, n_labels, cardinality, seed, control)
    })
    .map(PyContext::from)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(make_tags, module)?)
}
