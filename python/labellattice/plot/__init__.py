"""Figures. Each function draws on the given Matplotlib axes, or on new axes, and returns them.

Names in Chinese, Arabic and other scripts need an installed font that has them, such as Noto Sans.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
