"""POST …/puzzle/worksheet: the sheet of `puzzle export`, within the server's limits."""

import asyncio
import gzip
import io
import json

import pytest

import ladderdb
from ladderdb._api.games import answers
from ladderdb._search.deadline import Deadline

from web_server import WORDS, in_process, load, ranked

ROUTE = "/api/v1/dictionaries/default/puzzle/worksheet"
CAT = {"start": "cat", "end": "dog", "steps": 3, "solution": ["cat", "cot", "dot", "dog"]}
CLUES = {"cot": "<script>", "dot": "{{ 7 * 7 }}", "dog": '" onclick="x'}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("worksheet") / "words.db"
    load(path, words=ranked(WORDS))
    return path


@pytest.fixture(scope="module")
def server(path):
    """It opens the database read-only."""
    return in_process(path)


def post(server, body):
    content = body if isinstance(body, bytes) else json.dumps({"puzzles": [CAT], **body})
    return server.request("POST", ROUTE, content=content)


@pytest.mark.parametrize("clued", [False, True])
def test_the_reply_is_the_exported_sheet_and_nothing_is_stored(server, path, clued):
    options, before = {"title": "</title><b>", "clued": clued, "clues": CLUES}, path.read_bytes()
    response = post(server, options)
    with ladderdb.Database(path) as db:
        sheet = io.StringIO()
        db.dictionary().export_puzzles({"puzzles": [CAT]}, sheet, format="worksheet", **options)
    assert (response.text, path.read_bytes()) == (sheet.getvalue(), before)
    assert response.headers["content-type"] == "text/html; charset=utf-8"
    assert response.headers["content-security-policy"].startswith("default-src 'none'; style-src")
    assert [it for it in ("<script", "<b>", '" onclick') if it in response.text] == []
    assert "{{ 7 * 7 }}" in response.text


def test_the_answer_of_puzzle_new_is_a_body_and_so_is_a_table(server):
    assert "cat\xa0› cot" in post(server, b"\xef\xbb\xbfladder\r\ncat cot\r\n").text
    assert post(server, server.ask("puzzle/new?steps=2&count=2&top=99").content).status_code == 200


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (b"", "not a file of puzzles"),
        (b"[" * 100_000, "file of puzzles"),
        (b'"words.db"', "not a file of puzzles"),
        (gzip.compress(json.dumps({"puzzles": [CAT]}).encode(), mtime=0), "not UTF-8 text"),
        (b" " * 250_001, "over 250,000 bytes"),
        ({"puzzles": []}, "no puzzles"),
        ({"puzzles": [CAT] * 101}, "at most 100 puzzles"),
        ({"puzzles": [CAT | {"solution": ["cat"] * 201}]}, "at most 200 words"),
        ({"puzzles": [CAT | {"date": "2020-01-01", "steps": 500}]}, "at most 200 words"),
        ({"puzzles": [CAT | {"date": "2020-01-01", "steps": 100_000}]}, "steps"),
        ({"puzzles": [CAT | {"end": "dgo"}]}, "Puzzle 1"),
        ({"puzzles": [CAT | {"clues": ["x" * 301] * 4}]}, "at most 300 characters in a clue"),
        ({"title": "x" * 201}, "at most 200 characters in a title"),
        ({"title": "\udcff"}, "title takes text"),
        ({"clued": "no"}, "true or false"),
        ({"clues": "words.db"}, "an object of word to clue"),
        ({"clues": {"cot": 7}}, "an object of word to clue"),
        ({"clued": True, "clues": {"cot": "Bed", "dot": " "}}, "2 words: dot, dog. Add them"),
    ],
    ids=lambda it: str(it)[:30],
)
def test_a_bad_body_is_400_and_says_what_is_wrong(server, body, said):
    response = post(server, body)
    assert (response.status_code, response.json()["error"]["code"]) == (400, "invalid_input")
    assert said in response.json()["error"]["message"]


def test_a_get_is_told_to_post(server):
    response = server.get(ROUTE)
    assert (response.status_code, response.headers["allow"]) == (405, "POST")
    assert "Use POST" in response.json()["error"]["message"]


def test_a_body_that_never_ends_is_given_up_at_the_time_limit(path):
    async def stalling():
        yield b"{"
        await asyncio.Event().wait()

    response = in_process(path, time_limit=0.05).request("POST", ROUTE, content=stalling())
    assert (response.status_code, response.json()["error"]["code"]) == (422, "timeout")


def test_the_work_stops_at_the_time_limit(path):
    body = json.dumps({"puzzles": [CAT]}).encode()
    limits = dict.fromkeys(["most_puzzles", "most_words", "most_title", "most_clue"], 10)
    with ladderdb.Database(path) as db:
        words = db.dictionary().snapshot()
    with Deadline(0).enclosing(), pytest.raises(ladderdb.GaveUpError):
        answers.requested_worksheet(words, body, **limits)


def test_a_teacher_is_offered_no_offensive_word_though_nobody_hid_it(tmp_path):
    load(tmp_path / "own.db", words="ship shim shit")
    server = in_process(tmp_path / "own.db")
    assert server.ask("neighbors?word=ship").json()["neighbors"] == ["shim", "shit"]
    assert server.ask("page/choices?word=ship&move=change").json()["words"] == ["shim"]
