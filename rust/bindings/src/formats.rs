//! `_core.formats`.

use labellattice_core::formats::arff::{self, Header, Kind, Role};
use labellattice_core::formats::libsvm::{self, LabelIds};
use labellattice_core::formats::{Values, fimi};
use labellattice_core::{Error, Result};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyRange, PyTuple};

use crate::context::{PyContext, copy_array};
use crate::run::{interruptible, to_python};

type CsrIn<'py> =
    (PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>);
/// The name, the declaration, and unless it is numeric the declared values.
type AttributeFields = (String, String, Option<Vec<String>>);

#[pyclass(
    name = "Role",
    module = "labellattice._core.formats",
    rename_all = "SCREAMING_SNAKE_CASE",
    frozen,
    from_py_object
)]
#[derive(Clone, Copy)]
enum PyRole {
    Check,
    Keep,
    LabelIfZero,
    LabelIfOne,
}

impl From<PyRole> for Role {
    fn from(role: PyRole) -> Self {
        match role {
            PyRole::Check => Self::Check,
            PyRole::Keep => Self::Keep,
            PyRole::LabelIfZero => Self::Label(0),
            PyRole::LabelIfOne => Self::Label(1),
        }
    }
}

#[pyclass(module = "labellattice._core.formats", frozen, get_all)]
struct ArffRows {
    cells: Py<PyContext>,
    values: Py<PyTuple>,
    texts: Py<PyList>,
    weights: Py<PyList>,
    any_sparse: bool,
}

#[pyclass(module = "labellattice._core.formats", frozen, get_all)]
struct LibsvmRows {
    cells: Py<PyContext>,
    label_ids: Py<PyAny>,
    has_header: bool,
    values: Py<PyTuple>,
    feature_ids: Py<PyRange>,
}

/// The offsets, columns and values of compressed sparse rows.
fn csr_arrays(py: Python<'_>, values: Values) -> PyResult<Py<PyTuple>> {
    let arrays = (
        PyArray1::from_iter(py, values.offsets.iter().map(|&offset| offset as i64)),
        PyArray1::from_vec(py, values.columns),
        PyArray1::from_vec(py, values.values),
    );
    Ok(arrays.into_pyobject(py)?.unbind())
}

fn values_of((offsets, columns, values): &CsrIn<'_>) -> PyResult<Values> {
    let offsets = offsets.as_array().iter().map(|&offset| offset as usize).collect();
    Values::new(offsets, copy_array(columns), copy_array(values)).map_err(to_python)
}

fn check_length(what: &str, length: usize, wanted: usize) -> Result<()> {
    if length == wanted {
        return Ok(());
    }
    Err(Error::Input(format!("There are {length} {what} where {wanted} are needed.")))
}

#[pyfunction]
fn arff_header(py: Python<'_>, text: &str) -> PyResult<(String, Vec<AttributeFields>)> {
    let header = py.detach(|| Header::read(text)).map_err(to_python)?;
    let declared = header.attributes.into_iter().map(|attribute| match attribute.kind {
        Kind::Nominal(values) => (attribute.name, attribute.declaration, Some(values)),
        Kind::Text => (attribute.name, attribute.declaration, Some(Vec::new())),
        Kind::Numeric => (attribute.name, attribute.declaration, None),
    });
    Ok((header.relation, declared.collect()))
}

#[pyfunction]
fn arff_rows(py: Python<'_>, text: &str, roles: Vec<PyRole>) -> PyResult<ArffRows> {
    let roles: Vec<Role> = roles.into_iter().map(Role::from).collect();
    let rows = interruptible(py, None, |control| {
        let header = Header::read(text)?;
        check_length("roles", roles.len(), header.attributes.len())?;
        arff::read_rows(&header, &roles, control)
    })?;
    Ok(ArffRows {
        cells: Py::new(py, PyContext::from(rows.context))?,
        values: csr_arrays(py, rows.values)?,
        texts: PyList::new(py, rows.texts)?.unbind(),
        weights: PyList::new(py, rows.weights)?.unbind(),
        any_sparse: rows.any_sparse,
    })
}

#[pyfunction]
fn arff_quote(text: &str) -> String {
    arff::quote(text).into_owned()
}

#[pyfunction]
fn arff_text(
    py: Python<'_>,
    values: CsrIn<'_>,
    texts: Vec<Option<Vec<String>>>,
    weights: Vec<f64>,
    sparse: bool,
) -> PyResult<String> {
    let values = values_of(&values)?;
    interruptible(py, None, |control| arff::write_rows(&values, &texts, &weights, sparse, control))
}

#[pyfunction]
fn fimi_rows(py: Python<'_>, text: &str) -> PyResult<(PyContext, Vec<i64>)> {
    let (context, ids) = interruptible(py, None, |control| fimi::read(text, control))?;
    Ok((context.into(), ids))
}

#[pyfunction]
fn fimi_text(py: Python<'_>, context: &PyContext, ids: Vec<String>) -> PyResult<String> {
    interruptible(py, None, |control| {
        check_length("ids", ids.len(), context.0.n_labels())?;
        fimi::write(&context.0, &ids, control)
    })
}

#[pyfunction]
fn libsvm_rows(py: Python<'_>, text: &str, with_features: bool) -> PyResult<LibsvmRows> {
    let rows = interruptible(py, None, |control| libsvm::read(text, with_features, control))?;
    let has_header = matches!(rows.labels, LabelIds::Declared(_));
    let label_ids = match rows.labels {
        LabelIds::Seen(ids) => PyList::new(py, ids)?.into_any(),
        LabelIds::Declared(first) => {
            let end = first as isize + rows.context.n_labels() as isize;
            PyRange::new(py, first as isize, end)?.into_any()
        }
    };
    let feature_ids = PyRange::new(py, rows.features.start as isize, rows.features.end as isize)?;
    Ok(LibsvmRows {
        cells: Py::new(py, PyContext::from(rows.context))?,
        label_ids: label_ids.unbind(),
        has_header,
        values: csr_arrays(py, rows.values)?,
        feature_ids: feature_ids.unbind(),
    })
}

#[pyfunction]
fn libsvm_text(
    py: Python<'_>,
    context: &PyContext,
    ids: Vec<String>,
    values: CsrIn<'_>,
) -> PyResult<String> {
    let values = values_of(&values)?;
    interruptible(py, None, |control| {
        check_length("ids", ids.len(), context.0.n_labels())?;
        check_length("rows", values.n_rows(), context.0.n_rows())?;
        libsvm::write(&context.0, &ids, &values, control)
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<ArffRows>()?;
    module.add_class::<LibsvmRows>()?;
    module.add_class::<PyRole>()?;
    module.add_function(wrap_pyfunction!(arff_header, module)?)?;
    module.add_function(wrap_pyfunction!(arff_quote, module)?)?;
    module.add_function(wrap_pyfunction!(arff_rows, module)?)?;
    module.add_function(wrap_pyfunction!(arff_text, module)?)?;
    module.add_function(wrap_pyfunction!(fimi_rows, module)?)?;
    module.add_function(wrap_pyfunction!(fimi_text, module)?)?;
    module.add_function(wrap_pyfunction!(libsvm_rows, module)?)?;
    module.add_function(wrap_pyfunction!(libsvm_text, module)?)
}
