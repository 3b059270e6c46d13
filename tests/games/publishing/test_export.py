"""Exports of puzzles, and the check that comes first."""

import gzip
import io
import json
from pathlib import Path

import pandas
import pytest

import ladderdb

CAT = {"start": "cat", "end": "dog", "steps": 3, "solution": ["cat", "cot", "cog", "dog"]}


@pytest.fixture
def words(load):
    words = load("cat cot cog dot dog emu cut bat bot")
    words.hide(["dot", "cut"])
    return words


def exported(words, *entries, **options):
    words.export_puzzles({"puzzles": entries}, file := io.StringIO(), **options)
    return file.getvalue()


def test_pandas_reads_the_data_formats_as_they_are(words, run):
    run("puzzle schedule --first 2027-01-01 --days 2 --steps 2 -o a.json")
    entries = json.loads(Path("a.json").read_text())["puzzles"]
    assert run("puzzle export a.json -o a.csv --json").json["puzzles"] == 2
    assert run("puzzle export a.json -o a.jsonl").code == 0
    assert pandas.read_json("a.jsonl", lines=True, dtype=False).to_dict("records") == entries
    rows = pandas.read_csv("a.csv").to_dict("records")
    assert rows == [it | {"solution": " ".join(it["solution"])} for it in entries]
    assert all(
        words.verify(it["solution"], start=it["start"], end=it["end"]).optimal for it in rows
    )
    assert (
        run("puzzle export -", stdin=Path("a.json").read_bytes()).out == Path("a.json").read_text()
    )


def test_a_puzzle_written_by_hand_is_completed(words):
    [entry] = json.loads(exported(words, {"start": "CAT", "end": "dog", "steps": 3, "by": "me"}))[
        "puzzles"
    ]
    assert entry == CAT | {"by": "me", "count": 2, "difficulty": 4.4, "date": None}


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ({"start": "cta"}, "'cta' is not in the dictionary"),
        ({"start": ""}, "cannot be empty"),
        ({"start": 7}, "in quotes"),
        ({"start": "cut"}, "'cut' is hidden"),
        ({"end": "emu"}, "no ladder"),
        ({"end": "cat"}, "the same word"),
        ({"steps": 4}, "its par is 3, not 4"),
        ({"steps": "3"}, "without quotes"),
        ({"steps": 2.5}, ": steps must be a whole number"),
        ({"solution": ["dog", "cog", "cot", "cat"]}, "does not run from its start"),
        ({"solution": ["cat", "cog", "dog"]}, "'cog' is not one change from 'cat'"),
        ({"solution": ["cat", "cot", "cog", "cot", "cog", "dog"]}, "'cot' comes twice"),
        (
            {"end": "cog", "steps": 2, "solution": ["cat", "bat", "bot", "cot", "cog"]},
            "has 4 steps, not 2",
        ),
        ({"solution": ["cat", "cot", "dot", "dog"]}, "'dot' is hidden"),
        ({"solution": "cat cot cog dog"}, "such as a list"),
        ({"date": "2027-02-30"}, "its date must be a real day"),
        ({"date": "2027-01-01"}, "puzzle 1 has the same date"),
    ],
)
def test_a_fault_names_its_puzzle_and_nothing_is_written(words, run, edit, fault):
    document = {"puzzles": [CAT | {"date": "2027-01-01"}, CAT | edit]}
    refused = run("puzzle export - -o out.html", stdin=json.dumps(document).encode())
    assert (refused.code, refused.err[:17]) == (2, "Error: Puzzle 2 (")
    assert fault in refused.err
    assert not Path("out.html").exists()


def test_an_export_never_replaces_what_it_reads(words, run):
    Path("a.json").write_text(text := json.dumps({"puzzles": [CAT]}))
    Path("clues.csv").write_text("cat,Pet\n")
    assert run("puzzle export a.json --format csv -o a.json").code == 2
    assert run("puzzle export a.json --clues clues.csv -o clues.csv").code == 2
    assert run("puzzle export a.json -o puzzles.db").code == 2
    assert (Path("a.json").read_text(), Path("clues.csv").read_text()) == (text, "cat,Pet\n")


@pytest.mark.parametrize("wrong", [{"title": "\udcff"}, {"clues": {"cat": "\udcff"}}])
def test_text_that_no_file_can_hold_is_refused(words, wrong):
    with pytest.raises(ladderdb.InvalidInputError, match=next(iter(wrong))):
        exported(words, CAT, format="worksheet", **wrong)


def test_titles_and_clues_cannot_run_in_a_spreadsheet(words):
    text = exported(words, CAT, format="csv", title="=1+1", clues={"cat": "@SUM(A1)"})
    [row] = pandas.read_csv(io.StringIO(text)).to_dict("records")
    assert (row["title"], row["clues"][:9]) == ("'=1+1", "'@SUM(A1)")


def test_a_site_carries_the_notices_of_the_built_in_list(words, run):
    Path("a.json").write_text(json.dumps({"puzzles": [CAT]}))
    assert "-o" in run("puzzle export a.json --format site").err
    assert run("puzzle export a.json --format site -o public").code == 0
    assert "Kevin Atkinson" in Path("public/ladderdb/NOTICES.txt").read_text(encoding="utf-8")


def test_a_list_of_ones_own_is_asked_for_its_notice_whatever_its_name(words, run):
    run("rename default english")
    done = run("puzzle export - --format site -o public --dict english", stdin=b'[["cat", "cot"]]')
    assert (done.code, "--notice" in done.err) == (0, True)


def test_a_site_carries_the_notices_that_it_is_given(words, run):
    Path("a.json").write_text(json.dumps({"puzzles": [CAT]}))
    Path("one.txt").write_text("© Žofie\r\nAll yours.", encoding="utf-16", newline="")
    Path("two.txt").write_text("Thanks.")
    export = "puzzle export a.json --format site -o public --notice one.txt --notice"
    assert run(export, "two.txt").code == 0
    notices = Path("public/ladderdb/NOTICES.txt").read_text(encoding="utf-8")
    assert "© Žofie\nAll yours.\n\nThanks." in notices
    Path("two.txt").write_text("\n")
    assert "two.txt is empty" in run(export, "two.txt").err


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("-o class.pdf", "saves it as a PDF"),
        ("-o class.PDF --format worksheet", "saves it as a PDF"),
        ("-o class.docx", "prints an .html file"),
        ("-o class.xlsx", "opens a .csv file"),
        ("-o class.json --clued", "--clued does nothing in the format json. Give --format work"),
        ("-o class.csv --language fr", "--language does nothing"),
        ("-o class.html --notice a.json", "Give --format site"),
        ("-o class.html --language French", "not the code of a language"),
    ],
)
def test_an_export_that_would_not_be_what_was_asked_for_is_refused(words, run, options, said):
    Path("a.json").write_text(json.dumps({"puzzles": [CAT]}))
    refused = run(f"puzzle export a.json {options}")
    assert (refused.code, list(Path().glob("class.*"))) == (2, [])
    assert said in refused.err


@pytest.fixture
def rude(load):
    """`shit` is on our list of offensive words, and nobody has hidden it."""
    return load({"shot": 1, "shit": 9, "ship": 1, "shop": 2, "whit": 1})


def test_a_solution_may_show_an_offensive_word_only_if_someone_chose_it(rude):
    ladder = {"solution": ["shot", "shit", "ship"]}
    with pytest.raises(ladderdb.InvalidInputError, match="list of offensive words"):
        exported(rude, ladder)
    assert "shit" not in exported(rude, {"start": "shot", "end": "ship"})
    assert rude.repair([ladder | {"pinned": True}])[0].solution == ("shot", "shop", "ship")
    assert rude.audit([ladder | {"authored": True}, {"start": "shop", "end": "shit"}]) == []


def test_a_uniform_sample_is_exported_whatever_its_words(rude, run):
    made = run("puzzle new --steps 2 --count 4 --uniform --json")
    assert any("shit" in it["solution"][1:-1] for it in made.json["puzzles"])
    for format in ("csv", "jsonl"):
        rows = run(f"puzzle export - --format {format}", stdin=made.out.encode())
        assert run("puzzle audit -", stdin=rows.out.encode()).code == 0
    assert rude.audit(rude.puzzles(steps=2, count=4, uniform=True)) == []


def test_a_site_neither_hints_an_offensive_word_nor_shows_a_published_one(rude, set_clock):
    set_clock("2027-01-01")
    day = {"date": "2027-01-01", "steps": 2, "solution": ["shot", "shit", "ship"]}
    rude.export_puzzles([day], "public", format="site")
    contents = json.loads(gzip.decompress(Path("public/ladderdb/contents.bin").read_bytes()))
    assert contents["puzzles"][0]["solution"] == []
    ranks = dict(zip(sorted(rude.match("????")), contents["words"]["ranks"], strict=True))
    assert (ranks["shit"], ranks["shop"] > 0) == (0, True)


def test_a_language_without_a_list_of_offensive_words_gets_a_warning(load, run):
    load({"les": 2, "pes": 1}, language="cs")
    done = run("puzzle export - --format site -o public", stdin=b'[["les", "pes"]]')
    assert "Czech words to hide, so few are hidden" in done.err


@pytest.mark.parametrize("number", ["steps", "count", "difficulty"])
def test_a_huge_number_is_refused_even_on_a_published_day(words, number):
    day = CAT | {"date": "2020-01-01", number: 100_000 if number == "steps" else 10**100}
    with pytest.raises(ladderdb.InvalidInputError, match=f"{number} can be at most"):
        exported(words, day, format="worksheet")
