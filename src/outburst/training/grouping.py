"""Which records are not independent of each other, and so are held out together and count once.

The holes of a face share its conditions and its outcome. Split across folds, they let a model be scored on
what it has learned by heart.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from outburst.arrays import Floats, Ints, Mask
from outburst.assessment.faces import number_faces
from outburst.evaluation.clustered import centred_ranks, count_groups
from outburst.evaluation.folds import distinct_rows, linked
from outburst.model.schema import Target
from outburst.reading import Column, Table
from outburst.training.lookalikes import lookalike_rows

# Fewer faces than this could never back the one-in-twenty figure, however long their ledgers.
FEWEST_FACES = 20
# Long faces are cut into about this many stretches: enough to calibrate on, and no shorter than need be.
STRETCHES = 60
# With fewer tests than folds, the sheet is a survey of one place, and its rows are the observations.
FEWEST_TESTS = 5
# Two rows are alike within this root-mean-square difference in rank. Unrelated rows differ by about 0.4.
ALIKE = 0.2
# Alike neighbours are taken for repeats if they are this many, and this much commoner than chance.
FEWEST_REPEATS, EXCESS_OF_REPEATS = 5, 0.3
# Where shuffling the columns leaves this share of copies, the readings are coarse and copies are chance.
CHANCE_COPIES = 0.1
# If the sheet's groups keep fewer rows than this with their lookalikes, its names or order mislead.
KEPT_TOGETHER = 0.8
# What one face's name gains and loses from row to row: a hole's number, and words that any face may have.
_NOT_THE_NAME = r"\s|第?\d{1,2}[#号]?钻?孔$|[左中右]孔$|\bhole *\d+$|掘进|回采|工作面|迎头|输"


@dataclass(frozen=True)
class Grouping:
    """Numbers from 0 for each row. ``tests`` joins the rows of one occasion; ``groups`` those of one face.

    ``long_faces`` counts the faces if they were so few that ``groups`` are only stretches of them.
    """

    tests: Ints
    groups: Ints
    long_faces: int


def group_rows(
    tables: Sequence[Table], kept: Ints, X: Floats, y: Floats, target: Target, stated: Ints | None = None
) -> Grouping:
    """``kept`` indexes the rows of ``tables`` laid end to end, and ``X`` and ``y`` are those rows'.

    Where a sheet names no faces, they are guessed from its order, but never across the ``stated`` groups.
    """
    places = pl.concat(_places(table, number) for number, table in enumerate(tables))[kept]
    named = any(table.find("face") for table in tables)
    if stated is not None and not named:
        places = places.with_columns(face=pl.concat_str("face", pl.Series(stated), separator="\t"))
    faces, tests = _numbered(places, "face"), _numbered(places, "table", "face", "test")
    if count_groups(tests) < FEWEST_TESTS:
        tests = np.arange(len(y))
    whole = count_groups(faces) >= FEWEST_FACES
    blocks = faces if whole else _stretches(faces, tests)
    clumps, successive = lookalike_rows(X, y), faces
    if clumps is not None and _kept_together(clumps, blocks) < KEPT_TOGETHER:
        tests = linked(tests, clumps) if whole else clumps
        blocks = linked(faces if whole else _stretches(faces, clumps), clumps)
        # In such a sheet, the next row is not a face's next round.
        successive = faces if whole else clumps
    repeats = _copies(X, y), *_repeated_outcomes(X, y, successive, target)
    groups = linked(blocks, *repeats)
    cut = named and count_groups(linked(faces, groups)) < count_groups(groups)
    return Grouping(linked(tests, *repeats), groups, count_groups(faces) if cut else 0)


def _kept_together(clumps: Ints, groups: Ints) -> float:
    """The share of rows that are in the group of their clump's first row."""
    return float(np.mean(groups == groups[np.unique(clumps, return_index=True)[1][clumps]]))


def _places(table: Table, number: int) -> pl.DataFrame:
    """Each row's face and test. A sheet that names neither faces nor holes has a face in every row."""
    holes, rows = table.find_all("hole"), np.arange(len(table))
    by_hole, named = bool(holes or table.find("hole_depth")), table.find("face") is not None
    tests: Ints | None = rows
    if (named or by_hole) and (table.find("date") or table.find("chainage")):
        tests = number_faces(table, named or None, [])
    elif holes:
        tests = _rounds(holes[0])
    elif by_hole:
        tests = np.cumsum(np.diff(table["hole_depth"], prepend=np.inf) < 0)
    if named:
        names = [
            _names(column, _NOT_THE_NAME)
            for key in ("mine", "seam", "face")
            for column in table.find_all(key)
        ]
        faces = pl.select(pl.concat_str(names, separator="\n")).to_series()
    else:
        faces = f"\t{number} " + pl.Series(rows * (not by_hole)).cast(pl.String)
    return pl.DataFrame({"face": faces, "test": tests}, schema_overrides={"test": pl.Int64}).with_columns(
        table=number
    )


def _names(column: Column, ignored: str = r"\s") -> pl.Series:
    """A blank cell repeats the one above, as under a merged cell."""
    return (
        column.labels()
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all(ignored, "")
        .forward_fill()
        .fill_null("")
    )


def _rounds(hole: Column) -> Ints:
    """A new test starts where the numbering starts again. If it never does, each hole stands alone."""
    first_rows = _numbered(_names(hole).to_frame("hole"), "hole")
    restarts = np.diff(first_rows, prepend=0) < 0
    return np.cumsum(restarts) if restarts.any() else first_rows


def _numbered(frame: pl.DataFrame, *names: str) -> Ints:
    """The position of the first row that has the same ``names``."""
    return frame.with_row_index().select(pl.col("index").min().over(names).cast(pl.Int64))["index"].to_numpy()


def _stretches(faces: Ints, tests: Ints) -> Ints:
    """Runs of consecutive tests of one face."""
    length = max(count_groups(tests) // STRETCHES, 1)
    frame = pl.DataFrame({"face": faces, "test": tests})
    stretch = (pl.col("test").rank("dense").over("face") - 1) // length
    return _numbered(frame.with_columns(stretch=stretch), "face", "stretch")


def _copies(X: Floats, y: Floats) -> Ints:
    """Records that were entered more than once."""
    cells = np.column_stack([X, y])
    copies = distinct_rows(cells)
    if count_groups(copies) == len(y):
        return copies
    by_chance = distinct_rows(np.random.default_rng(0).permuted(cells, axis=0))
    return copies if count_groups(by_chance) > (1 - CHANCE_COPIES) * len(y) else np.arange(len(y))


def _repeated_outcomes(X: Floats, y: Floats, faces: Ints, target: Target) -> list[Ints]:
    """One outcome written on several rows: an outburst in successive rounds, or holes that are not named."""
    ranks = np.column_stack([*map(centred_ranks, X.T)])

    def alike(first: Ints, second: Ints) -> Mask:
        return np.mean((ranks[first] - ranks[second]) ** 2, axis=1) < ALIKE**2

    # Rows a tenth of the sheet apart show how alike unrelated rows are, even in a sorted sheet.
    rows = np.arange(len(y))
    by_chance = alike(rows, np.roll(rows, max(len(y) // 10, min(len(y) // 2, 10)))).mean()
    events = (y > 0) & (target.quiet or (target.about_outbursts and not target.labels))
    # An outburst's tonnage also betrays its rows where they lie apart. A level cannot.
    orders = [(np.argsort(faces, kind="stable"), True)]
    orders += [] if target.labels else [(np.lexsort((faces, y)), False)]
    runs = []
    for order, successive in orders:
        before, after = order[:-1], order[1:]
        same = (y[before] == y[after]) & (events[after] | successive)
        # Within a face, likeness is no sign of a repeat: conditions change slowly along a heading.
        next_round = (faces[before] == faces[after]) & successive
        joined, candidates = same & next_round & events[after], same & ~next_round
        similar = alike(before, after)
        # Like outcomes go with like readings anyway, as the neighbours whose outcomes differ show.
        usual = max(by_chance, similar[differ].mean() if (differ := y[before] != y[after]).any() else 0)
        repeats = candidates & similar
        if repeats.sum() >= max(FEWEST_REPEATS, (usual + EXCESS_OF_REPEATS) * candidates.sum()):
            joined |= repeats
        runs.append(np.cumsum(np.r_[0, ~joined])[np.argsort(order)])
    return runs
