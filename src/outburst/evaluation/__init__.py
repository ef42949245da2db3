"""Folds and metrics for any estimator."""
