"""Helpers that know nothing of labels."""
