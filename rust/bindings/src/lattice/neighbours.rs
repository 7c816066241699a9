//! `_core.lattice.Neighbours`.

use labellattice_core::Error;
use labellattice_core::lattice::{Neighbours, Surroundings};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::context::PyContext;
use crate::run::{interruptible, to_python};

#[pyclass(name = "Neighbours", module = "labellattice._core.lattice", frozen)]
pub struct PyNeighbours(Neighbours);

#[pymethods]
impl PyNeighbours {
    #[new]
    fn new(py: Python<'_>, cells: &PyContext) -> Self {
        Self(py.detach(|| Neighbours::new(&cells.0)))
    }

    fn around<'py>(
        &self,
        py: Python<'py>,
        generators: Vec<Vec<u32>>,
        max_steps: usize,
        threads: usize,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        if let Some(label) =
            generators.iter().flatten().find(|&&at| at as usize >= self.0.n_labels())
        {
            return Err(to_python(Error::Input(format!("There is no label {label}."))));
        }
        let found = interruptible(py, None, |control| {
            self.0.around(&generators, max_steps, threads, control)
        })?;
        found.into_iter().map(|surroundings| as_tuple(py, surroundings)).collect()
    }
}

fn as_tuple(py: Python<'_>, found: Surroundings) -> PyResult<Bound<'_, PyTuple>> {
    let Surroundings { intent, support, above, steps, n_next, n_below, work } = found;
    let steps: Vec<_> =
        steps.into_iter().map(|step| (step.support, step.labels, step.implied)).collect();
    (intent, support, above, steps, n_next, n_below, work).into_pyobject(py)
}
