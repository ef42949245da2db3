"""What is asked alike of an export and of upload files."""

from outburst.language import Message, Setting, Text, say
from outburst.reading.grid import excerpt

LATE = say("A reading that comes late can raise an alarm, but not end one.")


def reported_alarm(sensor: str, limit: float) -> Message:
    return say(
        "{sensor}: the export reports an alarm under the limit of {limit}%. Does a stricter "
        "limit apply? Give its place with {setting}, or the mine's limits with {second}.",
        sensor=sensor,
        limit=limit,
        setting=Setting("place"),
        second=Setting("rules"),
    )


def unknown_unit(sensor: str, unit: str) -> Message:
    return say(
        '{sensor}: what is the unit "{unit}"? Its readings are taken as % CH4, and end no '
        "alarm. State the unit with {setting}.",
        sensor=sensor,
        unit=excerpt(unit),
        setting=Setting("unit"),
    )


def unread_cell(header: str, cell: str) -> Message:
    return say(
        '{header}: "{cell}" is not understood. Does it stand for a reading over the limit?',
        header=header,
        cell=excerpt(cell),
    )


def unknown_status(header: str, status: str) -> Message:
    return say(
        '{header}: what does "{status}" mean? Its readings can raise an alarm, but not end '
        "one. If the sensor is working, say so with {setting}.",
        header=header,
        status=excerpt(status),
        setting=Setting("good_status"),
    )


def no_such_sensor(where: Text, name: str, sensors: list[str]) -> Message:
    return say(
        '{where} has no column or sensor "{name}". Its sensors are: {sensors}.',
        where=where,
        name=name,
        sensors=[excerpt(each) for each in sensors[:30]],
    )
