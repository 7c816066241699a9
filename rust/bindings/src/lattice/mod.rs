//! `_core.lattice`.

mod neighbours;
mod order;
mod reduce;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

type Pairs<'py> = Bound<'py, PyArray2<i64>>;

fn pairs<'py>(py: Python<'py>, pairs: &[[u32; 2]]) -> PyResult<Pairs<'py>> {
    let flat = pairs.as_flattened().iter().map(|&value| i64::from(value));
    PyArray1::from_iter(py, flat).reshape([pairs.len(), 2])
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(reduce::join_irreducible, module)?)?;
    module.add_function(wrap_pyfunction!(reduce::join_irreducible_concepts, module)?)?;
    module.add_function(wrap_pyfunction!(reduce::meet_irreducible_concepts, module)?)?;
    module.add_function(wrap_pyfunction!(reduce::exclusions, module)?)?;
    module.add_function(wrap_pyfunction!(order::fitting_support, module)?)?;
    module.add_function(wrap_pyfunction!(order::layout, module)?)?;
    module.add_class::<neighbours::PyNeighbours>()?;
    module.add_class::<order::PyLattice>()?;
    module.add_class::<reduce::PyLabelOrder>()
}
