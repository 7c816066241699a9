//! `_core.splitting`.

use labellattice_core::Error;
use labellattice_core::splitting::{self, Extras, Parts, Share, Ties};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::context::{Indices, PyContext, checked_positions, copy_array, indices};
use crate::run::{interruptible, to_python};

#[pyfunction]
#[expect(clippy::too_many_arguments)]
fn split<'py>(
    py: Python<'py>,
    context: &PyContext,
    sizes: Vec<usize>,
    shares: Vec<Share>,
    groups: Option<PyReadonlyArray1<'_, i64>>,
    counts: Option<PyReadonlyArray1<'_, u64>>,
    strata: Option<&PyContext>,
    seed: u64,
) -> PyResult<Indices<'py>> {
    let n_rows = context.0.n_rows();
    let parts = Parts::new(sizes, shares, n_rows).map_err(to_python)?;
    let groups = groups.map(|groups| checked_positions(&groups, n_rows)).transpose()?;
    let counts = counts.as_ref().map(copy_array);
    let extras = Extras { counts: counts.as_deref(), strata: strata.map(|strata| &*strata.0) };
    let part_of_row = interruptible(py, None, |control| match &groups {
        None => splitting::split_rows(&context.0, extras, &parts, seed, control),
        Some(groups) if groups.len() == n_rows => {
            splitting::split_groups(&context.0, extras, groups, &parts, seed, control)
        }
        Some(_) => Err(Error::Input("Give one group per row.".into())),
    })?;
    Ok(indices(py, &part_of_row))
}

#[pyfunction]
fn donors<'py>(
    py: Python<'py>,
    context: &PyContext,
    threshold: usize,
    by_frequency: bool,
    seed: u64,
) -> PyResult<Indices<'py>> {
    let ties = if by_frequency { Ties::ByFrequency } else { Ties::Uniform };
    let donors = interruptible(py, None, |control| {
        splitting::donors(&context.0, threshold, ties, seed, control)
    })?;
    Ok(indices(py, &donors))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(donors, module)?)?;
    module.add_function(wrap_pyfunction!(split, module)?)
}
