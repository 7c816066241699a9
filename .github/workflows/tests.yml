# Runs the tests on each system. Those that need a data set or a browser skip where it is lacking.
name: Tests

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      # The tests write their samples in the default encoding, which on Windows is not UTF-8.
      PYTHONUTF8: "1"
    steps:
      - name: Keep the line ends of the samples and fixtures
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Build and install
        run: |
          python -m pip install "pip>=25.1"
          python -m pip install --editable . --group test --group slow-test
      - name: Download the public data sets
        run: python -m scripts.download_data
      - name: Test the Rust core
        run: cargo test --locked -p labellattice-core
      - name: Test the Python package
        run: python -m pytest -q -n auto
