"""The explorer, in which a reader walks the lattice.

`choice` picks the concepts, `excerpt` stores them, and `page` puts them on a page with the scripts
of `assets/`.
"""

from .page import embedded, own_page, script, style

__all__ = ["embedded", "own_page", "script", "style"]
