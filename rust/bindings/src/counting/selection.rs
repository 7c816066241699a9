//! The best concepts, and the rows of concepts.

use labellattice_core::Context;
use labellattice_core::counting::{Ranking, Selection};
use labellattice_core::lattice::Columns;
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::context::{Indices, PyContext};
use crate::run::{chosen_cpu_path, interruptible};

/// Any Python object with these attributes.
#[derive(FromPyObject)]
pub struct Limits {
    min_support: usize,
    min_size: usize,
    max_size: usize,
}

impl From<Limits> for Selection {
    fn from(Limits { min_support, min_size, max_size }: Limits) -> Self {
        Self { min_support, min_size, max_size }
    }
}

#[pyfunction]
pub fn top_concepts<'py>(
    py: Python<'py>,
    context: &PyContext,
    limits: Limits,
    n: usize,
    by_stability: bool,
    threads: usize,
    progress: Option<&Bound<'py, PyAny>>,
) -> PyResult<(PyContext, Indices<'py>, Indices<'py>)> {
    let (context, selection, path) = (&context.0, Selection::from(limits), chosen_cpu_path()?);
    let ranking = if by_stability { Ranking::Stability } else { Ranking::Support };
    let top = interruptible(py, progress, |control| {
        selection.top(context, n, ranking, threads, path, control)
    })?;
    let intents = top.iter().map(|concept| &concept.intent[..]);
    Ok((
        Context::from_scattered_rows(intents, context.n_labels()).into(),
        PyArray1::from_iter(py, top.iter().map(|concept| concept.support.into())),
        PyArray1::from_iter(py, top.iter().map(|concept| concept.stability.into())),
    ))
}

#[pyclass(module = "labellattice._core.counting", frozen)]
pub struct ExtentFinder(Columns);

#[pymethods]
impl ExtentFinder {
    #[new]
    fn new(py: Python<'_>, context: &PyContext) -> Self {
        Self(py.detach(|| Columns::new(&context.0)))
    }

    fn rows<'py>(&self, py: Python<'py>, intents: &PyContext) -> PyResult<Indices<'py>> {
        let rows = interruptible(py, None, |control| {
            let mut rows = Vec::new();
            for intent in intents.0.rows() {
                control.check()?;
                self.0.visit_extent(intent, |row| {
                    rows.push(i64::from(row));
                    true
                });
            }
            Ok(rows)
        })?;
        Ok(PyArray1::from_vec(py, rows))
    }
}
