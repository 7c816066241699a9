"""Scores from any model, and how good its predictions are."""
