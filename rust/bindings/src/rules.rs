//! `_core.rules`.

use labellattice_core::Context;
use labellattice_core::rules::{self, AssociationRule, RuleOptions};
use pyo3::prelude::*;

use crate::context::{Indices, PyContext, indices};
use crate::run::{chosen_cpu_path, interruptible};

#[derive(IntoPyObject)]
struct RuleColumns<'py> {
    premises: PyContext,
    conclusions: Indices<'py>,
    supports: Indices<'py>,
    premise_supports: Indices<'py>,
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
fn association_rules<'py>(
    cells: &PyContext,
    min_support: u32,
    min_confidence: f64,
    max_premise: usize,
    conclusions: Vec<u32>,
    max_rules: usize,
    threads: usize,
    progress: &Bound<'py, PyAny>,
) -> PyResult<RuleColumns<'py>> {
    let (py, path, n_labels) = (progress.py(), chosen_cpu_path()?, cells.0.n_labels());
    let is_chosen = |label| conclusions.binary_search(&label).is_ok();
    let is_conclusion = (0..n_labels as u32).map(is_chosen).collect();
    let options =
        RuleOptions { min_support, min_confidence, max_premise, is_conclusion, max_rules };
    let found = interruptible(py, Some(progress), |control| {
        rules::association_rules(&cells.0, &options, threads, path, control)
    })?;
    let column =
        |field: fn(&AssociationRule) -> u32| indices(py, &Vec::from_iter(found.iter().map(field)));
    let premises = found.iter().map(|rule| &rule.premise[..]);
    Ok(RuleColumns {
        premises: Context::from_scattered_rows(premises, n_labels).into(),
        conclusions: column(|rule| rule.conclusion),
        supports: column(|rule| rule.support),
        premise_supports: column(|rule| rule.premise_support),
    })
}

#[pyfunction]
fn canonical_basis<'py>(
    cells: &PyContext,
    min_support: u32,
    max_rules: usize,
    threads: usize,
    progress: &Bound<'py, PyAny>,
) -> PyResult<(PyContext, PyContext, Indices<'py>)> {
    let (py, path) = (progress.py(), chosen_cpu_path()?);
    let basis = interruptible(py, Some(progress), |control| {
        rules::canonical_basis(&cells.0, min_support, max_rules, threads, path, control)
    })?;
    Ok((basis.premises.into(), basis.conclusions.into(), indices(py, &basis.supports)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(association_rules, module)?)?;
    module.add_function(wrap_pyfunction!(canonical_basis, module)?)
}
