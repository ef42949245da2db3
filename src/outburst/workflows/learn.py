"""Training on the mine's own book, and scoring a model against it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import polars as pl

from outburst.assessment.derived import DRAINED
from outburst.assessment.site import Site
from outburst.catalogue import INDICATORS
from outburst.errors import InputError
from outburst.files import Upload
from outburst.language import Message, say
from outburst.learning.registry import METHODS
from outburst.model import Model
from outburst.model.cautions import OUTBURSTS_FOR_GREEN
from outburst.model.schema import Slope
from outburst.progress import Progress, silent
from outburst.reading import Table
from outburst.sensors.monitoring.slope import SLOPE_UNIT
from outburst.training.options import FitOptions
from outburst.training.records import MOST_MISSING, gather_records, read_tables
from outburst.warning.forecasts import value_for
from outburst.warning.inputs import SLOPE
from outburst.warning.outcomes import Outcome, Outcomes, outcomes_of
from outburst.warning.warner import Warner

if TYPE_CHECKING:
    from outburst.workflows.train import Training

# Drift is judged on so many of the latest quiet advances, with every outburst.
LATEST_FOR_DRIFT = 200
# With fewer faces than folds, whole faces cannot be held out in turn.
FEWEST_FACES = 5
BOOK_FILE = "book.csv"
_OUTBURSTS_ONLY = say(
    "The file holds outbursts only, so every quiet row is the book's. The model may only have learned to "
    "tell the two sources apart, and its scores may flatter it."
)


@dataclass(frozen=True)
class Lesson:
    """What to train on. ``group`` is the column whose rows are held out together, and ``notes`` say how the
    sheet was made.
    """

    files: list[Upload]
    columns: list[str]
    group: str | None
    slope: Slope | None
    notes: list[Message]


def lesson_of(warner: Warner, residual: bool = False, past: Upload | None = None) -> Lesson:
    """The book's records, and those of a file of ``past`` ones. Pressure and content are all of one stage."""
    outcomes = outcomes_of(warner)
    table = Site(warner.ledger.rules).reading(None).read(past) if past else None
    if not outcomes.rows:
        raise InputError(say("The book has no advance and no outburst to learn from yet."))
    if table is None and not outcomes.outbursts:
        raise InputError(
            say("The book holds no outburst to learn from. Add a file of past records that has some.")
        )
    keys = _usable_inputs(outcomes, residual)
    if table is not None:
        keys = _shared_with(table, keys, residual)
    if not keys:
        raise InputError(
            say("No indicator is known before enough of these records. Give the faces' geology.")
        )
    notes = about_the_book(outcomes)
    if table is not None and not (table["intensity"] == 0).any():
        notes.append(_OUTBURSTS_ONLY)
    named = table is None or table.find("face") is not None
    return Lesson(
        [book_sheet(outcomes, keys, residual), *([past] if past else [])],
        keys,
        "face" if named and outcomes.faces >= FEWEST_FACES else None,
        Slope(window_minutes=warner.window_minutes, unit=SLOPE_UNIT) if SLOPE in keys else None,
        notes,
    )


def train_lesson(
    lesson: Lesson, site: Site, progress: Progress = silent, workers: int | None = None
) -> "Training":
    """The training libraries are loaded only here."""
    from outburst.workflows.train import train_on

    fitting, reading = FitOptions("intensity", lesson.columns), site.reading(None)
    records = gather_records(read_tables(lesson.files, reading), fitting)
    return train_on(
        records, METHODS[0], fitting, reading, site, lesson.slope, progress, workers, lesson.group
    )


def about_the_book(outcomes: Outcomes) -> list[Message]:
    notes = [
        say(
            "From the book: quiet advances {quiet}, outbursts {outbursts}, faces {faces}. Each has its "
            "inputs as they were known at the test before it.",
            quiet=len(outcomes.rows) - outcomes.outbursts,
            outbursts=outcomes.outbursts,
            faces=outcomes.faces,
        )
    ]
    if outcomes.outbursts < OUTBURSTS_FOR_GREEN:
        too_few = say(
            "The book alone has too few outbursts: a model needs {needed} separate ones before it may give "
            "green. A file of past records can make up the rest.",
            needed=OUTBURSTS_FOR_GREEN,
        )
        notes.append(too_few)
    if outcomes.left_out:
        unusable = say(
            "These outbursts are left out, since they have no tonnage or no test in the month before: "
            "{which}.",
            which=[f"{each.occasion.face or ''} {each.title}".strip() for each in outcomes.left_out[:20]],
        )
        notes.append(unusable)
    if outcomes.entered_late:
        late = say(
            "Records whose test was entered days afterwards: {count}. What was known then is judged by the "
            "dates that the records bear.",
            count=outcomes.entered_late,
        )
        notes.append(late)
    return notes


def _usable_inputs(outcomes: Outcomes, residual: bool) -> list[str]:
    """Those that are known before four in five of the quiet advances, and of the outbursts."""
    kinds = [[each for each in outcomes.rows if (each.tonnes > 0) == burst] for burst in (False, True)]

    def is_usable(key: str) -> bool:
        stage = key, residual and key in DRAINED
        return all(
            sum(stage not in each.known for each in rows) <= MOST_MISSING * len(rows) for rows in kinds
        )

    return [key for key in INDICATORS if is_usable(key)]


def _shared_with(past: Table, keys: Sequence[str], residual: bool) -> list[str]:
    """An input that only one of the two has would tell them apart, and with them the outbursts."""
    if past.find("intensity") is None:
        raise InputError(
            say("{file} needs a column of the tonnes thrown, with 0 for a quiet face.", file=past.source)
        )
    # A file's slopes have no known window or unit.
    columns = [column for key in keys if key != SLOPE and (column := past.find(key)) is not None]
    for column in columns:
        if column.key in DRAINED and column.meaning.residual != residual:
            raise InputError(
                say(
                    'Original and residual values are not mixed, and "{header}" of {file} is not of the kind '
                    "that you chose. Choose the other kind, or say in its header which it is.",
                    header=column.header,
                    file=past.source,
                )
            )
    if not columns:
        raise InputError(
            say(
                "{file} has none of the indicators that the book knows: {names}.",
                file=past.source,
                names=[INDICATORS[key].name for key in keys] or "–",
            )
        )
    return [column.name for column in columns]


def book_sheet(outcomes: Outcomes, keys: Sequence[str] | None = None, residual: bool = False) -> Upload:
    """A sheet that ``train`` and ``score`` read. Without ``keys``, it has every input that is ever known."""
    stages = [(key, residual and key in DRAINED) for key in INDICATORS if keys is None or key in keys]
    columns = {
        _header(*stage): [each.known[stage].value if stage in each.known else None for each in outcomes.rows]
        for stage in stages
    }
    return _sheet(outcomes.rows, {name: cells for name, cells in columns.items() if set(cells) != {None}})


def _header(key: str, residual: bool) -> str:
    name = f"residual {key.replace('_', ' ')}" if residual else key
    return f"{name} ({unit})" if (unit := INDICATORS[key].unit) else name


def _as_text(name: str) -> str:
    """A spreadsheet must not take a face's name for a formula."""
    return name if name[:1].isalnum() else f"'{name}"


def _sheet(rows: Sequence[Outcome], inputs: Mapping[str, Sequence[float | None]]) -> Upload:
    faces = [each.face for each in rows]
    frame = pl.DataFrame(
        {
            "face": [_as_text(" ".join(filter(None, (face.mine, face.name)))) for face in faces],
            "date": [each.moment.at and f"{each.moment.at:%Y-%m-%d %H:%M:%S}" for each in rows],
            **{name: pl.Series(cells, dtype=pl.Float64) for name, cells in inputs.items()},
            "intensity (t)": [each.tonnes for each in rows],
        }
    )
    if any(each.line.test.simulated for each in rows):
        frame = frame.with_columns(source=pl.lit("simulated"))
    return Upload(BOOK_FILE, frame.write_csv(include_bom=True).encode())


@dataclass(frozen=True)
class Drift:
    """``drifted`` is ``None`` where the book cannot tell."""

    drifted: bool | None
    reasons: list[Message]
    rows: int = 0


def drift_of(model: Model, warner: Warner) -> Drift:
    """As ``score`` finds it, on the book's latest outcomes for which the model had all its inputs."""
    from outburst.workflows.score import score

    if model.card.target.key != "intensity":
        return Drift(None, [say("The book records tonnes, and this model forecasts something else.")])
    outcomes = outcomes_of(replace(warner, model=model), LATEST_FOR_DRIFT).rows
    known = [(each, [value_for(model, one, each.known) for one in model.card.inputs]) for each in outcomes]
    complete = [(each, values) for each, values in known if all(values)]
    # A model of outbursts alone says nothing of a quiet face.
    complete = [pair for pair in complete if model.card.target.quiet or pair[0].tonnes]
    inputs = {
        _header(quantity.name, False): [values[place].value for _, values in complete]  # type: ignore[union-attr]
        for place, quantity in enumerate(model.card.inputs if complete else ())
    }
    try:
        found = score(model, _sheet([each for each, _ in complete], inputs), site=Site(warner.ledger.rules))
    except InputError:
        return Drift(None, [say("The book has no new outcome for which this model had all its inputs.")])
    few = [say("Too few separate outcomes have come since it was trained.")]
    return Drift(found.drifted, few if found.drifted is None else found.signs, len(found.y))
