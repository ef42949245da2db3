"""What the user can say about how to read an export."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from outburst import catalogue
from outburst.catalogue.spelling import fold
from outburst.errors import InputError
from outburst.language import say
from outburst.reading import ReadOptions
from outburst.sensors.exports.names import METHANE, UNIT_SIZES, unit_named
from outburst.sensors.places import Placing


@dataclass(frozen=True)
class ExportOptions:
    """``columns`` are headers or sensor names. ``interval``, in seconds, times rows that have no times.

    ``good_statuses`` are the export's own words or codes for a working sensor. A folder's files are read from
    ``since``, in milliseconds.
    """

    columns: Sequence[str] = ()
    interval: float | None = None
    day_first: bool | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    placing: Placing = field(default_factory=Placing)
    good_statuses: Sequence[str] = ()
    since: int = 0

    def __post_init__(self) -> None:
        for written in self.reading.units.values():
            if unit_named(written) is None:
                raise InputError(
                    say(
                        '"{unit}" is not a unit of {name}, which takes {units}.',
                        unit=written,
                        name=METHANE.name,
                        units=list(UNIT_SIZES),
                    )
                )

    def mapped_to(self, key: str) -> list[str]:
        """The headers or sensors that ``--map`` gives a catalogue key."""
        return [
            name
            for name, given in self.reading.mapping.items()
            if key == (known.key if (known := catalogue.recognise(given)) else fold(given))
        ]

    def unit_for(self, names: Sequence[str]) -> str | None:
        """The unit given for any of a sensor's names, or else for all methane."""
        units = {fold(name): unit for name, unit in self.reading.units.items()}
        return next(
            (unit_named(units[key]) for key in map(fold, (*names, METHANE.key)) if key in units), None
        )

    def names_given(self) -> list[str]:
        """Every header or sensor that an option names. One that the export lacks is a slip."""
        units = [name for name in self.reading.units if fold(name) != METHANE.key]
        return [*self.reading.mapping, *units, *self.placing.stated]
