"""Describes the public interface of the installed labellattice, one fact a line.

It uses public names only, so that it runs on any release.
"""

import contextlib
import inspect
import io
import json
import re
import tempfile
import warnings
from collections.abc import Mapping
from importlib.metadata import entry_points
from unittest import mock

import polars as pl
import typer
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

import labellattice as ll

SPECIAL_METHODS = ("__len__", "__iter__", "__getitem__", "__contains__", "__le__", "__lt__")

JSON_COMMANDS = (
    "count data.arff",
    "count data.arff --estimate",
    "describe data.arff",
    "smet data.arff",
    "lattice data.arff",
    "concepts data.arff",
    "report data.arff",
    "split data.arff --sizes 97%,3% -o parts",
    "split data.arff --folds 3 --groups x0 -o folds",
    "relabel data.arff --threshold 3 -o relabelled",
    "compare data.arff other.arff --methods br,cc,markov --folds 2",
    "convert data.arff data.csv",
    "demo",
)


def public_objects():
    for name in ll.__all__:
        value = getattr(ll, name)
        if inspect.ismodule(value):
            yield from ((f"{name}.{each}", getattr(value, each)) for each in value.__all__)
        else:
            yield name, value


def is_ours(value):
    return getattr(value, "__module__", "").startswith("labellattice")


def parameter_facts(name, function):
    parameters = list(inspect.signature(function).parameters.values())
    # A new parameter is an addition only if it has a default.
    required = [p.name for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    yield f"{name} requires ({', '.join(required)})"
    for position, parameter in enumerate(parameters):
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        if parameter.kind != parameter.POSITIONAL_ONLY:
            yield f"{name} takes {parameter.name}{default}"
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            yield f"{name} takes {parameter.name} at position {position}"


def has_public_constructor(cls):
    """Exceptions have no signature, and a result with private fields is made only by us."""
    return not issubclass(cls, BaseException) and not any(
        name.startswith("_") for name in inspect.signature(cls).parameters
    )


def class_facts(name, cls):
    for base in cls.__mro__[1:-1]:
        if base is BaseEstimator or issubclass(base, BaseException):
            yield f"{name} is a {base.__name__}"
    if has_public_constructor(cls):
        yield from parameter_facts(name, cls)
    for member in {each for base in cls.__mro__ if is_ours(base) for each in vars(base)}:
        # scikit-learn makes the set_*_request methods, and its versions differ in them.
        if (member.startswith("_") and member not in SPECIAL_METHODS) or "_request" in member:
            continue
        yield f"{name} has {member}"
        if inspect.isroutine(method := getattr(cls, member)) and is_ours(method):
            yield from parameter_facts(f"{name}.{member}", method)


def signature_facts():
    for name, value in public_objects():
        yield from (class_facts if inspect.isclass(value) else parameter_facts)(name, value)


def sample_data(seed=0):
    """Data with a label of each kind, so that no table in any result is empty."""
    made = ll.datasets.make_dependent(120, 6, random_state=seed)
    labels = pl.DataFrame(made.Y, schema=list("abcdef")).with_columns(
        like_a="a",
        not_a=1 - pl.col("a"),
        b_and_c=pl.col("b") * pl.col("c"),
        rare=pl.int_range(pl.len()) < 2,
        unused=0,
    )
    return ll.Dataset(labels, X=made.X.round(1))


def sample_results():
    data = sample_data()
    context, selection = data.context, ll.model_selection
    lattice = ll.concept_lattice(data)
    base = LogisticRegression()
    methods = {"br": ll.classifiers.BinaryRelevance(base), "cc": ll.classifiers.MarkovChain(base)}
    relabeler = selection.HapaxRelabeler(random_state=0)
    relabeler.fit_resample(data.X, data.Y)
    yield "Dataset", data
    yield "Estimate", ll.estimate_concepts(data)
    yield "iter_concepts", next(ll.iter_concepts(data))
    yield "Lattice", lattice
    yield "Lattice.to_frame", lattice.to_frame()
    yield "Concept", lattice.top
    yield "Implications", context.implications()
    yield "Reduction", context.reduce()
    yield "Summary", ll.describe(data)
    yield "EntropyBalance", ll.smet(data)
    yield "labelset_histogram", ll.labelset_histogram(data)
    yield "Report", ll.report(data)
    yield "strongest_pairs", ll.dependence.strongest_pairs(data)
    difference = ll.dependence.performance_difference(data.X, data.Y[:, :2], n_repeats=2)
    yield "performance_difference", difference
    yield "SplitAudit", selection.audit_split(data, [range(100), range(100, 120)])
    yield "HapaxRelabeler", relabeler
    yield "ThresholdSweep", selection.threshold_sweep(data, [0, 1], random_state=0)
    yield "ChainPlan", ll.classifiers.plan_chain(data)
    yield "Comparison", ll.classifiers.compare(methods, {"a": data, "b": sample_data(1)}, cv=2)
    for name in ll.classifiers.__all__:
        cls = getattr(ll.classifiers, name)
        if inspect.isclass(cls) and "estimator" in inspect.signature(cls).parameters:
            wraps_ours = name in ("Ensemble", "LabelsetDecoder")
            inner = ll.classifiers.ClassifierChain(base) if wraps_ours else base
            yield name, cls(inner).fit(data.X, data.Y[:, :4])


def value_facts(name, value):
    if isinstance(value, pl.DataFrame):
        for position, (column, dtype) in enumerate(value.schema.items()):
            yield f"{name} has column {position}, {column}: {dtype.base_type()}"
    elif is_ours(value):
        for attribute in dir(value):
            if attribute.startswith("_") or inspect.isroutine(inner := getattr(value, attribute)):
                continue
            yield f"{name} has {attribute}"
            if isinstance(inner, pl.DataFrame | tuple) or attribute == "report_":
                yield from value_facts(f"{name}.{attribute}", inner)


def result_facts():
    for name, value in sample_results():
        yield from value_facts(name, value)


def run_command(arguments):
    """What the command prints on standard output."""
    (script,) = entry_points(group="console_scripts", name="labellattice")
    out = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()) as err:
        try:
            script.load()(arguments)
        except SystemExit as stopped:
            if stopped.code:
                raise RuntimeError(f"{arguments}: {err.getvalue()}") from None
    return out.getvalue()


def command_facts():
    with mock.patch.object(typer.Typer, "__call__", autospec=True) as call:
        run_command([])
    group = typer.main.get_command(call.call_args.args[0])
    for name, command in {"labellattice": group, **group.commands}.items():
        required = [parameter.name for parameter in command.params if parameter.required]
        yield f"command {name} requires ({', '.join(required)})"
        for parameter in command.params:
            if parameter.param_type_name == "option":
                kind = "flag" if parameter.is_flag else "option"
                for flag in parameter.opts + parameter.secondary_opts:
                    yield f"command {name} has {kind} {flag}, by default {parameter.default!r}"


def field_paths(value, path=""):
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from field_paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from field_paths(item, f"{path}[]")
    elif path == ".format_version":
        yield f"{path} = {value}"
    elif value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"
    yield re.sub(r"(\[\])+$", "", path)


def json_facts():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        ll.write(sample_data(), "data.arff")
        ll.write(sample_data(1), "other.arff")
        for command in JSON_COMMANDS:
            out = run_command([*command.split(), "--json"])
            for document in out.splitlines() if command.startswith("concepts") else [out]:
                for path in filter(None, field_paths(json.loads(document))):
                    yield f"{command} --json has {path}"


def interface():
    with warnings.catch_warnings(action="ignore"):
        return {*signature_facts(), *result_facts(), *command_facts(), *json_facts()}
