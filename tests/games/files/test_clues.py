"""Clues: how they are read, and the clued ladders that need them."""

import csv
import io
import json
import re
from pathlib import Path

import pandas
import pytest

import ladderdb
from ladderdb._ingest.wordlists import builtin

CAT = {"start": "cat", "end": "dog", "steps": 3, "solution": ["cat", "cot", "cog", "dog"]}
CLUES = ["Pet, feline", "Bed", None, 'Says "woof"; loudly']


@pytest.fixture
def words(load):
    return load("cat cot cog dot dog emu cut")


def exported(words, *entries, keys=None, **options):
    words.export_puzzles({"puzzles": entries, **(keys or {})}, file := io.StringIO(), **options)
    return file.getvalue()


def clues_on(sheet):
    return re.findall('class="clue">(.*?)<', sheet)


@pytest.mark.parametrize(
    "content",
    [
        b'cat,"Pet, feline"\ncot,Bed\ndog,"Says ""woof""; loudly"\nzebra,Unused\ncat,Later\n',
        b"\xef\xbb\xbfWord;Clue\r\nCAT;Pet, feline\r\n;\r\ncot ; Bed\r\n"
        b'dog;"Says ""woof""; loudly"',
        b"Week 1\n\nNo.\tClue\tWord\n1\tPet, feline\tcat\n"
        b'2\tBed\tcot\n3\tSays "woof"; loudly\tdog\n',
        'sep=|\ncat|"Pet,\nfeline"\ncot|Bed\ncog|\ndog|Says "woof"; loudly\n'.encode("utf-16"),
        b'clue,word\n"Pet, feline",CAT\nBed,COT\n"Says ""woof""; loudly",DOG\n',
    ],
    ids=["plain", "excel", "titled", "utf-16", "clue-first"],
)
def test_clues_are_read_as_spreadsheets_save_them(words, content):
    Path("clues.csv").write_bytes(content)
    assert json.loads(exported(words, CAT, format="jsonl", clues="clues.csv"))["clues"] == CLUES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"cot,Bed\ncat,Pet, feline\n", "too many cells on line 2"),
        (b'cat,"Pet\ncot,Bed\n', "unclosed quote in the row on line 1"),
        (b"cat,Caf\xe9\n", "not UTF-8"),
        (b"cat\ncot\n", "has no clues"),
        (b"word,clue\n", "has no clues"),
        (b"Pet,cat\nBed,cot\n", "second column"),
        (b"Emu,CAT\nSmall bed,COT\n", "second column"),
        (b"Emu,CAT\nCut,COT\n", "second column"),
        (b"yak,Hairy ox\n", "No word of clues is in the dictionary"),
    ],
)
def test_clues_that_could_be_misread_are_refused(words, content, cause):
    Path("clues.csv").write_bytes(content)
    with pytest.raises(ladderdb.InvalidInputError, match=cause):
        exported(words, CAT, clues="clues.csv")


def test_the_clue_of_the_shown_spelling_wins(load):
    words = load({"cause": 9, "causé": 1, "pause": 5}, fold="accents")
    entry = {"start": "causé", "end": "pause", "steps": 1}
    text = exported(words, entry, format="jsonl", clues={"causé": "Parlé", "cause": "Raison"})
    assert json.loads(text)["clues"] == ["Raison", None]


def test_clues_are_read_from_a_workbook(words):
    table = pandas.DataFrame({"Clue": CLUES, "Word": CAT["solution"]})
    table.to_excel("clues.xlsx", index=False)
    assert json.loads(exported(words, CAT, format="jsonl", clues="clues.xlsx"))["clues"] == CLUES


def test_a_clue_that_is_a_word_is_no_sign_of_swapped_columns(words):
    Path("clues.csv").write_text("cat,Emu\ncot,Cut\n")
    row = json.loads(exported(words, CAT, format="jsonl", clues="clues.csv"))
    assert row["clues"] == ["Emu", "Cut", None, None]


def test_clues_for_other_words_get_a_note(words, run):
    Path("a.json").write_text(json.dumps({"puzzles": [CAT]}))
    Path("clues.csv").write_text("emu,A big bird\n")
    done = run("puzzle export a.json --clues clues.csv -o a.html")
    assert (done.code, done.err) == (0, "No word of --clues is in these puzzles.\n")


@pytest.mark.parametrize("output", ["-o out.html", "--format site -o out"])
def test_the_table_of_clues_is_filled_in_and_given_back(words, run, output):
    Path("a.json").write_text(json.dumps({"puzzles": [CAT, CAT], "clues": {"COG": "=A wheel"}}))
    refused = run(f"puzzle export a.json --clued {output}")
    assert (refused.code, list(Path().glob("out*"))) == (2, [])
    assert "no clue for 2 words: cot, dog. --format clues writes" in refused.err
    table = run("puzzle export a.json --format clues").out
    assert table == "word,clue\ncot,\ncog,'=A wheel\ndog,\n"
    Path("clues.csv").write_text(table.replace("cot,", "cot,Bed").replace("dog,", "dog,Pet"))
    assert run(f"puzzle export a.json --clued --clues clues.csv {output}").code == 0
    assert clues_on(run("puzzle export a.json --clued --clues clues.csv --format worksheet").out)[
        :3
    ] == ["Bed", "=A wheel", "Pet"]


def test_given_clues_overrule_the_files_and_those_the_built_in_ones(words):
    entry = CAT | {"solution": ["cat", "cot", "dot", "dog"], "clues": [None, "Old", "Spot", ""]}
    table = exported(words, entry, format="clues", clues={"cot": "New"}, builtin_clues=True)
    assert dict(csv.reader(io.StringIO(table))) == {
        "word": "clue",
        "cot": "New",
        "dot": "Spot",
        "dog": builtin.clues()["dog"],
    }


def test_english_clues_are_not_put_on_the_words_of_another_language(load):
    words = load({"pain": 2, "main": 1}, language="fi")
    entry = {"start": "main", "end": "pain", "steps": 1}
    with pytest.raises(ladderdb.InvalidInputError, match="for English words"):
        exported(words, entry, format="worksheet", builtin_clues=True)


def test_each_rung_of_a_clued_sheet_says_which_move_makes_it(load):
    words = load("cat coat coal cola col")
    ends = [("cat", "coat"), ("coat", "coal"), ("coal", "cola"), ("cola", "col")]
    entries = [{"start": start, "end": end, "steps": 1} for start, end in ends]
    keys = {"rules": {"moves": ["change", "resize", "anagram"]}, "title": "Week 1"}
    clues = {end: end.upper()[::-1] for _, end in ends}
    sheet = exported(words, *entries, keys=keys, format="worksheet", clued=True, clues=clues)
    own = keys | {"clued": True, "clues": clues}
    assert exported(words, *entries, keys=own, format="worksheet") == sheet
    assert re.findall('class="instruction">(.*?)<', sheet)[1::2] == [
        "Add one letter.",
        "Change one letter.",
        "Rearrange the letters.",
        "Take away one letter.",
    ]
    given = "".join(re.findall('class="box">(.*?)<', sheet))
    assert (given, clues_on(sheet)) == ("catcoatcoalcola", list(clues.values()))
    assert "<title>Week 1</title>" in sheet


def test_given_clues_join_a_files_own_and_go_on_overruling_them(words, run):
    own = {"cat": "Pet", "cot": "Bed", "cog": "Tooth", "dog": "Hound"}
    words.export_puzzles({"puzzles": [CAT], "clues": own}, "a.json", clues={"cot": "Crib"})
    row = run("puzzle export a.json --format jsonl").json
    assert row["clues"] == ["Pet", "Crib", "Tooth", "Hound"]
    row = json.loads(exported(words, CAT | {"clues": CLUES}, format="jsonl", clues={"cog": "New"}))
    assert row["clues"] == [*CLUES[:2], "New", CLUES[3]]


def test_a_clue_outlasts_its_words_absence_from_the_puzzles(words):
    words.export_puzzles([CAT], "a.json", clues={"cog": "Tooth"})
    for hidden, shown in (("cog", "dot"), ("dot", "cog")):
        words.unhide([shown])
        words.hide([hidden])
        words.repair("a.json", output="a.json")
    [entry] = json.loads(Path("a.json").read_text())["puzzles"]
    assert entry["clues"] == [None, None, "Tooth", None]


def test_two_spellings_of_a_word_have_a_clue_each(load):
    words = load({"côte": 9, "côté": 5, "cube": 3, "cure": 1, "code": 2}, fold="accents")
    ladders = [{"solution": ["code", it], "authored": True} for it in ("côte", "côté")]
    clues = {"côté": "Flanc", "côte": "Rivage", "codé": "Chiffre"}
    rows = exported(words, *ladders, format="jsonl", clues=clues).splitlines()
    assert [json.loads(it)["clues"] for it in rows] == [["Chiffre", "Rivage"], ["Chiffre", "Flanc"]]
