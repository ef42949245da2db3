"""Every job through the library, the command line and HTTP, beside ``speed_plain.py``. Needs Linux.

    python benchmarks/speed.py [--jobs predict,check] [--interfaces command] [--most-size 5000]

The tables are simulated. A cell gives how many times faster outburst is than the script for the same job,
then outburst's seconds. The last column is the command's peak memory, without workers that it starts.
"""

import argparse
import compileall
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
from speed_library import COMPARED, LAYOUT, typical_seconds

from outburst.learning.registry import METHODS

HERE = Path(__file__).parent
TRAINED_ON, WARM_UP, MOST_BYTES = 400, 50, 10 * 2**20
# A job, the kind of its table in ``speed_tables.py``, and the table's sizes.
CASES = [
    ("check", "faces", (12, 50_000, 250_000, 1_000_000)),
    ("check", "notes", (10_000,)),
    ("predict", "faces", (12, 100_000, 1_000_000)),
    ("ledger", "tests", (50, 5_000, 50_000)),
    ("region", "points", (50, 10_000)),
    ("watch", "series", (50_000, 1_000_000)),
    ("train", "past", (30, 400, 5_000)),
    ("compare", "past", (400,)),
    ("explain", "faces", (12,)),
    ("score", "faces", (50_000,)),
    ("inspect", "faces", (400, 1_000_000)),
]
COUNTED = {"tests": "tests", "points": "points", "notes": "different notes"}
UNTICKED = [f"methods={method}" for method in METHODS if method not in COMPARED]
WITH_A_MODEL = ("predict", "explain", "score")


def python(*arguments):
    """The output and peak MB of a process. A child inherits its parent's peak, so this one stays small."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(max(output.tell() - 2000, 0))
        text = output.read().decode(errors="replace")
    if status:
        raise SystemExit(f"{arguments} failed:\n{text}")
    return text, usage.ru_maxrss / 1024


class Files:
    """The tables, the models and the two servers, each made on first use."""

    def __init__(self, folder, stack):
        self.folder, self._stack, self._clients = Path(folder), stack, {}

    def client(self, side):
        if side not in self._clients:
            self._clients[side] = self._stack.enter_context(server(side, self.model(side), self))
        return self._clients[side]

    def table(self, kind, size):
        path = self.folder / f"{kind}-{size}.csv"
        if not path.exists():
            python(HERE / "speed_tables.py", kind, size, path)
        return path

    def model(self, side):
        path = self.folder / f"{side}.json"
        if not path.exists():
            python(*command_of(side, "train", self.table("past", TRAINED_ON), None, path))
        return path

    def out(self, job):
        return self.folder / ("out.json" if job == "train" else "out.csv")


def command_of(side, job, table, model, out):
    if side == "plain":
        return [HERE / "speed_plain.py", job, table, model, out]
    options = {
        **dict.fromkeys(("check", "train", "predict"), ("--out", out)),
        "compare": ["--methods", ",".join(COMPARED), "--repeats", 1],
        "ledger": ["--json"],
        "region": ["--json", "--layout", LAYOUT],
    }
    return ["-m", "outburst", job, *[model] * (job in WITH_A_MODEL), table, *options.get(job, [])]


def by_library(side, job, table, warm_up, files):
    text, _ = python(HERE / "speed_library.py", side, job, warm_up, table, files.model(side), files.out(job))
    return float(text.split()[-1]), None


def by_command(side, job, table, warm_up, files):
    peaks, command = [], command_of(side, job, table, files.model(side), files.out(job))
    return typical_seconds(lambda: peaks.append(python(*command)[1])), max(peaks)


def by_http(side, job, table, warm_up, files):
    if job == "score" or table.stat().st_size > MOST_BYTES:
        return None, None
    client, fields = files.client(side), {"layout": LAYOUT} if job == "region" else {}
    if side == "outburst" and job in WITH_A_MODEL:
        kept = client.post("/api/models", files={"file": files.model(side).read_bytes()})
        fields["model"] = kept.json()["id"]
    request(client, side, job, warm_up.read_bytes(), fields)
    content = table.read_bytes()
    return typical_seconds(lambda: request(client, side, job, content, fields)), None


@contextmanager
def server(side, model, files):
    ours = [
        "-m",
        "outburst",
        "serve",
        "--port",
        "0",
        "--no-browser",
        "--workspace",
        files.folder / "workspace",
    ]
    plain = [HERE / "speed_plain.py", "serve", model, files.folder / "out.csv"]
    with subprocess.Popen(
        [sys.executable, *(plain if side == "plain" else ours)], stdout=subprocess.PIPE
    ) as process:
        try:
            address = re.search(r"http://\S+/", process.stdout.readline().decode())[0]
            with httpx.Client(base_url=address, timeout=900, trust_env=False) as client:
                yield client
        finally:
            process.terminate()


def request(client, side, job, content, fields):
    pages = {"inspect": "/train/columns"}
    path = f"/{job}" if side == "plain" else pages.get(job, f"/api/{job}")
    if is_job := side == "outburst" and job in ("train", "compare"):
        path, fields = f"/train/start/{job}", {"dropped": UNTICKED}
    with client.stream("POST", path, data=fields, files={"file": ("table.csv", content)}) as response:
        for _ in response.iter_raw():
            pass
    if response.is_error:
        response.raise_for_status()
    while is_job and 'data-status="done"' not in (
        page := client.get(response.headers["location"] + "/progress").text
    ):
        if 'data-status="failed"' in page:
            raise SystemExit(page)
        time.sleep(0.05)
    if is_job:
        # The report's text and tables. Its charts follow on request.
        client.get(response.headers["location"]).raise_for_status()


def row(job, kind, size, measures, files):
    table, warm_up = files.table(kind, size), files.table(kind, WARM_UP)
    cells, peak = [], ""
    for measure in measures:
        (ours, memory), (plain, _) = (
            measure(side, job, table, warm_up, files) for side in ("outburst", "plain")
        )
        cells.append(f"**{plain / ours:.2f}×** {ours:.2g}" if ours else "–")
        peak = f"{memory:.0f}" if memory else peak
    return f"| {job} | {size:,} {COUNTED.get(kind, 'rows')} | {' | '.join(cells)} | {peak} |"


def main():
    interfaces = {"library": by_library, "command": by_command, "http": by_http}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", default=",".join(job for job, _, _ in CASES))
    parser.add_argument("--interfaces", default=",".join(interfaces))
    parser.add_argument("--most-size", type=int, default=sys.maxsize)
    options = parser.parse_args()
    chosen = options.interfaces.split(",")
    # As pip does on installing; an editable install may have no bytecode.
    compileall.compile_dir(Path(importlib.util.find_spec("outburst").origin).parent, quiet=1)
    print("| Job | Size |", " | ".join(chosen), "| Peak MB |\n|" + "---|" * (3 + len(chosen)))
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        files = Files(folder, stack)
        for job, kind, sizes in CASES:
            for size in sizes:
                if job in options.jobs.split(",") and size <= options.most_size:
                    print(row(job, kind, size, [interfaces[name] for name in chosen], files), flush=True)


if __name__ == "__main__":
    main()
