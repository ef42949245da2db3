import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

# Workers share the cores, and the tables are too small for threads to help.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["LANGUAGE"] = "en"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The evaluation data, which has no licence to be copied and so lies outside the project."""
    folder = Path(os.environ.get("OUTBURST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the evaluation data is absent; set OUTBURST_DATA to its folder")
    return folder


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def outburst(capsys):
    """Runs a command in this process. Anything but a clean exit fails the test."""
    from outburst.cli import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return Run(exit.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def sheet(tmp_path):
    """Writes text, or a dictionary of columns, to a file."""
    import polars as pl

    def write(content, name="sheet.csv"):
        text = content if isinstance(content, str) else pl.DataFrame(content).write_csv()
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def past_records(tmp_path_factory):
    """A file of 400 simulated faces with their outcomes."""
    import polars as pl

    from outburst.simulation import simulate_faces

    path = tmp_path_factory.mktemp("records") / "past.csv"
    pl.DataFrame(simulate_faces(400, seed=11)).with_columns(source=pl.lit("simulated")).write_csv(path)
    return path


@pytest.fixture(scope="session")
def training(past_records):
    """The default method on ``past_records``."""
    from outburst.workflows.train import train

    return train([past_records])


@pytest.fixture(scope="session")
def model_file(training, past_records):
    path = past_records.with_name("model.json")
    training.model.save(path)
    return path
