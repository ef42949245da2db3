"""The default model's test error against the best peer on each table, and against both papers' methods.

Usage: python benchmarks/accuracy.py DATA_FOLDER [--own] [--splits 20] [--cache FOLDER]
"""

import numpy as np
from accuracy_peers import peers
from accuracy_runs import TRAINING_ROWS, geometric_mean, print_table, read_options
from accuracy_tables import own_tables, real_tables, split

from outburst import GreyStackingRegressor, MonotoneRegressor, PINNRegressor


def squared_error(model, table, rows, seed):
    train, test = split(table, rows, seed)
    return np.mean((model.fit(table.X[train], table.y[train]).predict(table.X[test]) - table.y[test]) ** 2)


def compare(table, rows, options):
    """The best peer's name, our RMSE, and its ratio to that peer's, the stack's and the PINN's."""
    errors = {}
    for seed in options.seeds:
        settings = {"monotonic_cst": table.directions, "random_state": seed}
        papers = {"stack": GreyStackingRegressor(**settings), "PINN": PINNRegressor(**settings)}
        for name, model in (peers(table.directions, seed) | ({} if options.own else papers)).items():
            errors.setdefault(name, []).append(options.cached(squared_error)(model, table, rows, seed))
        errors.setdefault("ours", []).append(squared_error(MonotoneRegressor(**settings), table, rows, seed))
    rmse = {name: np.sqrt(np.mean(values)) for name, values in errors.items()}
    best = min(peers(table.directions, 0), key=rmse.get)
    return [best, rmse["ours"], *(rmse["ours"] / rmse[name] for name in (best, *papers) if name in rmse)]


def main(arguments=None):
    options = read_options(__doc__, arguments)
    tables = own_tables() if options.own else real_tables(options.folder)
    header = [
        "Table",
        "Best peer",
        "Our RMSE",
        "÷ best peer",
        *([] if options.own else ["÷ stack", "÷ PINN"]),
    ]
    for rows in TRAINING_ROWS:
        lines = [[name, *compare(table, rows, options)] for name, table in tables.items()]
        lines.append(["**Geometric mean**", "", "", *geometric_mean([line[3:] for line in lines])])
        print_table(f"Up to {rows} training rows, {options.splits} splits", header, lines)


if __name__ == "__main__":
    main()
