"""Measuring, and the rows of the table."""

import compileall
import os
import platform
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LADDERDB = Path(sys.executable).with_name("ladderdb")
LISTS = {
    "wamerican": "/usr/share/dict/american-english",
    "insane": "/usr/share/dict/american-english-insane",
    "wpolish": "/usr/share/dict/polish",
}


@dataclass
class Run:
    seconds: float
    peak_mb: float
    output: str


# A child's peak memory starts from its parent's, so a small process stands in between.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def process(*command):
    """Time a whole process."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, stdout=output, stderr=subprocess.PIPE, env=environment)
        if done.returncode:
            raise SystemExit(f"{command} failed: {done.stderr.decode()}")
        output.seek(0)
        return Run(*map(float, done.stderr.splitlines()[-1].split()), output.read())


def in_turns(rounds, *contenders):
    """Each contender's median run. Taking turns spreads a change in the machine's pace over all."""
    runs = zip(*([contender() for contender in contenders] for _ in range(rounds)), strict=True)
    return [sorted(each, key=lambda run: run.seconds)[rounds // 2] for each in runs]


def medians(pairs, *solvers):
    """Each solver's median seconds a pair. They must all give the same steps.

    They take turns by blocks of pairs: turns by single pairs would keep emptying the caches.
    """
    times, answers = [[] for _ in solvers], [[] for _ in solvers]
    for at in range(0, len(pairs), 50):
        for solver, its_times, its_answers in zip(solvers, times, answers, strict=True):
            for pair in pairs[at : at + 50]:
                began = time.perf_counter()
                ladder = solver(*pair)
                its_times.append(time.perf_counter() - began)
                its_answers.append(len(ladder))
    agree(*answers)
    return [statistics.median(each) for each in times]


def timed(work):
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def agree(first, *others):
    if any(other != first for other in others):
        raise SystemExit(f"The answers differ: {[first, *others]}"[:500])


def span(seconds):
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{seconds / size:.3g} {unit}"


def megabytes(size):
    return f"{size / 1e6:.0f} MB"


def row(work, ours, peer="", result="", target="", met=None):
    verdict = {None: "", True: ": met", False: ": **missed**"}[met]
    print(f"| {work} | {ours} | {peer} | {result} | {target}{verdict} |", flush=True)


def faster(work, ours, peer_name, peer, least):
    ratio = peer / ours
    shown = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.1f}"
    row(
        work,
        span(ours),
        f"{peer_name}: {span(peer)}",
        f"{shown}× as fast",
        f"{least}×",
        ratio >= least,
    )


def at_most(work, ours, peer_name, peer, most=None, show=span):
    target, met = ("", None) if most is None else (f"at most {most}×", ours / peer <= most)
    result = f"{ours / peer:.3g}× {'the time' if show is span else 'the size'}"
    row(work, show(ours), f"{peer_name}: {show(peer)}", result, target, met)


def run_parts(parts, prepare=Path):
    """Print a table of the parts named on the command line, or of all.

    Each is called with what `prepare` makes of a scratch folder.
    """
    names = sys.argv[1:]
    if unknown := set(names) - {part.__name__ for part in parts}:
        raise SystemExit(f"No part {unknown}. Choose from: {[part.__name__ for part in parts]}")
    # As an installed package would be. Without bytecode, start-up is far slower.
    for package in ("ladderdb", "migrations"):
        compileall.compile_dir(ROOT / package, quiet=1)
    versions = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    print(f"{os.cpu_count()} cores, {versions}\n")
    print("| Work | ladderdb | Beside | Result | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        prepared = prepare(folder)
        for part in parts:
            if part.__name__ in names or not names:
                part(prepared)
