"""Targets, folds, metrics, intervals and tests."""
