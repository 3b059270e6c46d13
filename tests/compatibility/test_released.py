"""What releases stored still opens, and a program written against one gets the same answers."""

import io
import json
import shutil

import pytest

import ladderdb

from compatibility import client, client_1_1
from compatibility.client import RELEASED

RELEASES = pytest.mark.parametrize("program", [client, client_1_1], ids=["1.0", "1.1"])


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
    got = json.loads((program.RELEASED / "answers.json").read_text(encoding="utf-8"))[part]
    # An export is now always written in the newest version. The tests below load each version.
    got.pop("export --format json", None)
    assert cut_to(dict(getattr(program, part)()), got) == got


def exported(words):
    words.export(text := io.StringIO(), format="json")
    return json.loads(text.getvalue())


def holds_all_of(export, released):
    was = json.loads(released.read_text(encoding="utf-8"))
    del was["ladderdb_export"]
    return cut_to(export, was) == was


@RELEASES
def test_the_backup_restores_whole(program):
    with ladderdb.Database("words.db", create=True) as db:
        db.restore(shutil.copy(program.RELEASED / "words.db", "backup.db"))
        assert db.check().ok
        assert holds_all_of(exported(db.dictionary()), program.RELEASED / "export.json")


@pytest.mark.parametrize("name", ["export.json", "export-2.json", "1.1/export.json"])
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
