//! `_core.classifiers.fit_logistic`.

use labellattice_core::classifiers::logistic::{self, Column, Design, Problem, Sparse};
use labellattice_core::control::with_threads;
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;

use crate::context::PyContext;
use crate::run::{chosen_cpu_path, interruptible};

#[derive(FromPyObject)]
struct SparseArrays<'py>(
    PyReadonlyArray1<'py, usize>,
    PyReadonlyArray1<'py, u32>,
    PyReadonlyArray1<'py, f32>,
);

impl SparseArrays<'_> {
    fn borrow(&self) -> PyResult<Sparse<'_>> {
        let (offsets, indices) = (self.0.as_slice()?, self.1.as_slice()?);
        Ok(Sparse { offsets, indices, values: self.2.as_slice()? })
    }
}

/// The arrays are made for this call and nothing else holds them, so they are not copied.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Arguments<'py> {
    dense: PyReadonlyArray2<'py, f32>,
    sparse_rows: SparseArrays<'py>,
    sparse_columns: SparseArrays<'py>,
    columns: PyReadonlyArray2<'py, f32>,
    places: PyReadonlyArray1<'py, usize>,
    links: Bound<'py, PyContext>,
    labels: Bound<'py, PyContext>,
    row_weights: PyReadonlyArray1<'py, f32>,
    class_weights: PyReadonlyArray2<'py, f32>,
    intercepts: PyReadonlyArray1<'py, f32>,
    tolerance: f32,
    max_iterations: usize,
}

#[pyfunction]
pub fn fit_logistic(
    py: Python<'_>,
    problem: Arguments<'_>,
    mut result: PyReadwriteArray2<'_, f64>,
    threads: usize,
    progress: Bound<'_, PyAny>,
) -> PyResult<(Vec<f64>, Vec<usize>, Vec<bool>)> {
    let column = |&[mean, variance, penalty]: &[f32; 3]| Column { mean, variance, penalty };
    let columns: Vec<_> = problem.columns.as_slice()?.as_chunks().0.iter().map(column).collect();
    let problem = Problem {
        design: Design {
            dense: problem.dense.as_slice()?,
            n_dense: problem.dense.as_array().ncols(),
            sparse_rows: problem.sparse_rows.borrow()?,
            sparse_columns: problem.sparse_columns.borrow()?,
        },
        columns: &columns,
        places: problem.places.as_slice()?,
        links: &problem.links.get().0,
        rows_of_label: &problem.labels.get().0.transpose(),
        row_weights: problem.row_weights.as_slice()?,
        class_weights: problem.class_weights.as_slice()?.as_chunks().0,
        intercepts: problem.intercepts.as_slice()?,
        tolerance: problem.tolerance,
        max_iterations: problem.max_iterations,
        cpu: chosen_cpu_path()?,
    };
    let result = result.as_slice_mut()?;
    let solution = interruptible(py, Some(&progress), |control| {
        with_threads(threads, || logistic::fit(&problem, result, control))
    })?;
    let (iterations, converged) =
        solution.outcomes.iter().map(|each| (each.iterations, each.converged)).unzip();
    Ok((solution.links, iterations, converged))
}
