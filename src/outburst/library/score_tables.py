"""Scores and held-out forecasts as frames, from which a researcher can make their own tables and tests."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from outburst.arrays import Floats
from outburst.evaluation.scores import scores_of
from outburst.training.records import Records
from outburst.workflows.compare import MethodComparison


def score_frame(rows: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    """A column for each score, and for each part of a nested one. Curves are left to the JSON."""
    # A baseline lacks some scores. Without its nulls, each nested score keeps to its own columns.
    shown = [{key: value for key, value in row.items() if value is not None and key != "roc"} for row in rows]
    return pl.json_normalize(shown, infer_schema_length=None)


def scores_by_fold(comparison: MethodComparison) -> pl.DataFrame:
    rows = []
    for method in comparison.ranking:
        for fold, number, result in zip(
            comparison.folds, comparison.fold_numbers, comparison.results[method], strict=True
        ):
            scores = scores_of(comparison.records.y[fold.test], result.estimates)
            scores.pop("confusion", None)
            place = {"method": method, "repeat": fold.repeat + 1, "fold": number}
            sizes = {"training_rows": len(fold.train), "test_rows": len(fold.test)}
            rows.append(place | sizes | scores | {"fit_seconds": result.fit_seconds})
    return pl.DataFrame(rows, infer_schema_length=None)


def held_out_forecasts(comparison: MethodComparison) -> pl.DataFrame:
    """A row for each method, repeat and record, in the order of the sheet."""
    records, folds = comparison.records, comparison.folds
    tested, sizes = np.concatenate([fold.test for fold in folds]), [len(fold.test) for fold in folds]
    repeats = np.repeat([fold.repeat + 1 for fold in folds], sizes)
    places = {
        "repeat": repeats,
        "fold": np.repeat(comparison.fold_numbers, sizes),
        "file": pl.Series([table.source for table in records.tables]).gather(records.sources[tested]),
        "row": records.rows[tested],
        "observed": _as_written(records, records.y[tested]),
    }
    frames = []
    for method in comparison.ranking:
        estimates = np.concatenate([result.estimates for result in comparison.results[method]])
        frame = pl.DataFrame({"method": method, **places, **_forecast_columns(records, estimates)})
        frames.append(frame[np.lexsort((tested, repeats))])
    return pl.concat(frames)


def _forecast_columns(records: Records, estimates: Floats) -> dict[str, Any]:
    if not records.level_count:
        return {"prediction": estimates}
    chances = {
        f"probability.{label}": each for label, each in zip(records.target.labels, estimates.T, strict=True)
    }
    return {"prediction": _as_written(records, estimates.argmax(axis=1)), **chances}


def _as_written(records: Records, outcomes: Any) -> Any:
    """Amounts as they are, and ranks as the user's own levels."""
    if not records.level_count:
        return outcomes
    labels = [records.target.label(rank) for rank in range(records.level_count)]
    return pl.Series(labels, strict=False).gather(outcomes.astype(np.int64))
