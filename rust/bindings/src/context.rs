//! `_core.Context`, and the conversion of index arrays.

use std::sync::Arc;

use labellattice_core::{Context, Error, Labelsets};
use numpy::{Element, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::run::to_python;

/// Positions and counts go to Python as NumPy's own index type.
pub type Indices<'py> = Bound<'py, PyArray1<i64>>;

pub fn indices<'py>(py: Python<'py>, values: &[u32]) -> Indices<'py> {
    PyArray1::from_iter(py, values.iter().map(|&value| i64::from(value)))
}

/// A copy that stays valid after the interpreter is released, whatever the array's strides.
pub fn copy_array<T: Element + Clone>(array: &PyReadonlyArray1<'_, T>) -> Vec<T> {
    array.as_array().to_vec()
}

/// A copy of an array of positions, each checked to be in `0..bound`.
pub fn checked_positions(array: &PyReadonlyArray1<'_, i64>, bound: usize) -> PyResult<Vec<usize>> {
    let check = |&at: &i64| {
        usize::try_from(at).ok().filter(|&at| at < bound).ok_or_else(|| {
            to_python(Error::Input(format!("Position {at} is not between 0 and {bound} - 1.")))
        })
    };
    array.as_array().iter().map(check).collect()
}

#[pyclass(name = "Context", module = "labellattice._core", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct PyContext(pub Arc<Context>);

impl From<Context> for PyContext {
    fn from(context: Context) -> Self {
        Self(Arc::new(context))
    }
}

#[pymethods]
impl PyContext {
    #[new]
    fn new(
        py: Python<'_>,
        offsets: PyReadonlyArray1<'_, i64>,
        labels: PyReadonlyArray1<'_, u32>,
        n_labels: usize,
    ) -> PyResult<Self> {
        // A negative offset wraps to a huge one, which `from_csr` refuses.
        let offsets = offsets.as_array().iter().map(|&offset| offset as usize).collect();
        let labels = copy_array(&labels);
        py.detach(|| Context::from_csr(offsets, labels, n_labels))
            .map(Self::from)
            .map_err(to_python)
    }

    fn __getnewargs__<'py>(
        &self,
        py: Python<'py>,
    ) -> (Indices<'py>, Bound<'py, PyArray1<u32>>, usize) {
        let (offsets, labels) = self.csr(py);
        (offsets, labels, self.0.n_labels())
    }

    fn csr<'py>(&self, py: Python<'py>) -> (Indices<'py>, Bound<'py, PyArray1<u32>>) {
        let offsets = self.0.offsets().iter().map(|&offset| offset as i64);
        (PyArray1::from_iter(py, offsets), PyArray1::from_slice(py, self.0.entries()))
    }

    #[getter]
    fn n_rows(&self) -> usize {
        self.0.n_rows()
    }

    #[getter]
    fn n_labels(&self) -> usize {
        self.0.n_labels()
    }

    #[getter]
    fn n_ones(&self) -> usize {
        self.0.n_ones()
    }

    fn has_full_row(&self) -> bool {
        self.0.has_full_row()
    }

    fn label_counts<'py>(&self, py: Python<'py>) -> Indices<'py> {
        indices(py, &py.detach(|| self.0.label_counts()))
    }

    fn labelsets<'py>(&self, py: Python<'py>) -> (Self, Indices<'py>, Indices<'py>) {
        let Labelsets { sets, counts, of_row } = py.detach(|| Labelsets::new(&self.0));
        (sets.into(), indices(py, &counts), indices(py, &of_row))
    }

    fn transpose(&self, py: Python<'_>) -> Self {
        py.detach(|| self.0.transpose()).into()
    }

    fn take(&self, py: Python<'_>, rows: PyReadonlyArray1<'_, i64>) -> PyResult<Self> {
        let rows = checked_positions(&rows, self.0.n_rows())?;
        Ok(py.detach(|| self.0.take(rows)).into())
    }

    fn intent<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray1<'_, i64>,
    ) -> PyResult<Indices<'py>> {
        let rows = checked_positions(&rows, self.0.n_rows())?;
        Ok(indices(py, &py.detach(|| self.0.intent(rows))))
    }

    fn extent<'py>(&self, py: Python<'py>, labels: Vec<u32>) -> Indices<'py> {
        indices(py, &py.detach(|| self.0.extent(&labels)))
    }
}
