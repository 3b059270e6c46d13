"""Load a server on loopback while its dictionary is replaced, and check every answer.

    python benchmarks/serving.py [--seconds 30] [--clients 32] [--workers 1]

The built-in list and a thinned copy take turns in the database. Each pair has a different ladder
in the two, and each answer must be exactly one of them. `/healthz` is measured under the same
replacements. Exits 1 on a failed or mixed answer, or if a version was never served.
"""

import argparse
import asyncio
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import ladderdb

LADDERDB = [sys.executable, "-m", "ladderdb"]
PAIRS = 500
PAUSE_BETWEEN_REPLACEMENTS = 3
WARM_UP = 5
PATIENCE = 60


def prepare(folder):
    """The database, a file of each version, and each request's right answers by version."""
    chance = random.Random(1)
    path, files = folder / "words.db", [folder / "thinned.json", folder / "whole.json"]
    with ladderdb.Database(folder / "versions.db", create=True) as db:
        thinned, whole = versions = [db.dictionary(file.stem, create=True) for file in files]
        for version in versions:
            version.load(builtin="english")
        groups = [whole.components(length=length, limit=1)[0] for length in (3, 4, 5)]
        thinned.remove([word for group in groups for word in chance.sample(group, len(group) // 5)])
        for version, file in zip(versions, files, strict=True):
            version.export(file)
        requests = {}
        while len(requests) < PAIRS:
            start, end = chance.sample(chance.choice(groups), 2)
            try:
                bodies = [solution(version, start, end) for version in versions]
            except (ladderdb.NoLadderError, ladderdb.UnknownWordError):
                continue
            if bodies[0] != bodies[1]:
                query = urlencode({"start": start, "end": end})
                requests[f"/api/v1/dictionaries/default/solve?{query}"] = bodies
    with ladderdb.Database(path, create=True) as db:
        db.dictionary("default", create=True).load(files[1])
    return path, files, requests


def solution(dictionary, start, end):
    ladder = dictionary.solve(start, end, rules=ladderdb.Rules(unlisted="none"))
    keys = ("start", "end", "steps", "words", "moves", "cost", "unlisted")
    body = {"dictionary": "default", **{key: getattr(ladder, key) for key in keys}}
    return json.loads(json.dumps(body))


@contextmanager
def serving(path, workers):
    """Start a server on a free port, and give the port."""
    command = [*LADDERDB, "serve", "--db", path, "--port", "0", "--workers", str(workers)]
    log = path.with_name("server.log")
    with log.open("w") as file, subprocess.Popen(command, stderr=file) as server:
        try:
            while not (found := re.search(r"127\.0\.0\.1:(\d+)/", log.read_text())):
                if server.poll() is not None:
                    sys.exit("The server did not start.")
                time.sleep(0.1)
            yield int(found[1])
        finally:
            server.terminate()
            print(log.read_text(), end="", file=sys.stderr)


async def client(port, requests, until, latencies, outcomes):
    """Speaks HTTP by hand: a client library would take more processor time than the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    while (began := time.perf_counter()) < until:
        target, right = next(requests)
        writer.write(f"GET {target} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        latencies.append(time.perf_counter() - began)
        if not head.startswith(b"HTTP/1.1 200"):
            outcomes["failed"] += 1
        else:
            answer = json.loads(body)
            outcomes[right.index(answer) if answer in right else "mixed"] += 1
    writer.close()


async def replace(path, files, until, outcomes):
    while time.perf_counter() + PAUSE_BETWEEN_REPLACEMENTS < until:
        arguments = ["load", next(files), "--replace", "--db", path]
        await asyncio.to_thread(
            subprocess.run, [*LADDERDB, *arguments], check=True, capture_output=True
        )
        outcomes["replacements"] += 1
        await asyncio.sleep(min(PAUSE_BETWEEN_REPLACEMENTS, until - time.perf_counter()))


async def measure(port, requests, clients, seconds, path=None, files=None):
    """Requests a second, their sorted latencies, and a count of each outcome."""
    latencies, outcomes = [], Counter()
    turns, until = itertools.cycle(requests.items()), time.perf_counter() + seconds
    jobs = [client(port, turns, until, latencies, outcomes) for _ in range(clients)]
    if files:
        jobs.append(replace(path, files, until, outcomes))
    await asyncio.wait_for(asyncio.gather(*jobs), seconds + PATIENCE)
    return len(latencies) / seconds, sorted(latencies), outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=30, help="for each of the two routes")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    rates, faults = {}, []
    with tempfile.TemporaryDirectory() as folder:
        path, files, solves = prepare(Path(folder))
        in_turn = itertools.cycle(files)
        with serving(path, options.workers) as port:
            asyncio.run(measure(port, solves, options.clients, WARM_UP))
            for route, requests in ("healthz", {"/healthz": [{"ok": True}]}), ("solve", solves):
                rates[route], latencies, outcomes = asyncio.run(
                    measure(port, requests, options.clients, options.seconds, path, in_turn)
                )
                median, tail = (1000 * latencies[int(len(latencies) * p)] for p in (0.5, 0.99))
                print(
                    f"{route:8}{rates[route]:7,.0f} requests/s, median {median:.1f} ms, "
                    f"99th percentile {tail:.1f} ms; {outcomes['replacements']} replacements, "
                    f"{outcomes['failed']} failed, {outcomes['mixed']} mixed"
                )
                if outcomes["failed"] or outcomes["mixed"]:
                    faults.append(f"Some answers of {route} were wrong.")
    if not (outcomes[0] and outcomes[1]):
        faults.append("Only one version of the dictionary was served.")
    print(f"solve keeps {rates['solve'] / rates['healthz']:.2f} of the rate of /healthz (goal 0.5)")
    sys.exit(" ".join(faults) or None)


if __name__ == "__main__":
    main()
