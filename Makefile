# Needs Python 3.11 or later, Rust and make. Each target installs the rest into .venv.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
# The benchmarks run beside the first release, which gets an environment of its own.
FIRST := target/first-release
RUST := Cargo.toml Cargo.lock $(shell find rust -name '*.rs' -o -name Cargo.toml)

# Otherwise Cargo configures pyo3 for whichever Python comes first on the path.
export PYO3_PYTHON := $(CURDIR)/$(BIN)/python

.PHONY: help demo data test test-all lint bench docs dist release-check check-versions paper clean
# Two runs of pip must not write to one environment at once.
.NOTPARALLEL:

help:
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-15s %s\n", $$1, $$2}' Makefile

demo: $(VENV)/.product ## Count millions of concepts and write a report
	$(BIN)/labellattice demo

data: $(VENV)/.product ## Download the public data sets into data/
	$(BIN)/python -m scripts.download_data

test: $(VENV)/.product $(VENV)/.group-test ## Run the Rust and Python tests, but not the slow ones
	cargo test --locked --quiet -p labellattice-core
	$(BIN)/pytest -q -n auto -m "not slow"

test-all: $(VENV)/.product $(VENV)/.group-test $(VENV)/.group-slow-test ## Run every test
	cargo test --locked --quiet -p labellattice-core
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.product $(VENV)/.group-test $(VENV)/.group-lint ## Check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest labellattice._core
	$(BIN)/lint-imports
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings

bench: $(VENV)/.product $(VENV)/.group-test $(VENV)/.group-bench $(FIRST)/.product ## Run the benchmarks into target/bench.jsonl
	$(BIN)/python -m compileall -q python/labellattice
	$(BIN)/python -m benches.run

docs: $(VENV)/.product $(VENV)/.group-docs ## Build the manual into site/
	$(BIN)/mkdocs build --strict

dist: $(VENV)/.maturin ## Build a wheel and an sdist into dist/
	rm -rf dist
	$(BIN)/maturin sdist --out dist
	$(BIN)/maturin build --release --locked --out dist

release-check: dist ## Install from the wheel, the sdist and git, and try each
	$(BIN)/python scripts/check_release.py

check-versions: dist $(VENV)/.group-versions ## Test the oldest and newest versions, and Arm
	bash scripts/check_versions.sh oldest-rust
	bash scripts/check_versions.sh arm
	bash scripts/check_versions.sh lowest
	bash scripts/check_versions.sh newest

paper: $(VENV)/.product ## Rerun the paper's studies into docs/paper.md
	$(BIN)/python -m scripts.reproduce_paper

clean: ## Remove all that the other targets built
	rm -rf $(VENV) dist site target python/labellattice/_core.*.so

# pip reads the dependency groups of pyproject.toml since 25.1.
$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed. Name it: make PYTHON=python3.12" >&2; exit 1; }
	@command -v cargo >/dev/null || \
		{ echo "Rust is needed. Install it from https://rustup.rs" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --quiet 'pip>=25.1'
	@touch $@

$(VENV)/.product: $(VENV)/.created pyproject.toml $(RUST)
	@echo "Compiling and installing labellattice. The first time takes a few minutes."
	$(PIP) install --quiet --editable .
	@touch $@

$(VENV)/.group-%: $(VENV)/.created pyproject.toml
	$(PIP) install --quiet --group $*
	@touch $@

$(VENV)/.maturin: $(VENV)/.created
	$(PIP) install --quiet 'maturin<2'
	@touch $@

$(FIRST)/.product: | $(VENV)/.created
	$(PYTHON) -m venv $(FIRST)
	PYO3_PYTHON=$(CURDIR)/$(FIRST)/bin/python \
		$(FIRST)/bin/python -m pip --disable-pip-version-check install --quiet 'git+file://$(CURDIR)@d0a3dd6'
	@touch $@
