"""The default model's test error against the best peer on each table.

Usage: python benchmarks/accuracy.py DATA_FOLDER [--tables set-aside] [--papers] [--splits 8] [--cache FOLDER]
"""

import numpy as np
from accuracy_peers import peers
from accuracy_public import GUIDING, SET_ASIDE, public_tables
from accuracy_runs import TRAINING_ROWS, geometric_mean, print_table, read_options
from accuracy_steep import guiding_laws, second_guiding_laws, set_aside_laws
from accuracy_tables import own_tables, real_tables, split

from outburst import GreyStackingRegressor, MonotoneRegressor, PINNRegressor

TABLE_SETS = {
    "data": real_tables,
    "own": lambda folder: own_tables(),
    "guiding": lambda folder: public_tables(GUIDING),
    "set-aside": lambda folder: public_tables(SET_ASIDE),
    "steep-guiding": lambda folder: guiding_laws() | second_guiding_laws(),
    "steep-set-aside": lambda folder: set_aside_laws(),
}


def squared_error(model, table, rows, seed):
    train, test = split(table, rows, seed)
    return np.mean((model.fit(table.X[train], table.y[train]).predict(table.X[test]) - table.y[test]) ** 2)


def compare(table, rows, options):
    """The best peer's name, our RMSE, and its ratio to that peer's, the stack's and the PINN's."""
    errors = {}
    for seed in options.seeds:
        settings = {"monotonic_cst": table.directions, "random_state": seed}
        papers = {"stack": GreyStackingRegressor(**settings), "PINN": PINNRegressor(**settings)}
        for name, model in (peers(table.directions, seed) | (papers if options.papers else {})).items():
            errors.setdefault(name, []).append(options.cached(squared_error)(model, table, rows, seed))
        errors.setdefault("ours", []).append(squared_error(MonotoneRegressor(**settings), table, rows, seed))
    rmse = {name: np.sqrt(np.mean(values)) for name, values in errors.items()}
    best = min(peers(table.directions, 0), key=rmse.get)
    return [best, rmse["ours"], *(rmse["ours"] / rmse[name] for name in (best, *papers) if name in rmse)]


def main(arguments=None):
    options = read_options(__doc__, arguments, list(TABLE_SETS))
    tables = TABLE_SETS[options.tables](options.folder)
    header = [
        "Table",
        "Best peer",
        "Our RMSE",
        "÷ best peer",
        *(["÷ stack", "÷ PINN"] if options.papers else []),
    ]
    for rows in TRAINING_ROWS:
        lines = [[name, *compare(table, rows, options)] for name, table in tables.items()]
        ratios = [line[3:] for line in lines]
        lines.append(["**Median**", "", "", *np.median(ratios, axis=0)])
        lines.append(["**Geometric mean**", "", "", *geometric_mean(ratios)])
        print_table(f"Up to {rows} training rows, {options.splits} splits", header, lines)


if __name__ == "__main__":
    main()
