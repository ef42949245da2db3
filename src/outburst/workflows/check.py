"""The statutory criteria on a sheet, with no model."""

from outburst.assessment.assess import Assessment, apply_rules
from outburst.assessment.site import Site
from outburst.files import Source
from outburst.reading import ReadOptions, Table


def check(source: Source | Table, reading: ReadOptions | None = None, site: Site | None = None) -> Assessment:
    table = source if isinstance(source, Table) else (reading or ReadOptions()).read(source)
    return apply_rules(table, site or Site())
