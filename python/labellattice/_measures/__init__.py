"""Measures of the labels as a whole: their summary and their entropy."""
