"""The statutory criteria. Limits are data, and nothing here knows of a model."""

from outburst.rules.book import Rulebook
from outburst.rules.loading import load_rules

__all__ = ["Rulebook", "load_rules"]
