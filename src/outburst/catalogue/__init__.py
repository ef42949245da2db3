"""What the product knows about indicators: keys, names in both languages, units, ranges and directions."""

from outburst.catalogue.headers import Meaning, recognise, understand, understand_all, understand_label
from outburst.catalogue.indicators import INDICATORS, Indicator
from outburst.catalogue.levels import is_outburst_size, means_no_outburst, order_levels

__all__ = [
    "INDICATORS",
    "Indicator",
    "Meaning",
    "is_outburst_size",
    "means_no_outburst",
    "order_levels",
    "recognise",
    "understand",
    "understand_all",
    "understand_label",
]
