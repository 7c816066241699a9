//! A prepared context, for estimates and for running the search task by task.

use labellattice_core::Control;
use labellattice_core::counting::{Estimate, Problem, Task};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::context::{PyContext, copy_array};
use crate::run::{chosen_cpu_path, interruptible};

type Labels<'py> = Bound<'py, PyArray1<u32>>;
type LabelsIn<'py> = PyReadonlyArray1<'py, u32>;
type PyTask<'py> = (Labels<'py>, Labels<'py>, Labels<'py>);

fn to_arrays(py: Python<'_>, task: Task) -> PyTask<'_> {
    [task.intent, task.excluded, task.branches].map(|labels| PyArray1::from_vec(py, labels)).into()
}

#[pyclass(name = "Estimate", module = "labellattice._core.counting", frozen, get_all)]
pub struct PyEstimate {
    concepts: f64,
    variance: f64,
    seen: u64,
    is_exact: bool,
    is_lower_bound: bool,
    work: f64,
    spent: u64,
}

#[pyclass(name = "Problem", module = "labellattice._core.counting", frozen)]
pub struct PyProblem(Problem);

#[pymethods]
impl PyProblem {
    #[new]
    #[pyo3(signature = (context, min_support, transposed=None))]
    fn new(
        py: Python<'_>,
        context: &PyContext,
        min_support: usize,
        transposed: Option<bool>,
    ) -> PyResult<Self> {
        let (context, path) = (&context.0, chosen_cpu_path()?);
        let prepare = |control: &Control| match transposed {
            None => Problem::new(context, min_support, path, control),
            Some(false) => Problem::as_given(context, min_support, control),
            Some(true) => Problem::transposed(context, min_support, control),
        };
        interruptible(py, None, prepare).map(Self)
    }

    #[getter]
    fn is_transposed(&self) -> bool {
        self.0.is_transposed()
    }

    fn root<'py>(&self, py: Python<'py>) -> PyTask<'py> {
        to_arrays(py, self.0.root())
    }

    fn count_outside_tasks(&self, py: Python<'_>) -> PyResult<u64> {
        interruptible(py, None, |control| self.0.count_outside_tasks(control))
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        task: (LabelsIn<'py>, LabelsIn<'py>, LabelsIn<'py>),
        budget: u64,
        progress: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<(u64, Vec<PyTask<'py>>)> {
        let path = chosen_cpu_path()?;
        let task = Task {
            intent: copy_array(&task.0),
            excluded: copy_array(&task.1),
            branches: copy_array(&task.2),
        };
        let (found, left) =
            interruptible(py, progress, |control| self.0.run(task, budget, path, control))?;
        Ok((found, left.into_iter().map(|task| to_arrays(py, task)).collect()))
    }

    fn estimate(
        &self,
        py: Python<'_>,
        samples: usize,
        budget: Option<u64>,
        seed: u64,
        threads: usize,
    ) -> PyResult<PyEstimate> {
        let path = chosen_cpu_path()?;
        let Estimate { concepts, variance, seen, is_exact, is_lower_bound, work, spent } =
            interruptible(py, None, |control| {
                self.0.estimate(samples, budget, seed, threads, path, control)
            })?;
        Ok(PyEstimate { concepts, variance, seen, is_exact, is_lower_bound, work, spent })
    }
}
