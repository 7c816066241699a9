//! `_core.measures`.

use labellattice_core::measures::{self, Entropies, Imbalance, MAX_NEIGHBOURS, Pair, PairTable};
use labellattice_core::{Error, Labelsets};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::context::{Indices, PyContext, checked_positions, indices};
use crate::run::{interruptible, to_python};

type Floats<'py> = Bound<'py, PyArray1<f64>>;

#[pyfunction]
fn labelset_histogram<'py>(
    py: Python<'py>,
    cells: &PyContext,
    limit: usize,
) -> PyResult<(PyContext, Indices<'py>, usize)> {
    let ((sets, counts), n_labelsets) = interruptible(py, None, |control| {
        let labelsets = Labelsets::with_control(&cells.0, control)?;
        Ok((measures::labelset_histogram(&labelsets, limit), labelsets.counts.len()))
    })?;
    Ok((sets.into(), indices(py, &counts), n_labelsets))
}

#[pyclass(name = "Entropies", module = "labellattice._core.measures", frozen, get_all)]
struct PyEntropies {
    joint: f64,
    marginal: Py<PyArray1<f64>>,
    residual: Py<PyArray1<f64>>,
    labelset_counts: Py<PyArray1<u32>>,
}

#[pyfunction]
fn entropies(py: Python<'_>, cells: &PyContext) -> PyResult<PyEntropies> {
    let found = interruptible(py, None, |control| Entropies::new(&cells.0, control))?;
    Ok(PyEntropies {
        joint: found.joint,
        marginal: found.marginal.into_pyarray(py).unbind(),
        residual: found.residual.into_pyarray(py).unbind(),
        labelset_counts: found.labelset_counts.into_pyarray(py).unbind(),
    })
}

#[pyfunction]
fn longest_row(cells: &PyContext) -> usize {
    cells.0.longest_row()
}

#[pyclass(name = "Imbalance", module = "labellattice._core.measures", frozen, get_all)]
struct PyImbalance {
    ratios: Py<PyArray1<f64>>,
    label_scumble: Py<PyArray1<f64>>,
    scumble: f64,
    scumble_cv: f64,
}

#[pyfunction]
fn imbalance(py: Python<'_>, cells: &PyContext) -> PyImbalance {
    let found = py.detach(|| Imbalance::new(&cells.0));
    PyImbalance {
        ratios: found.ratios.into_pyarray(py).unbind(),
        label_scumble: found.label_scumble.into_pyarray(py).unbind(),
        scumble: found.scumble,
        scumble_cv: found.scumble_cv,
    }
}

fn pair_matrix<'py>(
    py: Python<'py>,
    cells: &PyContext,
    measure: fn(PairTable) -> f64,
) -> PyResult<Floats<'py>> {
    let matrix =
        interruptible(py, None, |control| measures::pair_matrix(&cells.0, measure, control));
    Ok(matrix?.into_pyarray(py))
}

#[pyfunction]
fn mutual_information<'py>(py: Python<'py>, cells: &PyContext) -> PyResult<Floats<'py>> {
    pair_matrix(py, cells, PairTable::mutual_information)
}

#[pyfunction]
fn correlation<'py>(py: Python<'py>, cells: &PyContext) -> PyResult<Floats<'py>> {
    pair_matrix(py, cells, PairTable::correlation)
}

#[pyclass(module = "labellattice._core.measures", frozen, get_all)]
struct PairColumns {
    a: Py<PyArray1<i64>>,
    b: Py<PyArray1<i64>>,
    mutual_information: Py<PyArray1<f64>>,
    correlation: Py<PyArray1<f64>>,
    rows_with_both: Py<PyArray1<i64>>,
}

#[pyfunction]
fn strongest_pairs(
    py: Python<'_>,
    cells: &PyContext,
    n: usize,
    progress: &Bound<'_, PyAny>,
) -> PyResult<PairColumns> {
    let pairs = interruptible(py, Some(progress), |control| {
        measures::strongest_pairs(&cells.0, n, control)
    })?;
    let integers =
        |field: fn(&Pair) -> u32| PyArray1::from_iter(py, pairs.iter().map(field).map(i64::from));
    let floats = |field: fn(&Pair) -> f64| PyArray1::from_iter(py, pairs.iter().map(field));
    Ok(PairColumns {
        a: integers(|pair| pair.a).unbind(),
        b: integers(|pair| pair.b).unbind(),
        mutual_information: floats(|pair| pair.information).unbind(),
        correlation: floats(|pair| pair.table.correlation()).unbind(),
        rows_with_both: integers(|pair| pair.table.both).unbind(),
    })
}

#[pyfunction]
fn conditional_mutual_information<'py>(
    py: Python<'py>,
    cells: &PyContext,
    a: u32,
    given: Vec<u32>,
) -> PyResult<Floats<'py>> {
    if let Some(label) = given.iter().find(|&&label| label as usize >= cells.0.n_labels()) {
        return Err(to_python(Error::Input(format!("There is no label {label}."))));
    }
    Ok(py.detach(|| measures::conditional_mutual_information(&cells.0, a, &given)).into_pyarray(py))
}

#[pyfunction]
fn information_near<'py>(
    py: Python<'py>,
    cells: &PyContext,
    neighbourhoods: PyReadonlyArray1<'py, i64>,
    size: usize,
) -> PyResult<Floats<'py>> {
    if !(1..=MAX_NEIGHBOURS + 1).contains(&size) {
        return Err(to_python(Error::Input(format!("A neighbourhood cannot have {size} rows."))));
    }
    let rows = checked_positions(&neighbourhoods, cells.0.n_rows())?;
    let matrix = interruptible(py, None, |control| {
        measures::information_near(&cells.0, &rows, size, control)
    });
    Ok(matrix?.into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_NEIGHBOURS", MAX_NEIGHBOURS)?;
    module.add_class::<PyEntropies>()?;
    module.add_class::<PyImbalance>()?;
    module.add_class::<PairColumns>()?;
    module.add_function(wrap_pyfunction!(labelset_histogram, module)?)?;
    module.add_function(wrap_pyfunction!(entropies, module)?)?;
    module.add_function(wrap_pyfunction!(longest_row, module)?)?;
    module.add_function(wrap_pyfunction!(imbalance, module)?)?;
    module.add_function(wrap_pyfunction!(mutual_information, module)?)?;
    module.add_function(wrap_pyfunction!(correlation, module)?)?;
    module.add_function(wrap_pyfunction!(strongest_pairs, module)?)?;
    module.add_function(wrap_pyfunction!(conditional_mutual_information, module)?)?;
    module.add_function(wrap_pyfunction!(information_near, module)?)
}
