#!/usr/bin/env bash
# Test the ends of the ranges of versions that the project declares. `make check-versions` builds
# the wheel in dist/, and then runs each of these checks:
#
#   oldest-rust   The workspace compiles, and the core passes its tests, with `rust-version`.
#   arm           The core passes its tests on aarch64, under QEMU.
#   lowest        The wheel passes on the oldest Python, each dependency at its lower bound.
#   newest        The wheel passes on the newest Python, with the newest dependencies.
#
# Arguments after the name of the check go to `cargo test` or to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

check=${1:-}
shift || true
folder=$PWD/target/versions/$check
uv=${UV:-.venv/bin/uv}

require() {
    command -v "$1" >/dev/null || { echo "The check $check needs $1. $2" >&2; exit 1; }
}

# Make a fresh environment of conda-forge's packages, and put it first on the path.
use_packages() {
    require micromamba "Install it, and put it on the path."
    rm -rf "$folder/env"
    micromamba create --quiet --yes --prefix "$folder/env" \
        --override-channels --channel conda-forge "$@"
    export PATH=$folder/env/bin:$PATH
}

use_rust() {
    use_packages "$@"
    export CARGO_TARGET_DIR=$folder/build
    rustc --version
}

install_wheel() {
    "$uv" pip install --quiet --python "$folder/env" dist/*.whl --group test "$@"
    python --version
    "$uv" pip tree --python "$folder/env" --package labellattice --depth 1
}

# The examples in the docstrings come from the installed package, and not from python/.
test_wheel() {
    (($#)) || set -- tests --pyargs labellattice
    python -m pytest -q -n auto -m "not slow" "$@"
}

case $check in
oldest-rust)
    use_rust "rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)"
    cargo check --locked --quiet --workspace
    cargo test --locked --quiet -p labellattice-core "$@"
    ;;
arm)
    require aarch64-linux-gnu-gcc "Debian has it in gcc-aarch64-linux-gnu."
    require qemu-aarch64 "Debian has it in qemu-user."
    # The library must be of the same release as the compiler, which the solver does not ensure.
    use_rust rust=1.94.0 rust-std-aarch64-unknown-linux-gnu=1.94.0
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
    cargo test --locked --quiet -p labellattice-core --target aarch64-unknown-linux-gnu "$@"
    ;;
lowest)
    use_packages "python=$(sed -n 's/^requires-python = ">=\(.*\)"/\1/p' pyproject.toml)"
    # Only what users install is held down. The tools of the tests stay current.
    "$uv" pip compile --quiet --python "$folder/env" pyproject.toml --all-extras --no-deps \
        --resolution lowest-direct >"$folder/lowest.txt"
    install_wheel --constraints "$folder/lowest.txt"
    # Old dependencies call what their own, current, dependencies have since deprecated.
    export PYTEST_ADDOPTS="-W ignore::DeprecationWarning"
    test_wheel "$@"
    ;;
newest)
    use_packages python
    install_wheel
    test_wheel "$@"
    ;;
*)
    echo "Name a check: oldest-rust, arm, lowest or newest." >&2
    exit 2
    ;;
esac
