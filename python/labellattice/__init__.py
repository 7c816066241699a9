"""Concept lattices, entropy triangles, fair splits and classifier chains for multilabel data."""

import lazy_loader

from ._core import __version__ as __version__
from ._support import forks as _forks  # noqa: F401  It must see every fork.

# The public names are listed in __init__.pyi and imported on first use: Polars, SciPy,
# scikit-learn and Matplotlib take longer to load than most counts take to run.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
