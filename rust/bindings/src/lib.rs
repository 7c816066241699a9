//! The extension module `labellattice._core`: conversion only. Each area is a submodule.
//!
//! Its types are declared in `python/labellattice/_core/`, and `mypy.stubtest` compares the two.

mod classifiers;
mod context;
mod counting;
mod datasets;
mod formats;
mod lattice;
mod measures;
mod rules;
mod run;
mod splitting;

use pyo3::prelude::*;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_SIDE", labellattice_core::context::MAX_SIDE)?;
    module.add_class::<context::PyContext>()?;
    add_area(module, "classifiers", classifiers::register)?;
    add_area(module, "counting", counting::register)?;
    add_area(module, "datasets", datasets::register)?;
    add_area(module, "formats", formats::register)?;
    add_area(module, "lattice", lattice::register)?;
    add_area(module, "measures", measures::register)?;
    add_area(module, "rules", rules::register)?;
    add_area(module, "splitting", splitting::register)?;
    remove_export_list(module)
}

fn add_area(
    parent: &Bound<'_, PyModule>,
    name: &str,
    register: fn(&Bound<'_, PyModule>) -> PyResult<()>,
) -> PyResult<()> {
    let (py, full_name) = (parent.py(), format!("labellattice._core.{name}"));
    let area = PyModule::new(py, &full_name)?;
    register(&area)?;
    remove_export_list(&area)?;
    // An extension is no package, so Python can import its submodules only from this table.
    py.import("sys")?.getattr("modules")?.set_item(full_name, &area)?;
    parent.add(name, area)
}

/// PyO3 lists every name in `__all__`, which each stub would then have to repeat.
fn remove_export_list(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.delattr("__all__")
}
