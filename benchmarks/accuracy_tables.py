"""The tables on which the default model is measured, and how they are split."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.datasets import load_diabetes

from outburst.simulation import simulate_faces

ROWS = 700


class Table(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    directions: list[int]
    levels: bool = False


def split(table, train_rows, seed):
    """Shuffle, train on the first min(N, 75%) rows, and test on up to 500 of the rest."""
    order = np.random.default_rng(seed).permutation(len(table.y))
    cut = min(train_rows, len(order) * 3 // 4)
    return order[:cut], order[cut : cut + 500]


def real_tables(folder):
    """The tables that ``tasks.json`` in the data folder lists."""
    tables = {}
    for name, task in json.loads((Path(folder) / "tasks.json").read_text(encoding="utf-8")).items():
        frame = pl.read_csv(Path(folder) / task["file"], infer_schema_length=None)
        X = frame.select(list(task["directions"])).to_numpy().astype(float)
        y = frame[task["target"]].to_numpy().astype(float)
        tables[name] = Table(X, y, list(task["directions"].values()), task["kind"] == "level")
    return tables


def own_tables():
    """scikit-learn's diabetes records, and simulated tables that each favour another kind of model."""
    rng = np.random.default_rng(0)
    u, noise = rng.uniform(size=(ROWS, 12)), rng.normal(size=ROWS)
    a, b, c, d = u.T[:4]
    sizes = rng.lognormal(0, 0.6, (ROWS, 5))
    law = np.prod(sizes ** [1, 0.7, -0.8, 0.3, 0], axis=1)
    simulated = {
        "steps": Table(u[:, :5], 2.0 * (a > 0.6) + 2 * (b > 0.4) * (c < 0.5) + 0.4 * noise, [1, 1, -1, 1, 0]),
        "power law": Table(sizes, law * np.exp(0.2 * noise), [1, 1, -1, 1, 1]),
        "weakest link": Table(u[:, :4], np.minimum(np.minimum(a, 1 - b), c**2) + 0.03 * noise, [1, -1, 1, 1]),
        "few of many": Table(u, 3 * a - 2 * b + c + 0.5 * noise, [1, -1, 1, 1, 1, -1, *[0] * 6]),
        "free waves": Table(u[:, :4], np.sin(6 * a) + 4 * c * (b - 0.5) ** 2 + d + 0.2 * noise, [0, 0, 1, 1]),
        "tonnage with zeros": _faces(events_only=False),
        "tonnage of events": _faces(events_only=True),
    }
    diabetes = Table(*load_diabetes(return_X_y=True, scaled=False), [0, 0, 1, 1, 0, 0, -1, 0, 1, 1])
    return {"diabetes": diabetes} | {f"{name} (simulated)": table for name, table in simulated.items()}


def _faces(events_only):
    faces = simulate_faces(ROWS, events_only=events_only)
    y = faces.pop("intensity")
    return Table(np.column_stack(list(faces.values())), y, [-1 if key == "firmness" else 1 for key in faces])
