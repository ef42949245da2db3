import os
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
