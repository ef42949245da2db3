"""A regional prediction or effect check, unit by unit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from outburst.assessment.site import Site
from outburst.model import Model
from outburst.reading import ReadOptions
from outburst.regions.conclusion import ConcludedRegion, conclude
from outburst.regions.event_sheets import EventList, read_events
from outburst.regions.events import Event
from outburst.regions.options import UnitOptions
from outburst.regions.register import Register
from outburst.regions.survey import Survey
from outburst.workflows.check import check
from outburst.workflows.predict import predict


def region(
    data: Any,
    reading: ReadOptions | None = None,
    site: Site | None = None,
    options: UnitOptions | None = None,
    events: Any = None,
    events_reading: ReadOptions | None = None,
    model: Model | None = None,
    alarm_at: str | float | None = None,
    book_events: Sequence[Event] = (),
) -> ConcludedRegion:
    """``data`` and ``events``, the register of outbursts, are each a file, a table, a frame or records.

    ``book_events`` are those that the mine's book knows of, which count beside the register's.
    """
    site, options = site or Site(), options or UnitOptions()
    listed = (
        EventList() if events is None else read_events(events, site.reading(events_reading), options.x_axis)
    )
    register = Register.of(listed, book_events) if listed.files or book_events else None
    # Each row is a point of its own, though its sheet may call it a hole.
    site = replace(site, by_face=bool(site.by_face), survey=Survey(register, options))
    if register:
        site = replace(site, also_to_read=register.unread)
    points = predict(model, data, reading, site, alarm_at) if model else check(data, reading, site)
    return conclude(points, register, options)
