"""Published days, and what an editor decided, outlast any command that is not forced."""

import gzip
import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ladderdb
from ladderdb._io import locking

from games.setting.test_schedule import LISTED, entries
from support import LADDERDB, maker

PLAN = "puzzle schedule --first 2027-01-01 --days 30 --steps 3 -o year.json --seed"
SITE = "--format site -o public"


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planned")
    with ladderdb.Database(folder / "puzzles.db", create=True) as db:
        words = maker(db)(LISTED)
        for seed, name in ((1, "year.json"), (3, "other.json")):
            words.schedule(first="2027-01-01", days=30, steps=3, seed=seed, output=folder / name)
    return folder


@pytest.fixture
def words(planned, tmp_path, monkeypatch):
    """A dictionary with two schedules for the same month: year.json and other.json."""
    shutil.copytree(planned, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("LADDERDB_DB", "puzzles.db")
    with ladderdb.Database() as db:
        yield db.dictionary()


@pytest.fixture
def gold(load, set_clock):
    """Lead to gold takes three steps by way of goad, and four without it. It is the 2nd."""
    set_clock("2027-01-02")
    Path("plan.csv").write_text("date,start,end\n2027-01-01,lead,gold\n2027-01-05,cat,cot\n")
    return load("lead load goad gold head held hold cat cot cog")


def site_days(folder="public"):
    contents = json.loads(gzip.decompress(Path(folder, "ladderdb/contents.bin").read_bytes()))
    return contents["puzzles"]


def stored():
    files = (it for it in Path().rglob("*") if it.is_file() and ".db" not in it.name)
    return {it: it.read_bytes() for it in files if it.name != ".stdin"}


def refused(run, line):
    """The message of a command that must exit with 2, and write nothing."""
    before, done = stored(), run(line)
    assert (done.code, stored() == before) == (2, True), done.err
    return done.err


@pytest.mark.parametrize(("time", "code"), [("09:59:59", 0), ("10:00:00", 2)])
def test_a_day_is_published_once_it_has_begun_anywhere(words, run, set_clock, time, code):
    set_clock(f"2027-01-07T{time}")
    assert run("puzzle reject year.json 2027-01-08").code == code
    assert run("puzzle reject year.json 2027-01-09").code == 0


@pytest.mark.parametrize(
    "line",
    [
        "puzzle reject year.json 2027-01-07 2027-01-20 -o year.json",
        "puzzle reject year.json 2027-01-07 -o new.json",
        "puzzle pin year.json 2027-01-07 {start} {end} -o year.json",
        f"{PLAN} 2",
        "puzzle export other.json -o year.json",
        "puzzle export other.json -o year.csv",
        "puzzle export other.json --format clues -o year.csv",
        "puzzle reject other.json 2027-01-20 -o year.json",
        f"puzzle export other.json {SITE}",
    ],
)
def test_only_force_changes_a_published_day(words, run, set_clock, line):
    words.export_puzzles("year.json", "year.csv")
    if SITE in line:
        run(f"puzzle export year.json {SITE}")
    line = line.format(**entries("other.json")[0])
    set_clock("2027-01-08")
    said = refused(run, line)
    assert ("published day" in said, "2027-01-0" in said, "--force" in said) == (True,) * 3
    assert run(line, "--force").code == 0


def test_a_plan_that_has_not_begun_may_be_made_again(words, run, set_clock):
    assert run(PLAN, 2).code == 0
    set_clock("2027-01-08")
    assert run(PLAN, 2).code == 0


def test_a_site_remembers_the_days_that_were_published_ahead_of_time(words, run):
    run("puzzle repair year.json --first 2027-01-03 -o year.json")
    run(f"puzzle export year.json {SITE}")
    assert "2 published days" in refused(run, f"puzzle export other.json {SITE}")


@pytest.mark.parametrize(
    ("decide", "lost"),
    [
        ("puzzle pin year.json 2027-01-20 {start} {end} -o year.json", "1 pin (2027-01-20: "),
        ("puzzle reject year.json 2027-01-20 -o year.json", "1 rejection ("),
        (f"{PLAN} 1 --exclude other.json", "30 excluded pairs ("),
        ("puzzle export year.json --clues clues.csv -o year.json", "1 clue (for "),
        ("puzzle export own.csv -o year.json", "1 authored ladder ("),
    ],
)
def test_what_an_editor_decided_is_not_written_over(words, run, decide, lost):
    Path("clues.csv").write_text(f"{entries('year.json')[0]['end']},A clue\n")
    Path("own.csv").write_text(f"ladder\n{' '.join(entries('other.json')[0]['solution'])}\n")
    assert run(decide.format(**entries("other.json")[0])).code == 0
    for line in (f"{PLAN} 2", "puzzle export other.json -o year.json"):
        assert lost in refused(run, line)
    assert run("puzzle export year.json -o year.json").code == 0
    assert run(PLAN, 2, "--force").code == 0


def test_an_edit_that_comes_through_a_pipe_may_undo_a_pin(words, run):
    day = entries("year.json")[3]
    run(f"puzzle pin year.json 2027-01-04 {day['start']} {day['end']} -o year.json")
    text = Path("year.json").read_bytes()
    assert run("puzzle reject - 2027-01-04 -o year.json", stdin=text).code == 0


def test_a_copy_with_clues_can_be_made_again_with_better_ones(load):
    words, file = load("cat cot cog"), [{"start": "cat", "end": "cog"}]
    for clue in ("Bed", "A small bed"):
        words.export_puzzles(file, "a.json", clues={"cot": clue}, builtin_clues=True)
    words.export_puzzles(file, "a.json", clues={"cot": "Crib"})
    assert entries("a.json")[0]["clues"] == [None, "Crib", None]


def test_a_file_with_a_slip_in_it_is_not_written_over_but_other_files_are(words, run):
    Path("year.json").write_text(Path("year.json").read_text().replace("},", "}", 2))
    assert "not valid JSON on line" in refused(run, f"{PLAN} 2")
    assert run(PLAN, 2, "--force").code == 0
    for other in ("", "notes", '{"name": "mine"}', "[1, 2]", '{"error": {"message": "No."}}'):
        Path("year.json").write_text(other)
        assert run(PLAN, 2).code == 0


@pytest.mark.parametrize("name", ["set.json", "set.jsonl", "set.csv"])
def test_an_undated_set_is_replaced_unless_it_has_a_decision(load, name):
    words, plain = load("cat cot cog"), [{"start": "cat", "end": "cog"}]
    for puzzles in (plain, [{"start": "cot", "end": "cat"}], [plain[0] | {"pinned": True}]):
        words.export_puzzles(puzzles, name)
    with pytest.raises(ladderdb.InvalidInputError, match="1 pin"):
        words.export_puzzles(plain, name)


def test_a_table_of_clues_is_not_written_over_once_it_is_filled_in(load, run):
    load("cat cot cog")
    Path("a.json").write_text('[["cat", "cog"]]')
    line = "puzzle export a.json --format clues -o clues.csv"
    assert [run(line).code, run(line, "--builtin-clues").code, run(line).code] == [0, 0, 0]
    Path("clues.csv").write_text("word,clue\ncot,Crib\ncog,\n")
    assert "1 clue (for 'cot')" in refused(run, line)


@pytest.mark.parametrize("output", ["-o live.json", SITE])
def test_published_before_outlasts_a_source_that_lacks_it(words, run, output):
    run("puzzle repair year.json --first 2027-01-03 -o ahead.json")
    for name in ("ahead.json", "year.json"):
        assert run(f"puzzle export {name} {output}").code == 0
    assert "2 published days" in refused(run, f"puzzle export other.json {output}")


def test_a_damaged_site_needs_force(words, run):
    run(f"puzzle export year.json {SITE}")
    Path("public/ladderdb/contents.bin").write_bytes(b"\x1f\x8b\x08")
    assert "damaged" in refused(run, f"puzzle export year.json {SITE}")
    assert run(f"puzzle export year.json {SITE} --force").code == 0


def test_this_months_work_needs_no_date(words, run, set_clock):
    run(f"puzzle export year.json {SITE}")
    set_clock("2027-01-08")
    before = entries("year.json")
    words.hide([before[7]["start"], before[8]["start"]])
    assert run("puzzle repair year.json -o year.json").code == 0
    assert run(f"puzzle export year.json {SITE}").code == 0
    after = entries("year.json")
    assert (after[:8], after[8]["start"] != before[8]["start"]) == (before[:8], True)
    assert (site_days()[7]["start"], site_days()[7]["solution"]) == (before[7]["start"], [])
    assert "published day" in refused(run, "puzzle repair year.json --first 2027-01-01")


def test_a_day_may_be_filled_and_withdrawn_if_an_end_is_hidden(words, run, set_clock):
    run(f"puzzle export year.json {SITE}")
    set_clock("2027-01-08")
    document = json.loads(Path("year.json").read_text())
    withdrawn = document["puzzles"].pop(2)
    Path("year.json").write_text(json.dumps(document))
    assert "2027-01-03" in refused(run, f"puzzle export year.json {SITE}")
    words.hide([withdrawn["end"]])
    run("puzzle repair year.json -o year.json")
    assert run(f"puzzle export year.json {SITE}").code == 0
    assert run("puzzle reject year.json 2027-01-03 -o year.json").code == 0
    assert run(f"puzzle export year.json {SITE}").code == 0


def test_a_bare_row_keeps_the_par_that_it_was_published_with(gold, run):
    assert run(f"puzzle export plan.csv {SITE}").code == 0
    assert run("puzzle export plan.csv -o year.json").code == 0
    gold.remove(["goad"])
    gold.hide(["load"])
    for _ in range(2):
        assert run(f"puzzle export plan.csv {SITE}").code == 0
        assert [site_days()[0][it] for it in ("steps", "solution", "accepts")] == [3, [], ["goad"]]
    for edit in ("export", "repair"):
        assert run(f"puzzle {edit} plan.csv -o year.json").code == 0
        assert entries("year.json")[0]["solution"] == ["lead", "load", "goad", "gold"]
    assert run("puzzle export plan.csv -o fresh.json").code == 0
    assert "lead to gold, par 3" in refused(run, f"puzzle export fresh.json {SITE}")


def test_a_day_that_was_never_checked_is_not_published_unless_it_holds(gold, run):
    assert "published day" in refused(run, "puzzle reject plan.csv 2027-01-01")
    gold.remove(["gold"])
    assert run("puzzle audit plan.csv").code == 1
    assert "'gold' is not in" in refused(run, f"puzzle export plan.csv {SITE}")
    assert run("puzzle repair plan.csv -o year.json").code == 0
    assert run(f"puzzle export year.json {SITE}").code == 0


def test_a_repair_with_the_wrong_dictionary_is_refused(words, run, set_clock):
    set_clock("2027-01-03")
    with ladderdb.Database("wrong.db", create=True) as db:
        db.dictionary("default", create=True).load(word.replace("a", "z") for word in LISTED)
    line = "puzzle repair year.json --db wrong.db -o year.json"
    said = refused(run, line)
    assert ("of the 27 puzzles" in said, "'default' in" in said, "wrong.db" in said) == (True,) * 3
    assert run(line, "--force").code == 0


@pytest.mark.parametrize(("days", "broken", "code"), [(10, 10, 0), (22, 11, 0), (21, 11, 2)])
def test_a_repair_may_replace_ten_pairs_or_half_of_them(words, run, days, broken, code):
    puzzles = entries("year.json")[:days]
    for entry in puzzles[:broken]:
        entry["start"] = "gone"
    assert run("puzzle repair -", stdin=json.dumps(puzzles).encode()).code == code


def test_excluded_pairs_stay_out_of_a_schedule(load, run):
    load("cat cot cog dog dig pig")
    plan = "puzzle schedule --first 2027-01-01 --steps 2 --seed 1"
    run(f"{plan} --days 2 -o old.json")
    run(f"{plan} --days 1 --exclude old.json -o year.json")
    assert run("puzzle schedule --extend year.json --days 5 -o year.json").code == 0
    old, new = (
        {frozenset((it["start"], it["end"])) for it in entries(name)}
        for name in ("old.json", "year.json")
    )
    assert (len(new), old & new) == (2, set())
    assert set(map(frozenset, json.loads(Path("year.json").read_text())["excluded"])) == old


def test_commands_that_edit_one_file_at_once_take_turns(words):
    pins = [
        [*LADDERDB, "puzzle", "pin", "year.json", f"2999-01-0{day}", it["start"], it["end"]]
        for day, it in enumerate(entries("other.json")[:4], 1)
    ]
    running = [subprocess.Popen([*it, "-o", "year.json"]) for it in pins]
    assert [it.wait() for it in running] == [0] * 4
    assert sum(it.get("pinned", False) for it in entries("year.json")) == 4
    assert list(Path().glob(".ladderdb*")) == []


def test_an_edit_that_has_waited_too_long_says_so(words, monkeypatch):
    monkeypatch.setattr(locking, "_MOST_SECONDS", 0.01)
    with locking.locked("year.json"), ThreadPoolExecutor() as others:
        edit = others.submit(words.reject, "year.json", "2027-01-20", output="year.json")
        assert edit.exception().code == "busy"
