"""A face as the board and its own page show it. Every figure is the ledger's."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from outburst.cycles.lines import FaceState, LedgerLine
from outburst.cycles.naming import face_name, face_title
from outburst.errors import NotFoundError
from outburst.language import Text, say
from outburst.records.passages import digest
from outburst.report import cycle_wording
from outburst.report.cycle_wording import OWED
from outburst.report.document import MARKS
from outburst.report.warning import NO_DECISION
from outburst.report.wording import percent
from outburst.warning.signs import OUR_THRESHOLDS
from outburst.warning.warner import FaceWarning, Warner
from outburst.web.panel import Panel, panel_of
from outburst.web.rendering import render
from outburst.web.state import ServerState
from outburst.workspace.snapshot import Snapshot

IDLE_DAYS = 30
TREND_TESTS, TREND_WIDTH, TREND_HEIGHT, TREND_TOP = 16, 132, 40, 1.5
TONES = ("red", "amber", "green")
_NEXT_STEPS = {
    "prediction": say("Enter the next test"),
    "verification": say("Enter the verification"),
    "measures": say("Record the measures"),
    "effect_check": say("Enter the effect check"),
}


def face_key(face: FaceState) -> str:
    """For the face's address: the number of one of its records or, with none, "d" and its set-up's."""
    if face.entries:
        return str((face.last.test if face.last else face.entries[0]).number)
    return f"d{face.declared and face.declared.number}"


def face_at(snapshot: Snapshot, key: str) -> FaceState:
    digits = key.removeprefix("d")
    if digits.isascii() and digits.isdecimal() and len(digits) < 18:
        if digits == key:
            return snapshot.face_of(int(key))
        if declared := snapshot.shelves["face"].get(int(digits)):
            record = declared.latest.record
            return face_named(snapshot, record.design.names[0], record.simulated)
    raise NotFoundError(say("There is nothing at this address."))


def face_named(snapshot: Snapshot, name: str, simulated: bool) -> FaceState:
    for face in snapshot.ledger(simulated).faces:
        if face_name(name) in names_of(face):
            return face
    raise NotFoundError(say('The board has no face named "{name}". Set it up first.', name=name[:100]))


def names_of(face: FaceState) -> set[str]:
    return {face_name(each) for each in (face.name or "", *face.terms.design.names)}


def is_simulated(face: FaceState) -> bool:
    return (face.entries[0] if face.entries else face.declared).simulated  # type: ignore[union-attr]


def is_closed(face: FaceState) -> bool:
    return bool(face.declared and face.declared.closed)


@dataclass(frozen=True)
class FaceStanding:
    """``changed`` counts the latest tests that are now decided otherwise than they were."""

    face: FaceState
    changed: int
    warning: FaceWarning

    @property
    def key(self) -> str:
        return face_key(self.face)

    @property
    def title(self) -> Text:
        return face_title(self.face.name)

    @property
    def closed(self) -> bool:
        return is_closed(self.face)

    @property
    def set_up(self) -> str:
        """The address of its set-up."""
        board = {"simulated": "true"} if is_simulated(self.face) else {}
        return "/faces/setup?" + urlencode({"face": self.face.name or "", **board})

    @property
    def tone(self) -> str:
        """A warning may darken a face's colour, and never lighten it."""
        warned = self.warning.colour or "green"
        return min(OWED[self.face.owed].tone, warned, key=TONES.index)

    @property
    def overruns(self) -> int:
        """Only while one is recent: a flag that never went away would soon not be seen."""
        return self.face.overruns if any(line.overrun for line in self.face.lines[-TREND_TESTS:]) else 0

    @property
    def idle_days(self) -> int:
        """Since its last test, if that was long ago."""
        day = self.face.last and self.face.last.test.occasion.day
        return days if day and (days := (date.today() - day).days) > IDLE_DAYS else 0

    @property
    def next_kind(self) -> str:
        face = self.face
        if face.owed in ("measures", "effect_check"):
            return face.owed
        in_local_cycle = face.last and face.last.test.kind != "verification" and not face.next_verification
        verifying = face.terms.design.regime == "verification" and not in_local_cycle
        return "verification" if verifying else "prediction"

    @property
    def next_step(self) -> Text:
        return _NEXT_STEPS[self.next_kind] if self.face.lines else say("Enter the first test")

    def panel(self) -> Panel:
        return panel_of(passage for entry in self.face.unread for passage in entry.unread)

    def trend(self) -> list[tuple[float, float, bool]]:
        """The latest worst readings as shares of their limits, in pixels, and whether each reached it."""
        tests = (line.judgement.greatest.values() for line in self.face.lines[-2 * TREND_TESTS :])
        shares = [max(value / max(limit, 1e-9) for value, limit in each) for each in tests if each]
        shares, step = shares[-TREND_TESTS:], (TREND_WIDTH - 8) / (TREND_TESTS - 1)
        return [
            (round(TREND_WIDTH - 4 - step * (len(shares) - 1 - at), 1), _height(share), share >= 1)
            for at, share in enumerate(shares)
        ]


def _height(share: float) -> float:
    return round(TREND_HEIGHT - 3 - (TREND_HEIGHT - 6) * min(share, TREND_TOP) / TREND_TOP, 1)


def standings_of(warner: Warner, snapshot: Snapshot, faces: Sequence[FaceState]) -> list[FaceStanding]:
    return [
        FaceStanding(face, sum(map(snapshot.has_changed, face.lines[-TREND_TESTS:])), warning)
        for face, warning in zip(faces, warner.now(faces), strict=True)
    ]


def standing_of(state: ServerState, snapshot: Snapshot, face: FaceState) -> FaceStanding:
    return standings_of(state.warner(is_simulated(face), snapshot), snapshot, [face])[0]


def revision_of(state: ServerState, snapshot: Snapshot) -> str:
    """A page that shows a face's state is out of date once this changes. A sensor can change a warning."""
    warner = state.warner(False, snapshot)
    watched = [face for face in warner.ledger.faces if face.terms.design.sensors and not is_closed(face)]
    worst = [(each.colour, each.worst and each.worst.code) for each in warner.now(watched)]
    return f"{snapshot.stamp.stamp} {state.models.chosen_id()} {date.today()} {digest(worst)}"


def plain_reasons(line: LedgerLine) -> list[Text]:
    """What a test's own readings add to its decision. A longwall may lack readings in fifty holes."""
    notices = [each for each in line.judgement.notices if each.code != "below_limits"]
    lacking = [each for each in notices if each.code == "hole_incomplete"][1:]
    reasons = [each.message for each in notices if each not in lacking]
    return reasons + [say("Other holes lack readings too.")] * bool(lacking)


def page(request: Request, template: str, **values: Any) -> Response:
    """With the words that all these pages share."""
    words = {"owed": OWED, "cycle": cycle_wording, "percent": percent, "plain_reasons": plain_reasons}
    words |= {"marks": MARKS, "no_decision": NO_DECISION, "our_thresholds": OUR_THRESHOLDS}
    trend = {"width": TREND_WIDTH, "height": TREND_HEIGHT, "limit": _height(1)}
    return render(request, f"board/{template}.html", 200, **words, trend=trend, face_key=face_key, **values)
