"""One assessment over HTTP, beside a minimal FastAPI wrapper round a 100-tree forest.

    python benchmarks/http_speed.py

Both servers run on loopback with the same uvicorn, and both models learn from the same simulated records.
Requests alternate in blocks over kept-open connections, and no face is sent twice.
"""

import json
import multiprocessing
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import httpx
import polars as pl

from outburst.files import Upload
from outburst.simulation import simulate_faces

RECORDS, REQUESTS, BLOCK, CLIENTS = 400, 1000, 50, 20


def forest_server(records, listener):
    """The least that a user would write. ``async def`` spares it the hop to a thread."""
    import uvicorn
    from fastapi import FastAPI
    from sklearn.ensemble import RandomForestRegressor

    inputs = records.drop("intensity")
    forest = RandomForestRegressor(100, random_state=0).fit(inputs.to_numpy(), records["intensity"])
    app = FastAPI()

    @app.post("/predict")
    async def predict(face: dict[str, float]):
        return {"prediction": float(forest.predict([[face[name] for name in inputs.columns]])[0])}

    uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])


@contextmanager
def forest_port(records):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        process = multiprocessing.get_context("spawn").Process(target=forest_server, args=(records, listener))
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.kill()
            process.join()


@contextmanager
def outburst_port():
    with tempfile.TemporaryDirectory() as folder:
        options = ["--port", "0", "--no-browser", "--workspace", Path(folder)]
        command = [sys.executable, "-m", "outburst", "serve", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            try:
                yield int(re.search(rb":(\d+)/", process.stdout.readline())[1])
            finally:
                process.kill()


def timed(port, path, bodies):
    """Each request's status and milliseconds."""
    results = []
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.connect()
        for body in bodies:
            start = time.perf_counter()
            connection.request("POST", path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            response.read()
            results.append((response.status, 1000 * (time.perf_counter() - start)))
    return results


def line(name, results, against=None):
    times = [milliseconds for _, milliseconds in results]
    median, errors = statistics.median(times), sum(status != 200 for status, _ in results)
    ratio = f"{statistics.median(each for _, each in against) / median:.2f}×" if against else "–"
    slow = statistics.quantiles(times, n=20)[-1]
    return f"| {name} | {median:.2f} | {slow:.2f} | {errors} of {len(times)} | {ratio} |"


def main():
    from outburst.workflows.train import train

    records = pl.DataFrame(simulate_faces(RECORDS, seed=0))
    faces = pl.DataFrame(simulate_faces(BLOCK + 2 * REQUESTS, seed=1)).drop("intensity").to_dicts()
    model = train([Upload("past.csv", records.write_csv().encode())]).model
    plain = [json.dumps(face).encode() for face in faces]
    full = [json.dumps({"model": model.id, "rows": [face]}).encode() for face in faces]
    with outburst_port() as ours, forest_port(records) as theirs:
        address = f"http://127.0.0.1:{ours}/api/models"
        httpx.post(address, files={"file": model.content}, timeout=60, trust_env=False).raise_for_status()
        assessed, predicted = [], []
        for start in range(0, BLOCK + REQUESTS, BLOCK):
            predicted += timed(theirs, "/predict", plain[start : start + BLOCK])
            assessed += timed(ours, "/api/predict", full[start : start + BLOCK])
        shares = [full[BLOCK + REQUESTS + client :: CLIENTS] for client in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as pool:
            together = pool.map(lambda share: timed(ours, "/api/predict", share), shares)
            crowded = [result for results in together for result in results]
    print("| Server | Median (ms) | 95th percentile (ms) | Errors | Speed against the forest |")
    print("|---|---|---|---|---|")
    # The first block warms both up.
    print(line("FastAPI and a 100-tree forest: one number", predicted[BLOCK:]))
    print(line("outburst: forecast, range, verdict and reasons", assessed[BLOCK:], predicted[BLOCK:]))
    print(line(f"outburst, {CLIENTS} clients at once", crowded))


if __name__ == "__main__":
    main()
