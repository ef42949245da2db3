import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from openpyxl import load_workbook
from PIL import Image
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from outburst import InputError, PINNRegressor, compare, reproduce, save_model, train
from outburst.learning.methods import make_estimator
from outburst.learning.registry import METHODS
from outburst.learning.settings import PARAMETERS, read_settings
from outburst.report.document import Grid
from outburst.simulation import simulate_faces

INPUTS = ["gas_pressure", "firmness", "depth"]
FACES = pl.DataFrame(simulate_faces(40, events_only=True)).select(*INPUTS, "intensity")
FOUR_MINES = Path(__file__).with_name("four_mines.csv")
LINE = {"methods": {"line": LinearRegression()}, "jobs": 1}


@pytest.fixture(scope="module")
def compared():
    return compare(
        FACES, methods={"line": LinearRegression(), "bpnn": "bpnn"}, repeats=2, jobs=1, by_fold=True
    )


def test_each_folds_forecasts_and_scores_are_those_of_a_fit_without_its_rows(compared):
    for scores in compared.folds.filter(method="line").iter_rows(named=True):
        own = compared.predictions.filter(method="line", repeat=scores["repeat"], fold=scores["fold"])
        held = np.isin(np.arange(1, 41), own["row"])
        X, y = FACES.select(INPUTS).to_numpy(), FACES["intensity"].to_numpy()
        expected = LinearRegression().fit(X[~held], y[~held]).predict(X[held]).clip(0)
        assert own["observed"].to_numpy() == pytest.approx(y[held])
        assert own["prediction"].to_numpy() == pytest.approx(expected)
        assert scores["rmse"] == pytest.approx(root_mean_squared_error(y[held], expected))
        assert scores["mae"] == pytest.approx(mean_absolute_error(y[held], expected))
    assert (compared.folds.height, compared.predictions.height) == (3 * 2 * 5, 3 * 2 * 40)


def test_the_tables_are_in_the_json_on_request_and_are_sheets_of_the_workbook(compared, tmp_path):
    assert compared.to_json()["fold_scores"] == compared.folds.to_dicts()
    assert compared.to_json()["predictions"] == compared.predictions.to_dicts()
    assert "predictions" not in compare(FACES, **LINE).to_json()
    compared.save(tmp_path / "scores.xlsx")
    heights = {sheet.title: sheet.max_row - 1 for sheet in load_workbook(tmp_path / "scores.xlsx")}
    assert heights == {"methods": len(compared.to_frame()), "folds": 30, "predictions": 240}


def test_held_out_levels_come_in_the_users_words_with_their_probabilities():
    levels = pl.Series(["小", "大"]).gather((FACES["intensity"] > FACES["intensity"].median()).cast(pl.Int8))
    result = compare(FACES.drop("intensity").with_columns(level=levels), methods="bpnn", repeats=1, jobs=1)
    own = result.predictions.filter(method="bpnn")
    assert own["observed"].to_list() == levels.to_list()
    assert ((own["probability.大"] > 0.5) == (own["prediction"] == "大")).all()
    assert (own["observed"] == own["prediction"]).mean() == result.to_json()["methods"]["bpnn"]["accuracy"]


@pytest.mark.parametrize("header", ["mine", "company"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_each_mine_is_one_fold_though_two_share_a_depth(header, shuffled):
    mines = pl.read_csv(FOUR_MINES).rename({"mine": header})
    mines[-1, "depth (m)"] = mines[0, "depth (m)"]
    mines = mines.sample(fraction=1, shuffle=shuffled, seed=0)
    forecasts = compare(mines, target="gas_content", group=header, **LINE).predictions.filter(method="line")
    pairs = set(zip(forecasts["fold"], mines[header], strict=True))
    assert len(pairs) == forecasts["fold"].n_unique() == 4


@pytest.mark.parametrize("columns", [None, INPUTS])
def test_a_measurement_that_is_no_input_is_named_as_unused(columns):
    records = FACES.with_columns(软分层厚度=pl.col("firmness") / 2, 序号=pl.int_range(40))
    findings = compare(records, columns=columns, **LINE).to_json()["findings"]
    assert [each["message"].partition(".")[0] for each in findings if each["kind"] == "unused"] == [
        "Not used: 软分层厚度"
    ]


def test_a_figure_has_the_columns_width_and_legible_text_in_every_format(compared, tmp_path):
    figure = compared.figures["observed-predicted-bpnn"]
    for ending in ("tiff", "svg", "pdf"):
        figure.save(tmp_path / f"figure.{ending}", width_mm=85, dpi=254)
    with Image.open(tmp_path / "figure.tiff") as picture:
        assert (picture.format, picture.mode, picture.width) == ("TIFF", "RGB", 850)
        assert picture.info["dpi"] == (254, 254)
    page = re.search(rb"/MediaBox \[0 0 ([\d.]+)", (tmp_path / "figure.pdf").read_bytes())
    assert float(page[1]) / 72 * 25.4 == pytest.approx(85, abs=0.1)
    svg = (tmp_path / "figure.svg").read_text(encoding="utf-8")
    points_a_unit = 85 / 25.4 * 72 / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
    assert 'width="85mm"' in svg
    assert min(map(float, re.findall(r'font-size="([\d.]+)px"', svg))) * points_a_unit > 7.5
    for words in ("Observed: outburst intensity (t)", "Back-propagation network (BPNN)", "Within ±15%"):
        assert f">{words}</text>" in svg


@pytest.mark.parametrize(
    "size", [{"width_mm": 30}, {"width_mm": "wide"}, {"dpi": 0}, {"width_mm": 500, "dpi": 2400}]
)
def test_a_size_that_cannot_be_read_or_drawn_is_refused(compared, tmp_path, size):
    with pytest.raises(InputError):
        compared.figures["errors"].save(tmp_path / "figure.tiff", **size)
    assert not list(tmp_path.iterdir())


def test_reproduce_takes_a_frame_and_gives_the_usual_result(tmp_path):
    result = reproduce("pinn", FACES, param={"pinn.generations": 3, "particles": 2})
    scores = dict(result.to_frame().select("method", "rmse").iter_rows())
    assert {name: each["rmse"] for name, each in result.to_json()["methods"].items()}.items() < scores.items()
    assert len(result.to_json()["loss_history"]) < 30 and "predicted-pinn" in result.figures
    with pytest.raises(InputError, match="Name the paper first"):
        reproduce(FACES)
    with pytest.raises(InputError, match="fixed settings"):
        reproduce("stacking", FACES, param={"cv": 3})


def test_every_plain_parameter_can_be_set_and_one_for_a_method_overrules_one_for_all():
    directions = np.zeros(1, dtype=int)
    offered = {
        name for method in METHODS for name in make_estimator(method, False, directions, 0).get_params()
    }
    assert offered - {"monotonic_cst", "random_state", "penalties"} == set(PARAMETERS)
    settings = read_settings({"xgboost.max_depth": "6", "max_depth": "2"})
    depths = [
        make_estimator(method, False, directions, 0, settings).max_depth for method in ("xgboost", "gbdt")
    ]
    assert depths == [6, 2]


def test_the_command_sets_a_parameter_and_the_model_records_it(outburst, tmp_path):
    FACES.write_csv(past := tmp_path / "past.csv")
    outburst(
        "train", past, "--method", "bpnn", "--param", "hidden=4", "--out", path := tmp_path / "model.json"
    )
    assert "Parameters set: hidden=4." in path.read_text(encoding="utf-8")
    assert len(re.search(r'"biases":\[(.*?)\]', path.read_text(encoding="utf-8"))[1].split(",")) == 4


@pytest.mark.parametrize(
    ("param", "message"),
    [
        ({"hiden": 3}, "no parameter"),
        ({"hidden": 2.5}, "whole number from 1 to 50"),
        ({"lambda_s": "nan"}, "auto"),
        ({"max_depth": 3}, "xgboost, gbdt"),
        ({"pinn.hidden": 3}, "does not apply to: bpnn"),
    ],
)
def test_a_parameter_that_would_not_be_used_is_refused(param, message):
    with pytest.raises(InputError, match=message):
        train(FACES, method="bpnn", param=param)


def test_a_pipeline_is_refused_with_what_to_do(tmp_path):
    with pytest.raises(InputError, match="fit the last step alone"):
        save_model(make_pipeline(StandardScaler(), PINNRegressor()), tmp_path / "model.json", FACES)


def test_a_stack_reports_and_draws_only_the_inputs_that_its_forecast_depends_on():
    records = FACES.with_columns(intensity=100 + pl.col("depth") / 3)
    records = records.with_columns(gas_pressure=pl.col("gas_pressure").shuffle(0))
    trained = train(
        records, method="stacking", param={"drawing": "none", "lower": "svm", "cv": 2, "cutoffs": 0.9}
    )
    moved = records.with_columns(gas_pressure=pl.col("gas_pressure").reverse())
    assert trained.model.predict(moved).tolist() == trained.model.predict(records).tolist()
    assert trained.to_json()["inputs_kept"] == ["depth"]
    inputs = next(
        block
        for section in trained.document().sections
        for block in section.blocks
        if isinstance(block, Grid)
    )
    assert {row[1]: str(row[2]) for row in inputs.rows}["gas_pressure"] == "dropped: no effect"
    assert not any("gas pressure" in str(figure.spec) for figure in trained.figures.values())
