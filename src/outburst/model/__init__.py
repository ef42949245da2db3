"""A trained model as data: its file, and how it reads a table. Needs no training library."""

from outburst.model.loading import load_model
from outburst.model.trained import Model

__all__ = ["Model", "load_model"]
