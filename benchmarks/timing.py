"""Measuring, and the rows of the table."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass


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
    row(work, show(ours), f"{peer_name}: {show(peer)}", f"{ours / peer:.3g}×", target, met)
