"""The default model: worse conditions never lower its forecast."""

from outburst.learning.monotone.estimators import MonotoneClassifier, MonotoneRegressor

__all__ = ["MonotoneClassifier", "MonotoneRegressor"]
