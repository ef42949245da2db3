"""Model files as each released format wrote them: every method, on simulated amounts and levels."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from outburst import load_model
from outburst.assessment.entries import row_entries
from outburst.files import Upload
from outburst.workflows.explain import explain
from outburst.workflows.predict import predict


def stored(name):
    with ZipFile(Path(__file__).with_name("format_1.zip")) as archive:
        return Upload(name, archive.read(name))


FORECASTS = json.loads(stored("forecasts.json").content)


@pytest.mark.parametrize("name", FORECASTS)
def test_a_format_1_model_forecasts_what_it_did(name):
    assessment = predict(load_model(stored(name)), stored("faces.csv"))
    for field, expected in FORECASTS[name].items():
        assert [entry[field] for entry in row_entries(assessment)] == pytest.approx(expected, abs=1e-9)
    assert explain(assessment).to_json()["similar"]
