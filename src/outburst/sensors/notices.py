"""An event with its sensor, as ``watch`` gives it out."""

from datetime import datetime
from typing import Any, NamedTuple, Protocol

from outburst.sensors.exports.account import SensorQuestion
from outburst.sensors.moments import moment_of


class Happening(Protocol):
    """An event, a question or a face's assessment. ``time`` is in milliseconds."""

    @property
    def kind(self) -> str: ...

    @property
    def row(self) -> int: ...

    @property
    def time(self) -> int: ...

    def details(self) -> dict[str, Any]: ...


class QuestionRaised(NamedTuple):
    """A question among the events, so that a program that reads only those does not see an all clear."""

    question: SensorQuestion
    row: int
    time: int
    kind: str = "question"

    def details(self) -> dict[str, Any]:
        return {"cause": self.question.kind, "message": str(self.question.message)}


class Notice(NamedTuple):
    """Unless it is ``dated``, the event's time counts from the start or from midnight."""

    sensor: str
    event: Happening
    dated: bool

    @property
    def moment(self) -> datetime | None:
        return moment_of(self.event.time) if self.dated else None

    def to_json(self) -> dict[str, Any]:
        event, moment = self.event, self.moment
        entry: dict[str, Any] = {"row": event.row, "kind": event.kind, "sensor": self.sensor}
        entry |= {"time": moment.isoformat()} if moment else {"seconds": event.time / 1000}
        return entry | event.details()
