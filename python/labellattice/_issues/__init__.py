"""Rows whose labels look wrong."""
