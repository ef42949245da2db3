"""From a file as people save it to columns of readings in the catalogue's units. Reading learns nothing."""

from outburst.reading.sources import ReadOptions, read_records, read_table
from outburst.reading.table import Column, Table

__all__ = ["Column", "ReadOptions", "Table", "read_records", "read_table"]
