"""The manual's ``curl`` examples, run as written against a server on a free port."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from outburst.report.sheets import csv_bytes
from outburst.workflows.demo import example_sheets

MANUAL = (Path(__file__).parents[2] / "docs" / "web.md").read_text(encoding="utf-8").replace("\\\n", "")
# Each command, and the start of its answer where the manual shows one.
EXAMPLES = re.findall(r"^\$ curl (.*)\n(?:(\{.*) \.\.\.$)?", MANUAL, re.MULTILINE)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_examples_run(serving, model_file, tmp_path):
    shutil.copy(model_file, tmp_path / "model.json")
    (tmp_path / "new_faces.csv").write_bytes(csv_bytes(example_sheets().new))
    assert len(EXAMPLES) == MANUAL.count("$ curl") > 0
    with serving(tmp_path / "workspace", "--lang", "en") as server:
        for line, shown in EXAMPLES:
            words = shlex.split(line.replace("http://127.0.0.1:8642", server.address))
            assert words[-1].startswith(server.address)
            command = ["curl", "--silent", "--noproxy", "*", *words]
            answer = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.decode()
            assert "error" not in json.loads(answer) and answer.startswith(shown), line
