"""What releases stored still opens, and a program written against one gets the same answers."""

import io
import json
import shutil
import sys
from pathlib import Path

import pytest

import ladderdb

from compatibility import client, client_1_1, client_1_2
from compatibility.client import RELEASED
from support import ROOT, need

RELEASES = pytest.mark.parametrize(
    "program", [client, client_1_1, client_1_2], ids=["1.0", "1.1", "1.2"]
)
# The questions whose answer a later release changed on purpose, and the changelog's words for that.
BREAKS = {
    'words.verify(["cold"])': "one word is invalid",
    "export --format json": "always writes the newest version",
}


def cut_to(now, released):
    """`now` without the keys that have been added since, at any depth."""
    if isinstance(now, dict) and isinstance(released, dict):
        return {key: cut_to(now[key], was) for key, was in released.items() if key in now}
    if isinstance(now, list) and isinstance(released, list) and len(now) == len(released):
        return list(map(cut_to, now, released))
    return now


def test_only_added_keys_are_forgiven():
    released = {"a": [{"b": 1}]}
    assert cut_to({"a": [{"b": 1, "c": 2}], "d": 3}, released) == released
    for changed in ({}, {"a": []}, {"a": [{"b": 2}]}, {"a": [{"b": 1}, {"b": 1}]}):
        assert cut_to(changed, released) != released


@pytest.mark.parametrize("part", ["python_answers", "command_answers", "route_answers"])
@RELEASES
def test_the_client_gets_the_answers_that_it_got(program, part):
    if (program, part) == (client_1_2, "command_answers"):
        need(
            shutil.which("ladderdb", path=Path(sys.executable).parent), "ladderdb is not installed"
        )
    got = json.loads((program.RELEASED / "answers.json").read_text(encoding="utf-8"))[part]
    now = cut_to(dict(getattr(program, part)()), got)
    changed = [it for it in got if now.get(it) != got[it] and it not in BREAKS]
    assert {it: now.get(it) for it in changed} == {it: got[it] for it in changed}


def test_each_break_is_in_the_changelog():
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text(encoding="utf-8").split())
    assert [said for said in BREAKS.values() if said not in changelog] == []


def exported(words):
    words.export(text := io.StringIO(), format="json")
    return json.loads(text.getvalue())


def holds_all_of(export, released):
    was = json.loads(released.read_text(encoding="utf-8"))
    del was["ladderdb_export"], was["dictionary"]
    return cut_to(export, was) == was


@RELEASES
def test_the_backup_restores_whole(program):
    with ladderdb.Database("words.db", create=True) as db:
        db.restore(shutil.copy(program.RELEASED / "words.db", "backup.db"))
        assert db.check().ok
        assert holds_all_of(exported(db.dictionary()), program.RELEASED / "export.json")


@pytest.mark.parametrize(
    "name",
    ["export.json", "export-2.json", "1.1/export.json", "1.2/export.json", "1.2/french.json"],
)
def test_the_export_loads_whole(make, name):
    assert holds_all_of(exported(make(RELEASED / name)), RELEASED / name)


def test_the_puzzles_are_still_audited(make):
    words = make(RELEASED / "export.json")
    assert words.audit(RELEASED / "puzzles.json") == []
    first = json.loads((RELEASED / "puzzles.json").read_text())["puzzles"][0]
    words.remove([first["start"]])
    assert words.audit(RELEASED / "puzzles.json")[0].reason == "end_removed"


def test_the_schedule_is_still_repaired(make):
    words = make(RELEASED / "export-2.json")
    assert words.audit(RELEASED / "schedule.json") == []
    words.remove(["mari"])
    repaired = words.repair(RELEASED / "schedule.json", first="2027-01-01").puzzles
    assert [str(it.date) for it in repaired] == ["2027-01-01", "2027-01-02", "2027-01-03"]
    assert "mari" not in repaired[0].solution
    assert [it.solution for it in repaired[1:]] == [
        ("rire", "pire", "père"),
        ("mère", "père", "pire"),
    ]


@pytest.mark.parametrize("name", ["year.json", "past.json", "class.json"])
def test_a_file_of_puzzles_is_written_back_whole(make, name):
    words, released = make(RELEASED / "1.2/export.json"), RELEASED / "1.2" / name
    words.export_puzzles(released, "again.json")
    was, now = (json.loads(it.read_text(encoding="utf-8")) for it in (released, Path("again.json")))
    assert cut_to(now, was) == was


@pytest.mark.parametrize("name", ["year.csv", "year.jsonl", "class.csv"])
def test_a_table_of_puzzles_gives_back_its_puzzles_and_clues(make, name):
    released = RELEASED / "1.2" / name
    make(RELEASED / "1.2/export.json").export_puzzles(released, "again.json")
    was, now = (
        json.loads(it.read_text(encoding="utf-8"))["puzzles"]
        for it in (released.with_suffix(".json"), Path("again.json"))
    )
    assert cut_to(now, was) == was


def test_an_export_over_a_site_keeps_its_addresses(make):
    site = Path(shutil.copytree(RELEASED / "1.2/site", "public"))
    lasting = [it for it in site.rglob("*.*") if "scripts-" not in str(it)]
    words = make(RELEASED / "1.2/export.json")
    assert words.export_puzzles(RELEASED / "1.2/past.json", site, format="site") == 3
    assert len(lasting) > 5
    assert [it for it in lasting if not it.exists()] == []
