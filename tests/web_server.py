"""A real `ladderdb serve` on a free port of 127.0.0.1, and dictionaries to ask it about."""

import asyncio
import importlib.util
import os
import re
import signal
import string
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import ladderdb

from support import LADDERDB, need

# Commonest first. Six shortest ladders join cold and warm, and nothing joins `quiz`.
WORDS = "cold warm word ward card cord worm corm wold bold cat cot cod dot dog act quiz"
# `maze` has no such ladder, but no machine is fast enough to find that out.
ENDLESS = "solve?start=ba&end=za&steps=30"


def diamonds(n):
    """Words with 2**n shortest ladders from the first to the last: two ways past each pair."""
    words = ["aa" * n]
    for at in range(n):
        words += ["bb" * at + pair + "aa" * (n - at - 1) for pair in ("ab", "ba", "bb")]
    return words


def load(location, name="default", words=WORDS, **options):
    with ladderdb.Database(location, create=True) as db:
        given = words.split() if isinstance(words, str) else words
        db.dictionary(name, create=True).load(given, **options)


def load_maze(location):
    """25 words that are all neighbours, each with a dead end that seems to allow more steps."""
    letters = string.ascii_lowercase[1:]
    load(location, "maze", [letter + second for letter in letters for second in ("a", letter)])


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def ranked(words):
    return {word: 1000 - at for at, word in enumerate(words.split())}


class Server:
    """`log` is all that it printed, once it has stopped."""

    def __init__(self, process, url, client):
        self.process, self.url, self.client = process, url, client

    @property
    def port(self):
        return int(self.url.rpartition(":")[-1])

    def get(self, path, **options):
        return self.client.get(self.url + path, **options)

    def ask(self, request, dictionary="default"):
        return self.get(f"/api/v1/dictionaries/{quote(dictionary, safe='')}/{request}")

    def samples(self, name):
        from prometheus_client.parser import text_string_to_metric_families

        families = text_string_to_metric_families(self.get("/metrics").text)
        return [sample for family in families for sample in family.samples if sample.name == name]

    def figure(self, name, **labels):
        """The sum of a metric's samples that have these labels."""
        return sum(it.value for it in self.samples(name) if labels.items() <= it.labels.items())


class InProcess(Server):
    """An application without a socket, which is quicker to start."""

    def __init__(self, app):
        self.app = app

    def request(self, method, path, **options):
        import httpx

        async def send():
            transport = httpx.ASGITransport(self.app, raise_app_exceptions=False)
            async with httpx.AsyncClient(transport=transport) as client:
                return await client.request(method, f"http://127.0.0.1{path}", **options)

        return asyncio.run(send())

    def get(self, path, **options):
        return self.request("GET", path, **options)


def in_process(db, **settings):
    for module in ("fastapi", "uvicorn", "httpx", "prometheus_client"):
        need(importlib.util.find_spec(module), f"{module} is not installed")
    from ladderdb.web import create_app

    return InProcess(create_app(db, **settings))


@contextmanager
def serving(*arguments, **environment):
    for module in ("fastapi", "uvicorn", "httpx"):
        need(importlib.util.find_spec(module), f"{module} is not installed")
    import httpx

    command = [*LADDERDB, "serve", "--port", "0", *map(str, arguments)]
    # Fixtures of a whole module start before the one that clears these. Numba is slow to load.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("LADDERDB_")}
    env = {**inherited, "LADDERDB_FAST": "0", **environment}
    with (
        tempfile.NamedTemporaryFile() as file,
        subprocess.Popen(command, stdout=file, stderr=file, env=env) as process,
        httpx.Client(timeout=60, trust_env=False) as client,
    ):
        log = Path(file.name)
        try:
            while not (found := re.search(r"(http://127\.0\.0\.1:\d+)/", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield (server := Server(process, found[1], client))
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(30)
            finally:
                process.kill()
        server.log = log.read_text()
        assert "Traceback" not in server.log, server.log
