"""The report: `survey` measures, `findings` judges and advises, and `page` shows it all."""

from .result import Report, report

__all__ = ["Report", "report"]
