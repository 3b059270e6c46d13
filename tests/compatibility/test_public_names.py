"""The names that look public, and the keys that each command's JSON has."""

from pathlib import Path

import pytest

import ladderdb


def test_nothing_else_looks_public():
    package = Path(ladderdb.__file__).parent
    assert {it.name for it in package.iterdir() if it.name[0] != "_"} == {"py.typed", "web"}
    assert {name for name in dir(ladderdb) if name[0] != "_"} - {"web"} == {*ladderdb.__all__}
    assert not hasattr(ladderdb, "Solver")


LADDER = "start end steps words moves cost unlisted"
EDIT = "words changed absent"


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        (
            "load -",
            "words added removed kept duplicates skipped capitalized with_frequency created "
            "dry_run sources skips notes",
        ),
        ("solve cat dog", LADDER),
        ("solve-all cat dog", "start end steps count truncated ladders"),
        ("solve-graph cat dog", "start end steps count levels edges"),
        ("count cat dog", "start end steps count"),
        ("neighbors cat", "word neighbors"),
        ("lookup cat", "word frequency hidden"),
        ("match c??", "pattern words truncated"),
        *((f"{edit} cat", EDIT) for edit in ("add", "remove", "hide", "unhide")),
        ("stats", "words edges components isolated largest_component by_length"),
        ("export -o out.txt", "words path"),
        ("rename default other", "was"),
        ("drop default --yes", "dropped"),
        ("puzzle new --steps 2", "seed rules puzzles"),
        ("puzzle hint cat dog", "next steps_left"),
        ("puzzle verify cat cot", "valid optimal steps shortest_steps position reason message"),
        ("graph longest", LADDER),
        ("graph components", "components truncated"),
        ("graph isolated", "words truncated"),
        ("graph hubs", "hubs truncated"),
        ("graph distances cat", "word distances"),
        ("graph bridges cat dog", "bridges joined"),
        ("graph export -o out.dot", "path"),
    ],
)
def test_keys_about_a_dictionary(run, monkeypatch, line, keys):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run("add cat cot cog dog")
    assert set(run(f"{line} --json", stdin=b"emu").json) >= {"dictionary", *keys.split()}


def test_other_keys(run, monkeypatch):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run("add cat cot cog dog")

    def answer(line):
        return run(f"{line} --json").json

    for found, keys in [
        (
            answer("list")["dictionaries"][0],
            "name words frequencies keep_case locale allow letters",
        ),
        (answer("stats")["by_length"]["3"], "words edges components isolated largest_component"),
        (answer("puzzle new --steps 2")["puzzles"][0], "start end steps solution count difficulty"),
        (answer("graph hubs")["hubs"][0], "word degree"),
        (answer("diff default default"), "added removed"),
        (answer("db info"), "location backend version schema size dictionaries words"),
        (answer("db check"), "ok problems"),
        (answer("db migrate"), "was now"),
        (answer("lookup cut")["error"], "code message word suggestions"),
        (answer("solve cats dog")["error"], "code message reason"),
    ]:
        assert set(found) >= set(keys.split())
