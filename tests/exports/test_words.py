"""Exports, and the handling of whole dictionaries."""

import csv
import io
import os
from pathlib import Path

import pytest

import ladderdb

ODD = {"=a+b": 3, "-dom": -2, "@home": 1e-7, "'tis": None, 'a,"b"': 2**50, "a;=b": 1, "Chat": 7}
ODD_SETTINGS = {"keep_case": True, "allow": "=+-@',\";", "letters": "ch"}


def exported(words, format):
    file = io.StringIO()
    words.export(file, format=format)
    return file.getvalue()


def test_text_is_a_word_a_line_in_code_point_order(make):
    words = make("zebra éa b Zoo ab", keep_case=True)
    words.hide(["b"])
    assert exported(words, "text") == "Zoo\nab\nb\nzebra\néa\n"


def test_json_loads_back_whole(make):
    words = make(ODD, locale="tr", **ODD_SETTINGS)
    words.hide(["Chat", "absent"])
    assert words.export("all.json") == len(ODD)
    copy = make(Path("all.json"))
    assert vars(copy.info()) == vars(words.info()) | {"name": copy.name}
    assert exported(copy, "json") == Path("all.json").read_text().replace("default", copy.name)
    assert '"hidden": ["Chat", "absent"]' in exported(copy, "json")


def test_csv_cells_never_run_as_formulas_and_still_load_back(make):
    words = make(ODD, **ODD_SETTINGS)
    words.hide(["-dom"])
    words.export("all.csv")
    rows = list(csv.reader(io.StringIO(Path("all.csv").read_text())))
    assert len(rows) == len(ODD) + 1
    assert not [row for row in rows if row[0].startswith(("=", "+", "-", "@"))]
    copy = make(Path("all.csv"), **ODD_SETTINGS)
    assert [copy.lookup(word) for word in ODD] == [words.lookup(word) for word in ODD]


def test_an_empty_dictionary_survives_the_round_trip(db):
    db.dictionary("none", create=True).export("none.json")
    assert db.dictionary("copy", create=True).load("none.json").words == 0


def test_a_failed_export_leaves_the_old_file(make, monkeypatch):
    def rows(self):
        yield "cat", None, None
        raise KeyboardInterrupt

    words = make("cat cot")
    Path("out").mkdir()
    Path("out/words.txt").write_text("old")
    monkeypatch.setattr("ladderdb._store.sql_index.SqlIndex.everything", rows)
    with pytest.raises(KeyboardInterrupt):
        words.export("out/words.txt")
    assert (os.listdir("out"), Path("out/words.txt").read_text()) == (["words.txt"], "old")


def test_export_from_the_command_line(cli, make):
    make({"cat": 2, "cot": None})
    assert cli("export").out == "cat\ncot\n"
    assert cli("export --format csv").lines == [
        "word,frequency,hidden",
        "cat,2,false",
        "cot,,false",
    ]
    assert cli("export --json").json["words"] == [{"word": "cat", "frequency": 2}, {"word": "cot"}]
    assert cli("export -o words.txt --json").json["words"] == 2
    bad = ("-o nowhere/words.txt", "-o .", "--format xml", "-o words.ods")
    assert [cli(f"export {flags}").code for flags in bad] == [3, 2, 2, 2]


def test_rename_diff_and_drop(cli, make, db):
    make("cat cot")
    make("cot dog emus")
    assert cli("rename words2 default").code == 2
    assert cli("rename words2 new").code == 0
    assert cli("diff default new --json").json == {"added": ["dog", "emus"], "removed": ["cat"]}
    assert cli("diff default new").lines == ["+dog", "+emus", "-cat"]
    assert cli("drop default --yes").code == 0
    assert [(it["name"], it["words"]) for it in cli("list --json").json["dictionaries"]] == [
        ("new", 3)
    ]
    for line in ("drop default --yes", "rename default x", "diff default new", "solve cot dog"):
        error = cli(f"{line} --json").json["error"]
        assert (error["code"], "'new'" in error["message"]) == ("unknown_dictionary", True)
    assert db.check().ok


@pytest.mark.parametrize("name", ["x'; DROP TABLE ladderdb_words; --", "<b>/%s ?", "słownik"])
def test_a_name_is_only_text(db, name):
    db.dictionary(name, create=True).add(["cat"])
    assert [(info.name, info.words) for info in db.dictionaries()] == [(name, 1)]


@pytest.mark.parametrize("name", ["", " ", "..", "a\nb", "a\0", "x" * 101, 3])
def test_a_bad_name_is_refused(db, name):
    with pytest.raises(ladderdb.InvalidInputError, match="cannot name a dictionary"):
        db.dictionary(name, create=True)


def test_a_file_that_cannot_take_text_is_refused(make):
    words, closed = make("cat"), io.StringIO()
    closed.close()
    for file in (io.BytesIO(), closed, None, "a\0b", "", "words.json.gz"):
        with pytest.raises(ladderdb.InvalidInputError):
            words.export(file)
