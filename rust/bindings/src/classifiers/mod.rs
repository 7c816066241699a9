//! `_core.classifiers`.

mod logistic;

use labellattice_core::classifiers::{self, Metric};
use labellattice_core::control::with_threads;
use labellattice_core::{Error, Result};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::context::{Indices, PyContext, checked_positions, copy_array, indices};
use crate::run::{interruptible, to_python};

fn require(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Input(format!("Expected {what}."))) }
}

#[pyfunction]
fn strongest_paths(
    py: Python<'_>,
    weights: PyReadonlyArray2<'_, f64>,
    floor: f64,
) -> PyResult<Vec<Vec<u32>>> {
    let weights = weights.as_array().to_owned();
    interruptible(py, None, |control| {
        require(weights.is_square(), "a square matrix")?;
        classifiers::strongest_paths(weights.nrows(), |a, b| weights[[a, b]], floor, control)
    })
}

#[pyfunction]
fn follow_links<'py>(
    py: Python<'py>,
    scores: PyReadonlyArray2<'_, f64>,
    links: Bound<'_, PyAny>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let shape = scores.as_array().dim();
    let links = sparse_rows(&links, shape.1)?;
    let mut scores: Vec<f64> = scores.as_array().iter().copied().collect();
    interruptible(py, None, |control| {
        require(links.len() == shape.1, "one row of links per label")?;
        classifiers::follow_links(&mut scores, &links, control)
    })?;
    PyArray1::from_vec(py, scores).reshape(shape)
}

#[pyfunction]
fn best_labelsets<'py>(
    py: Python<'py>,
    sets: &PyContext,
    distributions: Bound<'_, PyAny>,
    metric: &str,
    never_empty: bool,
    threads: usize,
) -> PyResult<Indices<'py>> {
    let distributions = sparse_rows(&distributions, sets.0.n_rows())?;
    let metric = match metric {
        "jaccard" => Metric::Jaccard,
        "f1" => Metric::F1,
        "subset" => Metric::Subset,
        _ => return Err(to_python(Error::Input(format!("There is no metric {metric}.")))),
    };
    let best = interruptible(py, None, |control| {
        let choose =
            || classifiers::best_labelsets(&sets.0, &distributions, metric, never_empty, control);
        with_threads(threads, choose)
    })?;
    Ok(indices(py, &best))
}

/// The (column, value) pairs of each row of a SciPy CSR array of floats with `width` columns.
fn sparse_rows(matrix: &Bound<'_, PyAny>, width: usize) -> PyResult<Vec<Vec<(usize, f64)>>> {
    let checked = |name, bound| {
        checked_positions(
            &matrix.getattr(name)?.call_method1("astype", ("int64",))?.extract()?,
            bound,
        )
    };
    let values = copy_array::<f64>(&matrix.getattr("data")?.extract()?);
    let mut entries = checked("indices", width)?.into_iter().zip(values.iter().copied());
    let offsets = checked("indptr", values.len() + 1)?;
    let row = |ends: &[usize]| entries.by_ref().take(ends[1].saturating_sub(ends[0])).collect();
    Ok(offsets.windows(2).map(row).collect())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(strongest_paths, module)?)?;
    module.add_function(wrap_pyfunction!(follow_links, module)?)?;
    module.add_function(wrap_pyfunction!(logistic::fit_logistic, module)?)?;
    module.add_function(wrap_pyfunction!(best_labelsets, module)?)
}
