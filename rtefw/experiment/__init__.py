"""Runs, ablations and comparisons."""
