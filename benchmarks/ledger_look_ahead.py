"""How well ``next_reaches`` foretells a face's next test, on the two real ledgers.

    python benchmarks/ledger_look_ahead.py DATA

The built-in weights were fitted to both ledgers, so each is also scored with weights fitted
to the other alone.
Brier skill is against the scored tests' own rate.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

import outburst
from outburst.cycles.next_reaches import FITTED, Weights, next_reaches

LEDGERS = ("field/face_indices.xls", "tables/face_tests.csv")
BANDS = (0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1)
# The refit starts from round figures that owe nothing to either ledger.
START = Weights(memory=0.5, latest=0.0, first_spread=0.5, first_weight=1.0, intercept=0.0, slope=1.0)
BOUNDS = [(0.05, 0.95), (0, 1), (0.05, 2), (0.005, 5), (-5, 5), (0, 5)]


def histories(path):
    faces = outburst.ledger(path).details.ledger.faces
    return [[line.judgement.greatest for line in face.lines] for face in faces if len(face.lines) > 1]


def shares(faces):
    """The worst share of a limit at each test that has a next one, and at that next one."""
    worst = [
        [max((value / limit for value, limit in test.values()), default=np.nan) for test in face]
        for face in faces
    ]
    return np.concatenate([each[:-1] for each in worst]), np.concatenate([each[1:] for each in worst])


def chances(faces, weights):
    return np.concatenate([list(next_reaches(face[:-1], Weights(*weights))) for face in faces])


def fit(faces):
    reaches = shares(faces)[1] >= 1
    return minimize(lambda weights: log_loss(reaches, chances(faces, weights)), START, bounds=BOUNDS).x


def scores(reaches, chance):
    return (
        f"{roc_auc_score(reaches, chance):.3f}, {1 - brier_score_loss(reaches, chance) / reaches.var():.2f}"
    )


def main(folder):
    ledgers = {name: histories(folder / name) for name in LEDGERS}
    print(
        "| Ledger | Tests | Next reaches | Last reading: AUC | Built in: AUC, skill | Fitted to the other |"
    )
    print("|---|---|---|---|---|---|")
    for (name, faces), other in zip(ledgers.items(), reversed(ledgers.values()), strict=True):
        last, following = shares(faces)
        forecasts = chances(faces, FITTED), chances(faces, fit(other))
        for label, rows in (
            ("all", ~np.isnan(last + following)),
            ("under the limits", (last < 1) & ~np.isnan(following)),
        ):
            reaches = following[rows] >= 1
            cells = [
                f"{Path(name).name}, {label}",
                rows.sum(),
                reaches.sum(),
                f"{roc_auc_score(reaches, last[rows]):.3f}",
            ]
            print(
                "| "
                + " | ".join(map(str, [*cells, *(scores(reaches, each[rows]) for each in forecasts)]))
                + " |"
            )
    both = [face for faces in ledgers.values() for face in faces]
    chance, reaches = chances(both, FITTED), shares(both)[1] >= 1
    print("\n| Chance given, up to | Tests | Mean chance | Share that reached |\n|---|---|---|---|")
    for band, top in enumerate(BANDS[1:], 1):
        if (rows := np.digitize(chance, BANDS) == band).any():
            print(f"| {top:.0%} | {rows.sum()} | {chance[rows].mean():.1%} | {reaches[rows].mean():.1%} |")
    print("\nFitted to both:", Weights(*fit(both).round(2).tolist()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
