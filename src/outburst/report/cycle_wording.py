"""How decisions and readings read in the ledger's documents."""

from outburst import catalogue
from outburst.cycles.lines import WorstReading
from outburst.cycles.states import Owed
from outburst.language import Text, say
from outburst.records.entries import KIND_NAMES, FaceTest, Measures
from outburst.report.document import Badge

OWED: dict[Owed, Badge] = {
    "nothing": Badge(say("May advance"), "green"),
    "test": Badge(say("Next test owed"), "amber"),
    "records": Badge(say("Incomplete"), "amber"),
    "measures": Badge(say("Measures owed"), "red"),
    "effect_check": Badge(say("Effect check owed"), "red"),
    "regional_measures": Badge(say("Regional measures owed"), "red"),
}
LOOK_AHEAD = say("Chance that the next test reaches a limit")
ONLY_ADVICE = say("The chance for the next test is advice, and changes no decision.")


def kind_name(test: FaceTest | Measures) -> Text:
    return KIND_NAMES.get(test.kind or "", say("Test of unknown kind"))


def with_unit(key: str) -> str:
    indicator = catalogue.INDICATORS[key]
    return f"{indicator.symbol} ({indicator.unit})"


def worst_reading(worst: WorstReading | None) -> Text | None:
    if worst is None:
        return None
    # Every digit, or 0.49999 would read as if it were at its limit.
    reading = f"{catalogue.INDICATORS[worst.indicator].symbol} {worst.value:.10g}"
    if worst.hole and worst.depth is not None:
        return say(
            "{reading} in hole {hole} at {depth} m", reading=reading, hole=worst.hole, depth=worst.depth
        )
    return say("{reading} in hole {hole}", reading=reading, hole=worst.hole) if worst.hole else reading
