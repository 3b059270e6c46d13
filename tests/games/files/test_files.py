"""The forms that a file of puzzles may have, and authored ladders."""

import datetime
import io
import json
import random
from pathlib import Path

import openpyxl
import pytest

import ladderdb
from ladderdb import Rules

import oracle
from compatibility.client import RELEASED

TWO_DAYS = [("2027-04-03", "lead", "gold", 3), ("2027-04-13", "load", "gold", 2)]


@pytest.fixture
def words(load):
    return load("lead load goad gold rain pain main mail sail tail rail rains true")


def exported(words, source):
    words.export_puzzles(source, file := io.StringIO())
    return json.loads(file.getvalue())["puzzles"]


def days(words, source):
    return [(it["date"], it["start"], it["end"], it["steps"]) for it in exported(words, source)]


@pytest.mark.parametrize(
    "text",
    [
        '{"puzzles": [{"start": "lead", "end": "gold"}]}',
        '\ufeff[{"start": "LEAD", "end": "gold", "steps": null}]',
        '{"start": "lead", "end": "gold", "steps": 3.0}',
        '{"from": "lead", "to": "gold"}\n',
        "start,end\nlead,gold\n",
        "Our puzzles\n\nStart word;Goal word;Start;Goal;Par\r\n;;Lead;Gold;3,0\r\n;;;;\r\n",
        "source\ttarget\tsolution\nlead\tgold\tlead → load → goad → gold\n",
        "start,end,solution,,,\nlead,gold,lead,load,goad,gold\n",
    ],
)
def test_a_puzzle_needs_only_its_ends(words, text):
    [entry] = exported(words, io.BytesIO(text.encode()))
    assert (entry["steps"], entry["solution"]) == (3, ["lead", "load", "goad", "gold"])


def test_an_editors_own_difficulty_and_columns_are_kept(words):
    [entry] = exported(words, io.StringIO("start,end,Difficulty,Set by\nlead,gold,Medium,Ann\n"))
    assert (entry["difficulty"], entry["Set by"], entry["count"]) == ("Medium", "Ann", 1)


@pytest.mark.parametrize(
    "dates",
    [
        "2027-04-03|2027-04-13 00:00:00",
        "03/04/2027|13/04/2027",
        "4/3/2027|4/13/2027",
        "3.4.2027|13.4.2027",
        "3-Apr-2027|2027/04/13",
        '"Saturday, April 3, 2027"|13 April 2027',
    ],
)
def test_dates_are_read_as_spreadsheets_write_them(words, dates):
    text = "date,start,end\n{},lead,gold\n{},load,gold\n2027-04-14,,\n".format(*dates.split("|"))
    assert days(words, io.StringIO(text)) == TWO_DAYS


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("date,start,end\n03/04/2027,lead,gold\n", "could be 2027-03-04 or 2027-04-03"),
        ("date,start,end\n13/04/2027,lead,gold\n04/14/2027,load,gold\n5/4/2027,a,b", "ambiguous"),
        ("date,start,end\n46480,lead,gold\n", "'46480' is not a date"),
        ("start,end\nlead,gold\nload,\n", "line 3: the puzzle has no end"),
        ("start,end,steps\nlead,gold,three\n", "line 2: steps must be a whole number"),
        ("start,end,steps,par\nlead,gold,3,3\n", "two columns for steps"),
        ("start,end,pinned\nlead,gold,perhaps\n", "true or false"),
        ("lead,gold\n", "names its columns"),
        ("start,end\n", "holds none"),
        ("ladder\nrain\n", "has one word"),
        ('{"puzzles": []}\n{"puzzles": []}', "two files had been joined"),
        ('{"puzzles": [{"start": "lead", "end": "gold"},]}', "not valid JSON on line 1"),
        ('{"puzzles": [{"start": "lead"}]}', "the key 'end' is missing"),
        (
            '{"published_before": 6, "puzzles": [{"from": "a", "to": "b", "date": "2027-01-01"}]}',
            "'published_before' must be a real day",
        ),
    ],
)
def test_a_file_that_cannot_be_read_for_certain_is_refused(words, text, said):
    with pytest.raises(ladderdb.InvalidInputError, match=said):
        exported(words, io.StringIO(text))


def test_the_saved_error_of_a_failed_command_is_passed_on(words, run):
    failed = run("puzzle new --steps 3 --within clued --json")
    Path("week.json").write_text(failed.out)
    done = run("puzzle export week.json -o week.html")
    assert done.code == 2
    assert failed.json["error"]["message"] in done.err


def test_a_workbook_is_read_with_its_own_dates(words, run):
    book = openpyxl.Workbook()
    book.active.append(["Date", "Start", "End", "Steps"])
    for date, *cells in TWO_DAYS:
        book.active.append([datetime.date.fromisoformat(date), *cells])
    book.create_sheet("Ideas").append(["rain", "tail"])
    book.save("year.xlsx")
    assert days(words, "year.xlsx") == TWO_DAYS
    assert run("puzzle audit year.xlsx").err.count("Ideas") == 1
    book.move_sheet("Ideas", -1)
    book.save("year.xlsx")
    assert "Ideas" in run("puzzle audit year.xlsx").err


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json"])
def test_our_own_exports_are_read_back_whole(load, name):
    words = load(["-ed", "-er", "-or", "-ors", "a b", "a c", "-id"], allow="- ")
    rules = Rules(moves=["change", "resize"], avoid=["-id"])
    file = {
        "rules": vars(rules),
        "puzzles": [
            {"start": "-ed", "end": "-ors", "date": "2027-01-01"},
            {"start": "a b", "end": "a c", "pinned": True},
            {"solution": ["-ed", "-er", "-or"], "authored": True},
        ],
    }
    words.export_puzzles(file, name)
    kept = ("start", "end", "steps", "solution", "count", "difficulty", "date")
    for old, new in zip(exported(words, file), exported(words, name), strict=True):
        assert [old[key] for key in kept] == [new[key] for key in kept]
        assert [
            mark for mark in ("pinned", "authored") if old.get(mark) != (new.get(mark) or None)
        ] == []
    with pytest.raises(ladderdb.NoLadderError):
        words.puzzles(steps=2, start="-ed", end="-or", exclude=name)


@pytest.mark.parametrize(
    "text",
    [
        "ladder\nrain pain main mail sail tail\n",
        'Week,Ladder\n1,"RAIN, PAIN, MAIN, MAIL, SAIL, TAIL"\n',
        "ladder\nrain,pain,main,mail,sail,tail\n",
        '[{"solution": ["rain", "pain", "main", "mail", "sail", "tail"], "authored": true}]',
    ],
)
def test_an_authored_ladder_need_not_be_shortest(words, text):
    Path("a.txt").write_text(text)
    [entry] = exported(words, "a.txt")
    assert (entry["steps"], entry["authored"]) == (5, True)
    assert entry["solution"] == ["rain", "pain", "main", "mail", "sail", "tail"]
    assert (words.audit("a.txt"), words.repair("a.txt").changed) == ([], ())


@pytest.mark.parametrize(
    ("ladder", "said"),
    [
        ("rain pain rain main", "'rain' comes twice"),
        ("rain mail", "'mail' is not one change from 'rain'"),
        ("rain rein main", "'rein' is not in the dictionary"),
        ("pain rain rains", "add resize to the file's moves"),
    ],
)
def test_an_authored_ladder_must_be_legal_and_is_never_replaced(words, run, ladder, said):
    Path("a.csv").write_text(f"ladder\n{ladder}\n")
    for command, code in [("export", 2), ("repair", 1)]:
        refused = run(f"puzzle {command} a.csv -o b.json")
        assert (refused.code, said in refused.err, Path("b.json").exists()) == (code, True, False)
    assert said in run("puzzle audit a.csv").out


def test_a_table_names_its_moves_in_a_column(words):
    [entry] = exported(words, io.StringIO("ladder,moves\npain rain rains,change resize\n"))
    assert entry["steps"] == 2


def test_what_release_1_1_wrote_can_be_edited(run):
    old = RELEASED / "1.1"
    Path("words.db").write_bytes((old / "words.db").read_bytes())
    before = json.loads((old / "schedule.json").read_text(encoding="utf-8"))
    where = f"--db words.db --dict {before['dictionary']}"
    for name in ("schedule.json", "schedule.jsonl", "schedule.csv"):
        after = run(f"puzzle schedule --days 1 --steps 2 {where} --extend", old / name).json
        assert len(after["puzzles"]) == len(before["puzzles"]) + 1
        for was, now in zip(before["puzzles"], after["puzzles"], strict=False):
            assert all(was[key] == now[key] for key in ("start", "end", "solution", "date"))


@pytest.mark.parametrize(
    "text",
    [
        '[["lead", "gold"], ["rain", "main"]]',
        '[["lead", "load", "goad", "gold"], {"solution": ["rain", "main"]}]',
        '{"title": "Ours", "hard": [["lead", "gold"]], "easy": [{"start": "rain", "end": "main"}]}',
        '{"puzzles": {"hard": [["lead", "gold"]], "easy": [["rain", "main"]]}}',
        '{"solution": ["lead", "load", "goad", "gold"]}\n{"solution": ["rain", "main"]}',
        "solution\nlead load goad gold\nrain main\n",
    ],
)
def test_puzzles_are_read_as_games_keep_them_and_in_order(words, text):
    assert days(words, io.StringIO(text)) == [(None, "lead", "gold", 3), (None, "rain", "main", 1)]


@pytest.mark.parametrize(
    ("heading", "cell", "date", "is_noted"),
    [
        ("Day", "13/04/2027", "2027-04-13", False),
        ("Day", "Monday", None, False),
        ("Jour", "2027-04-13", None, True),
    ],
)
def test_a_column_of_dates_is_used_or_mentioned(words, run, heading, cell, date, is_noted):
    done = run("puzzle export -", stdin=f"{heading},Start,End\n{cell},lead,gold\n".encode())
    assert (done.json["puzzles"][0]["date"], "head it date" in done.err) == (date, is_noted)


@pytest.mark.parametrize("seed", range(5))
def test_json_is_read_back_whole_and_rows_give_back_their_puzzles_and_clues(load, seed):
    chance = random.Random(seed)
    words = load(oracle.random_words(chance, 40, "-aéb'", (3,)), allow="-'")
    pieces = ["|", "\\|", "\\", "a|b", ",", ";", '"', "'", "=1", "-", "é", "猫", "x\ny", "->", "#"]

    def clue():
        return " ".join(chance.choices(pieces, k=chance.randint(0, 3))) or None

    entries = [
        {"solution": it.solution, "clues": [clue() for _ in it.solution], "own": [at, {"a": None}]}
        | chance.choice([{}, {"pinned": True}, {"authored": True}, {"difficulty": "Hard"}])
        | chance.choice([{}, {"date": f"2027-02-{at + 1:02}"}])
        for at, it in enumerate(words.puzzles(steps="1-3", count=12, uniform=True, seed=seed))
    ]
    words.export_puzzles({"team": {"name": clue()}, "puzzles": entries}, "a.json")
    words.export_puzzles("a.json", "b.json")
    assert Path("b.json").read_bytes() == Path("a.json").read_bytes()
    whole = exported(words, "a.json")
    for given, kept in zip(entries, whole, strict=True):
        assert {key: kept[key] for key in given} == json.loads(json.dumps(given))
    for name in ("a.csv", "a.jsonl"):
        words.export_puzzles("a.json", name)
        for kept, back in zip(whole, exported(words, name), strict=True):
            assert {key: it for key, it in back.items() if it is not False} | {
                "own": kept["own"]
            } == kept


def test_words_to_feature_are_read_from_a_list_as_by_load(words, run):
    Path("week.csv").write_bytes(b"\xef\xbb\xbfword,frequency\r\nLead,3\r\ngold,2\r\nyak,1\r\n")
    made = run("puzzle new --steps 3 --featuring emu --featuring-file week.csv --json").json
    assert (made["featuring"][0], sorted(made["unused"])) == ("emu", ["emu", "yak"])
    assert {made["puzzles"][0]["start"], made["puzzles"][0]["end"]} == {"lead", "gold"}
    assert words.puzzles(steps=3, featuring_file=Path("week.csv")).unused == ("yak",)
    Path("week.csv").write_text("fr,de\nplomb,blei\nor,gold\n")
    assert "just the words" in run("puzzle new --steps 3 --featuring-file week.csv").err


def test_new_puzzles_carry_their_dictionarys_fingerprint(words, run):
    before = run("puzzle new --steps 3 --json").json["fingerprint"]
    words.hide(["true"])
    assert run("puzzle new --steps 2 --json").json["fingerprint"] == before
    words.remove(["true"])
    assert run("puzzle new --steps 3 --json").json["fingerprint"] != before
