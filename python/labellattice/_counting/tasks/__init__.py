"""Counting in tasks, which a cluster can share and a checkpoint can record."""
