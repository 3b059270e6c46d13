"""Work on the whole graph stops when its time is up, and is not done twice at once."""

import io
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import ladderdb
from ladderdb._memory import analysis
from ladderdb._search.deadline import Deadline


@pytest.fixture
def edited(make):
    """Its stored figures are outdated."""
    words = make(["".join(letters) for letters in itertools.product("abcd", repeat=4)])
    words.remove(["aaaa"])
    return words


def test_stats_keeps_to_the_time_limit_of_a_request(edited):
    with Deadline(0).enclosing(), pytest.raises(ladderdb.GaveUpError):
        edited.stats()
    assert edited.stats().words == 255


def test_an_export_gives_up_in_the_middle_of_a_length(make):
    words, request = make([chr(0x4E00 + n) for n in range(1000)]), Deadline(60)

    class ExpiringFile(io.StringIO):
        def write(self, text):
            if text:
                request.expire()
            return super().write(text)

    file = ExpiringFile()
    with request.enclosing(), pytest.raises(ladderdb.GaveUpError):
        words.export_graph(file)
    assert 0 < file.getvalue().count("\n") < 1000 * 999 // 2 // 2


def test_figures_are_counted_once_while_others_wait_as_long_as_they_may(edited, monkeypatch):
    graphs, counting, go_on = [], threading.Event(), threading.Event()
    build = analysis.PatternGraph

    def held_up(*arguments):
        graphs.append(build(*arguments))
        counting.set()
        assert go_on.wait(60)
        return graphs[-1]

    monkeypatch.setattr(analysis, "PatternGraph", held_up)
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(edited.stats)
        assert counting.wait(60)
        second = pool.submit(edited.stats)
        with Deadline(0.1).enclosing(), pytest.raises(ladderdb.GaveUpError):
            edited.stats()
        go_on.set()
        assert first.result() == second.result()
    assert len(graphs) == 1
