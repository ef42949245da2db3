import json

import numpy as np
import polars as pl
import pytest

import outburst
from outburst.cli.output import Output
from outburst.report.document import Paragraph
from outburst.simulation import simulate_faces

FACES = pl.DataFrame(simulate_faces(120, seed=3)).select("gas_pressure", "firmness", "depth", "intensity")
QUIET = int((FACES["intensity"] == 0).sum())
OWN_WORDS = ["正常", "关注", "警戒"]
QUICK = {"method": "bpnn"}


def graded(words=OWN_WORDS):
    ranks = np.digitize(
        FACES["intensity"], [1e-9, FACES.filter(pl.col("intensity") > 0)["intensity"].median()]
    )
    return FACES.drop("intensity").with_columns(level=pl.Series(words).gather(ranks))


def blanked(blank):
    return FACES.with_columns(
        intensity=pl.when(pl.col("intensity") > 0)
        .then(pl.col("intensity").cast(pl.String))
        .otherwise(pl.lit(blank))
    )


def headlines(result):
    return " ".join(str(each.text) for each in result.document().conclusion if isinstance(each, Paragraph))


def kinds(result):
    return [question["kind"] for question in result.questions]


def test_an_unanswered_quiet_level_heads_the_report_gives_no_green_and_still_raises_the_alarm():
    trained = outburst.train(graded(), order=OWN_WORDS, **QUICK)
    assert trained.questions[0]["answers"].keys() == {"正常", "none"}
    assert 'Does the lowest level, "正常"' in headlines(trained) and "outbursts only" not in headlines(
        trained
    )
    # Deep and soft, but under the statutory limits, so that only the model can raise the alarm.
    faces = FACES.drop("intensity").with_columns(gas_pressure=0.7, firmness=pl.col("firmness").clip(0.51))
    rows = outburst.predict(trained.model, faces).to_json()["rows"]
    likely = [row for row in rows if row["probabilities"]["正常"] < 0.5 and row["verdict"] != "danger"]
    assert all("quiet_unknown" in row["reason_codes"] and row["warning"] != "green" for row in rows)
    assert {row["warning"] for row in likely} == {"red"}


@pytest.mark.parametrize(("answer", "quiet"), [("正常", True), ("none", False)])
def test_either_answer_closes_the_question(answer, quiet):
    trained = outburst.train(graded(), order=OWN_WORDS, no_outburst=answer, **QUICK)
    assert (trained.questions, trained.model.card.target.quiet) == ([], quiet)
    assert ("outbursts only" in headlines(trained)) != quiet


@pytest.mark.parametrize(
    ("words", "asked"),
    [
        (["无", "小", "大"], False),
        (["小", "中", "大"], False),
        (["低", "中", "高"], True),
        (["1", "2", "3"], True),
    ],
)
def test_only_a_level_that_could_mean_either_is_asked_about(words, asked):
    assert bool(outburst.train(graded(words), **QUICK).questions) == asked


@pytest.mark.parametrize("blank", [None, "-", "—", "/"])
def test_blank_outcomes_are_asked_about_and_then_count_as_the_zeros_would(blank):
    unanswered = outburst.train(blanked(blank), **QUICK)
    assert f"{QUIET} of 120 rows have a blank" in headlines(unanswered)
    assert "outbursts only" not in headlines(unanswered)
    answered = outburst.train(blanked(blank), blank_outcome="quiet", **QUICK)
    assert answered.questions == []
    assert answered.details.records.y.tolist() == FACES["intensity"].to_list()


def test_an_outcome_that_is_said_to_be_unknown_is_never_taken_as_quiet():
    records = outburst.train(blanked("未测"), blank_outcome="quiet", **QUICK).details.records
    assert len(records.y) == 120 - QUIET and not records.target.quiet


def test_a_few_gaps_beside_written_zeros_are_no_question():
    gappy = FACES.with_columns(intensity=pl.when(pl.int_range(120) >= 3).then("intensity"))
    assert outburst.train(gappy, **QUICK).questions == []


def test_blanks_beside_one_word_are_asked_about_and_become_a_level_that_score_remembers():
    marked = graded([None, "突出", "突出"])
    with pytest.raises(outburst.InputError, match="--blank-outcome quiet"):
        outburst.train(marked, **QUICK)
    model = outburst.train(marked[:80], blank_outcome="quiet", **QUICK).model
    assert model.card.target.labels == ("无", "突出") and model.card.target.quiet
    assert len(outburst.score(model, marked[80:]).details.y) == 40


def test_a_person_at_the_terminal_is_asked(tmp_path, monkeypatch, request):
    blanked(None).write_csv(past := tmp_path / "past.csv")
    monkeypatch.setattr(Output, "can_ask", True)
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda *_: "1")
    request.getfixturevalue("outburst")("train", past, "--method", "bpnn", "--out", tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_bytes())["card"]["provenance"]["rows"] == 120
