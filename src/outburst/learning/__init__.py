"""Estimators, cleaning and ranges: everything that is learned from data."""
