//! The lattice and its layout. Python passes only positions that it got from here.

use labellattice_core::Context;
use labellattice_core::lattice::{self, Concepts, Lattice, Node};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use super::Pairs;
use crate::context::{Indices, PyContext, indices};
use crate::run::{chosen_cpu_path, interruptible};

#[pyfunction]
pub fn fitting_support(
    py: Python<'_>,
    cells: &PyContext,
    min_support: usize,
    limit: u64,
    threads: usize,
) -> PyResult<usize> {
    let path = chosen_cpu_path()?;
    interruptible(py, None, |control| {
        lattice::fitting_support(&cells.0, min_support, limit, threads, path, control)
    })
}

#[pyfunction]
pub fn layout(
    py: Python<'_>,
    nodes: Vec<[f64; 3]>,
    edges: Vec<[usize; 2]>,
    width: f64,
) -> PyResult<(Vec<f64>, bool)> {
    let nodes: Vec<_> =
        nodes.into_iter().map(|[y, radius, width]| Node { y, radius, width }).collect();
    interruptible(py, None, |control| lattice::layout(&nodes, &edges, width, control))
}

#[pyclass(name = "Lattice", module = "labellattice._core.lattice", frozen)]
pub struct PyLattice(Lattice);

impl PyLattice {
    fn cover_lists(&self, upwards: bool) -> &Context {
        if upwards { &self.0.upper } else { &self.0.lower }
    }
}

#[pymethods]
impl PyLattice {
    #[new]
    fn new(
        py: Python<'_>,
        cells: &PyContext,
        min_support: usize,
        threads: usize,
        progress: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let path = chosen_cpu_path()?;
        let concepts = interruptible(py, None, |control| {
            Concepts::sorted(&cells.0, min_support, threads, path, control)
        })?;
        interruptible(py, Some(progress), |control| {
            Lattice::new(&cells.0, concepts, threads, control)
        })
        .map(Self)
    }

    fn __len__(&self) -> usize {
        self.0.concepts.supports.len()
    }

    #[getter]
    fn n_edges(&self) -> usize {
        self.0.upper.n_ones()
    }

    fn concept<'py>(&self, py: Python<'py>, at: usize) -> (Bound<'py, PyArray1<u32>>, u32) {
        (PyArray1::from_slice(py, self.0.concepts.intents.row(at)), self.0.concepts.supports[at])
    }

    fn intents(&self) -> PyContext {
        self.0.concepts.intents.clone().into()
    }

    fn supports<'py>(&self, py: Python<'py>) -> Indices<'py> {
        indices(py, &self.0.concepts.supports)
    }

    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Pairs<'py>> {
        let mut ends = Vec::with_capacity(2 * self.n_edges());
        for (lower, uppers) in (0..).zip(self.0.upper.rows()) {
            uppers.iter().for_each(|&upper| ends.extend([lower, i64::from(upper)]));
        }
        PyArray1::from_vec(py, ends).reshape([self.n_edges(), 2])
    }

    fn find(&self, py: Python<'_>, labels: Vec<u32>) -> Option<usize> {
        py.detach(|| self.0.find(&labels))
    }

    fn covers(&self, at: usize, upwards: bool) -> Vec<u32> {
        self.cover_lists(upwards).row(at).to_vec()
    }

    fn reachable(&self, py: Python<'_>, at: u32, upwards: bool) -> Vec<u32> {
        py.detach(|| lattice::reachable(self.cover_lists(upwards), at))
    }

    fn object_concepts<'py>(&self, py: Python<'py>) -> Indices<'py> {
        let found = py.detach(|| self.0.object_concepts());
        PyArray1::from_iter(py, found.into_iter().map(|at| at.map_or(-1, i64::from)))
    }

    fn own_labels(&self, py: Python<'_>) -> PyContext {
        py.detach(|| self.0.own_labels()).into()
    }

    fn stabilities<'py>(&self, py: Python<'py>, threads: usize) -> PyResult<Indices<'py>> {
        Ok(indices(py, &interruptible(py, None, |control| self.0.stabilities(threads, control))?))
    }

    fn join_irreducible(&self, py: Python<'_>, threads: usize) -> PyResult<Vec<bool>> {
        interruptible(py, None, |control| self.0.join_irreducible(threads, control))
    }
}
