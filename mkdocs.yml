site_name: labellattice
site_description: Concept lattices, entropy triangles, fair splits and classifier chains
# The built manual opens from disk and loads nothing from the network.
use_directory_urls: false
theme:
  name: material
  font: false
  palette:
    primary: blue grey
  features:
    - navigation.indexes
    - toc.integrate

exclude_docs: "*.py"
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 2

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            docstring_section_style: list
            filters: ["!^_"]
            inherited_members: true
            line_length: 88
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true

nav:
  - Start:
      - index.md
      - Tutorial: tutorial.md
      - The report: report.md
      - Pitfalls: pitfalls.md
  - Bring your data:
      - File formats: formats.md
      - Tables: tables.md
      - Writing files: writing.md
  - Count and explore:
      - Counting: counting.md
      - Lattices: lattices.md
      - Measures and the triangle: measures.md
      - Dependence: dependence.md
  - Check labels:
      - Finding wrong labels: issues.md
      - Rules: rules.md
  - Split:
      - Splitting: splitting.md
      - Auditing a split: audits.md
  - Get more from a model:
      - From scores to labels: scores.md
      - Logistic regression: logistic.md
      - Classifiers: classifiers.md
  - Reference:
      - Commands: commands.md
      - Python API:
          - api/index.md
          - api/data.md
          - datasets: api/datasets.md
          - api/lattices.md
          - api/measures.md
          - dependence: api/dependence.md
          - api/issues.md
          - api/rules.md
          - model_selection: api/model_selection.md
          - classifiers: api/classifiers.md
          - api/evaluation.md
          - plot: api/plot.md
  - Benchmarks:
      - benchmarks/index.md
      - Counting and lattices: benchmarks/counting.md
      - Reading and writing: benchmarks/files.md
      - Checking labels: benchmarks/checking.md
      - Splitting: benchmarks/splitting.md
      - Models: benchmarks/models.md
  - Background:
      - Reproducing the paper: paper.md
      - Architecture: architecture.md
      - Design of the search: design.md
