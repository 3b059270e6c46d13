"""Load a server on loopback while its dictionary is replaced, and check every answer.

    python benchmarks/serving.py [--seconds 30] [--clients 32] [--workers 1]

The built-in list and a thinned copy take turns in the database. Each pair has a different ladder
in the two, and each answer must be exactly one of them. The clients switch between `solve` and
`/healthz` twice a second, so that both meet the same replacements and the same noise. Exits 1 on
a failed or mixed answer, or if a version was never served.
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
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import ladderdb

LADDERDB = [sys.executable, "-m", "ladderdb"]
PAIRS = 500
PAUSE_BETWEEN_REPLACEMENTS = 3
WARM_UP = 3
TURN = 0.5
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


class Route:
    """Requests with their right answers, and what came of sending them."""

    def __init__(self, requests):
        self.requests = itertools.cycle(requests.items())
        self.seconds = 0.0
        self.latencies = []
        self.outcomes = Counter()

    async def take_turn(self, connections):
        began = time.perf_counter()
        clients = (self.client(*connection, began + TURN) for connection in connections)
        await asyncio.wait_for(asyncio.gather(*clients), PATIENCE)
        self.seconds += time.perf_counter() - began

    async def client(self, reader, writer, until):
        """Speaks HTTP by hand: a library would take more processor time than the server."""
        while (began := time.perf_counter()) < until:
            target, right = next(self.requests)
            writer.write(f"GET {target} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            self.latencies.append(time.perf_counter() - began)
            if not head.startswith(b"HTTP/1.1 200"):
                self.outcomes["failed"] += 1
            else:
                answer = json.loads(body)
                self.outcomes[right.index(answer) if answer in right else "mixed"] += 1

    @property
    def rate(self):
        return len(self.latencies) / self.seconds

    def __str__(self):
        ordered = sorted(self.latencies)
        median, tail = (1000 * ordered[int(len(ordered) * share)] for share in (0.5, 0.99))
        return (
            f"{self.rate:6,.0f} requests/s, median {median:.1f} ms, 99th percentile {tail:.1f} ms, "
            f"{self.outcomes['failed']} failed, {self.outcomes['mixed']} mixed"
        )


async def load(port, routes, clients, seconds):
    connections = [await asyncio.open_connection("127.0.0.1", port) for _ in range(clients)]
    while any(route.seconds < seconds for route in routes):
        for route in routes:
            await route.take_turn(connections)
    for _, writer in connections:
        writer.close()


def keep_replacing(path, files, stop):
    """Give the number of replacements."""
    done = 0
    while not stop.is_set():
        command = [*LADDERDB, "load", files[done % 2], "--replace", "--db", path]
        subprocess.run(command, check=True, capture_output=True)
        done += 1
        stop.wait(PAUSE_BETWEEN_REPLACEMENTS)
    return done


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=30, help="for each of the two routes")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path, files, requests = prepare(Path(folder))
        health, solve = Route({"/healthz": [{"ok": True}]}), Route(requests)
        with serving(path, options.workers) as port, ThreadPoolExecutor() as background:
            asyncio.run(load(port, [Route(requests)], options.clients, WARM_UP))
            stop = threading.Event()
            replacements = background.submit(keep_replacing, path, files, stop)
            try:
                asyncio.run(load(port, [health, solve], options.clients, options.seconds))
            finally:
                stop.set()
    print(f"/healthz {health}\nsolve    {solve}\n{replacements.result()} replacements")
    print(f"solve keeps {solve.rate / health.rate:.2f} of the rate of /healthz")
    if any(route.outcomes[fault] for route in (health, solve) for fault in ("failed", "mixed")):
        sys.exit("Some answers were wrong.")
    if not (solve.outcomes[0] and solve.outcomes[1]):
        sys.exit("Only one version of the dictionary was served.")


if __name__ == "__main__":
    main()
