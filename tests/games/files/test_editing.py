"""An editor's tools: rejecting, pinning and adding days, and the days that have been played."""

import datetime
import io
import json
import random
import re
from pathlib import Path

import pytest

import ladderdb
from ladderdb import Rules

import oracle
from games.setting.test_schedule import LISTED, WEEK, broken_rules, day, entries, holds

GRAPH = oracle.graph(LISTED)


@pytest.fixture
def words(load):
    words = load(LISTED)
    words.schedule(first="2027-01-01", days=40, steps=WEEK, seed=1, output="a.json")
    return words


def document(path="a.json"):
    return json.loads(Path(path).read_text())


def pair(entry):
    return frozenset((entry["start"], entry["end"]))


def ends(puzzle):
    return {puzzle.start, puzzle.end}


def file_of(*ladders, **keys):
    """A schedule with one of these solutions on each day from 2027-01-01."""
    puzzles = [
        {"start": it[0], "end": it[-1], "steps": len(it) - 1, "solution": it}
        | {"date": f"2027-01-{at:02}"}
        for at, it in enumerate(map(str.split, ladders), 1)
    ]
    return {**keys, "puzzles": puzzles}


def test_a_rejected_pair_never_comes_back(words, run):
    before, rejected = entries("a.json"), []
    for _ in range(3):
        old = entries("a.json")
        report = run("puzzle reject a.json 2027-01-09 2027-01-03 2027-01-09 -o a.json --json").json
        new = entries("a.json")
        rejected += [[old[at]["start"], old[at]["end"]] for at in (2, 8)]
        assert [at for at in range(40) if old[at] != new[at]] == [2, 8]
        assert report["changed"] == [
            {"date": old[at]["date"], "was": old[at], "now": new[at]} for at in (2, 8)
        ]
    assert document()["rejected"] == rejected
    assert len(set(map(frozenset, rejected))) == 6
    words.hide([new[20]["start"]])
    assert run("puzzle repair a.json --first 2027-01-01 -o a.json").code == 0
    assert run("puzzle schedule --extend a.json --days 30 -o a.json").code == 0
    after = entries("a.json")
    assert [it["steps"] for it in after[:40]] == [it["steps"] for it in before]
    assert set(map(frozenset, rejected)).isdisjoint(map(pair, after))
    assert all(holds(it, GRAPH, {new[20]["start"]}) for it in after)
    assert broken_rules(after) == set()


def test_a_rejection_holds_in_either_direction_and_until_no_pair_is_left(load):
    words = load("cat cot cog dog")
    edited = words.reject(file_of("cat cot cog"), "2027-01-01", output="a.json")
    assert pair(entries("a.json")[0]) == {"cot", "dog"}
    text = Path("a.json").read_text()
    with pytest.raises(ladderdb.NoLadderError, match=r"2027-01-01.*par 2 fits. Pin a pair"):
        words.reject("a.json", datetime.date(2027, 1, 1), output="a.json")
    assert Path("a.json").read_text() == text
    for used in ("a.json", edited, [{"start": "COG", "end": "cat"}, *entries("a.json")]):
        with pytest.raises(ladderdb.NoLadderError):
            words.puzzles(steps=2, exclude=used)
    with pytest.raises(ladderdb.NoLadderError):
        words.reject(file_of("cat cot cog", rejected=[["DOG", "cot"]]), "2027-01-01")


@pytest.mark.parametrize("records_steps", [True, False])
def test_missing_days_are_mentioned_and_can_be_filled(words, run, records_steps):
    edited = document()
    del edited["puzzles"][10:12], edited["puzzles"][3]
    edited["puzzles"][-1] |= edited["puzzles"][0] | {"date": "2027-02-09"}
    if not records_steps:
        del edited["steps"]
    Path("a.json").write_text(json.dumps(edited))
    audit = run("puzzle audit a.json")
    assert audit.code == 0
    assert "no puzzle on 3 days: 2027-01-04, 2027-01-11 to 2027-01-12." in audit.out
    assert "(2027-01-01, 2027-02-09)" in audit.out
    filled = run("puzzle reject a.json 2027-01-12 2027-01-04 -o a.json")
    assert filled.lines[0] == "2027-01-04 had no puzzle."
    assert "no puzzle on 1 day: 2027-01-11." in filled.err
    after = entries("a.json")
    assert [it["date"] for it in after] == sorted(it["date"] for it in after)
    assert (len(after), document()["rejected"]) == (39, [])
    assert all(it["steps"] == WEEK[day(it).weekday()] for it in after[:-1])


def test_a_missing_day_gets_the_par_of_the_nearest_like_weekday(load):
    file = [
        {"start": "cat", "end": end, "date": f"2027-01-{day:02}"}
        for day, end in [(1, "cot"), (15, "cog"), (21, "dog")]
    ]
    assert load("cat cot cog dog").reject(file, "2027-01-22")[-1].steps == 2


def test_extending_gives_what_planning_all_at_once_would_have(words, run):
    done = run("puzzle schedule --extend a.json --days 25 -o a.json")
    assert done.lines == ["Added 25 days: 2027-02-10 to 2027-03-06. Wrote a.json."]
    words.schedule(first="2027-01-01", days=65, steps=WEEK, seed=1, output="b.json")
    assert Path("a.json").read_text() == Path("b.json").read_text()


def test_extending_keeps_the_settings_and_goes_round_a_pin(load, run):
    words = load(LISTED)
    rules = Rules(avoid=LISTED[:30])
    words.schedule(first="2027-01-01", days=2, steps=3, unique=True, rules=rules, output="a.json")
    start, end = (entries("a.json")[0][key] for key in ("start", "end"))
    words.pin("a.json", "2027-01-05", end, start, output="a.json")
    longer = words.schedule(extend="a.json", days=6)
    assert [it.date for it in longer] == [f"2027-01-0{n}" for n in range(1, 10)]
    assert [it.pinned for it in longer] == [n == 5 for n in range(1, 10)]
    assert {(it.steps, it.count, it.rules) for it in longer} == {(3, 1, rules)}
    later = words.schedule(extend="a.json", days=1, first="2027-02-01", steps=2, seed="new")
    assert (later[-1].date, later[-1].steps) == ("2027-02-01", 2)
    assert words.schedule(extend="a.json", days=6, unique=True, rules=rules) == longer
    assert "--move" in run("puzzle schedule --extend a.json --days 1 --move resize").err


def test_a_file_without_steps_needs_them_to_be_extended(load, run):
    load("cat cot cog dog")
    Path("a.json").write_text(json.dumps(file_of("cat cot cog")))
    assert "Give --steps" in run("puzzle schedule --extend a.json --days 1").err
    longer = run("puzzle schedule --extend a.json --days 1 --steps 2").json
    assert (longer["steps"], pair(longer["puzzles"][1])) == ("2", {"cot", "dog"})
    assert "--extend" in run("puzzle schedule --days 1 --steps 2").err


@pytest.mark.parametrize("side", ["start", "end"])
def test_every_day_can_share_one_end(load, run, side):
    load(LISTED)
    word = max(GRAPH, key=GRAPH.degree)
    run(f"puzzle schedule --first 2027-01-01 --days 8 --steps 3 --{side} {word} -o a.json")
    run("puzzle reject a.json 2027-01-02 -o a.json")
    longer = run("puzzle schedule --extend a.json --days 4").json
    assert ({it[side] for it in longer["puzzles"]}, longer["relaxed"]) == ({word}, [])
    assert len(set(map(pair, longer["puzzles"]))) == 12


def test_a_pin_gets_a_new_solution_or_par_but_never_another_pair(load, run):
    words = load("cat cot cog dog dot bat bag bog ab ac bc")
    Path("a.json").write_text(json.dumps(file_of("ab ac bc")))
    done = run("puzzle pin a.json 2027-01-01 CAT dog -o a.json")
    assert done.lines[:2] == [
        "2027-01-01 was ab to bc.",
        "  Now cat to dog, par 3: cat cot cog dog",
    ]
    for edit, word, solution in [
        (words.hide, "cog", "cat cot dot dog"),
        (words.remove, "cot", "cat bat bag bog dog"),
    ]:
        edit([word])
        assert run("puzzle repair a.json --first 2027-01-01 -o a.json").code == 0
        [entry] = entries("a.json")
        assert (entry["solution"], entry["pinned"]) == (solution.split(), True)
        assert entry["steps"] == len(entry["solution"]) - 1
        afresh = words.puzzles(start="cat", end="dog")[0]
        assert (entry["count"], entry["difficulty"]) == (afresh.count, afresh.difficulty)
    words.hide(["dog"])
    refused = run("puzzle repair a.json --first 2027-01-01 -o a.json")
    assert (refused.code, "'dog' is hidden" in refused.err) == (1, True)
    words.add(["cot"])
    assert run("puzzle reject a.json 2027-01-01 -o a.json").code == 1
    words.unhide(["cog"])
    assert run("puzzle pin a.json 2027-01-01 ab bc -o a.json").code == 0
    assert "pinned" not in run("puzzle reject a.json 2027-01-01").json["puzzles"][0]


@pytest.mark.parametrize(
    ("keys", "pinned", "warning"),
    [
        ({}, "bat cog", None),
        ({"start": "bat", "end": "cot", "length": 3, "unique": True}, "bat cot", None),
        ({}, "dig cat", "has the same pair as 2027-01-01"),
        ({}, "cat bag", "shares an end word with 2027-01-01"),
        ({}, "cot pig", "shares three steps in a row with 2027-01-01"),
        ({"rejected": [["cog", "bat"]]}, "bat cog", "was rejected before"),
        ({"steps": "3,3,3,3,3,2,3"}, "bat cog", "has par 3, and that day was planned with 2"),
        ({"unique": True}, "bat cog", "has 2 solutions"),
        ({"start": "cat"}, "bat cog", "does not start with 'cat'"),
        ({"end": "dig"}, "bat cog", "does not end with 'dig'"),
        ({"length": "4"}, "bat cog", "other ends than of 4 letters"),
        ({"rules": {"within": "easy"}}, "bat cot", "lacks the tag"),
    ],
)
def test_a_pin_that_breaks_a_rule_is_kept_with_a_warning(load, run, keys, pinned, warning):
    load("cat cot cog dog dig pig bat bag bog").tag("easy", ["cog", "dog"])
    Path("a.json").write_text(json.dumps(file_of("cat cot cog dog dig", **keys)))
    done = run(f"puzzle pin a.json 2027-01-02 {pinned} -o a.json")
    assert [entries("a.json")[1][key] for key in ("start", "end")] == pinned.split()
    assert warning in done.err if warning else done.err == ""


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("pin a.json 2027-01-02 cat emu", 1, "no ladder joins"),
        ("pin a.json 2027-01-02 cat cat", 1, "the same word"),
        ("pin a.json 2027-01-02 cat dot", 1, "'dot' is hidden"),
        ("pin a.json 2027-01-02 cat dgo", 3, "'dgo' is not in"),
        ("pin a.json 2/1/2027 cat dog", 2, "YYYY-MM-DD"),
        ("pin a.json 2027-01-01 cat dog", 2, "1 published day (2027-01-01: cat to cog, par 2)"),
        (
            "reject a.json 2027-01-02 2027-01-01",
            2,
            "1 published day (2027-01-01: cat to cog, par 2)",
        ),
        ("reject a.json 2027-01-03", 2, "authored"),
        ("reject a.json ,", 2, "no day to reject"),
        ("reject undated.json 2027-01-02", 2, "have no dates"),
        ("schedule --extend undated.json --days 1 --steps 2", 2, "have no dates"),
    ],
)
def test_an_edit_that_fails_leaves_the_file_as_it_was(load, run, line, code, said):
    load("cat cot cog dog dot emu").hide(["dot"])
    file = file_of("cat cot cog", "cot cog dog", "dog cog", published_before="2027-01-02")
    file["puzzles"][2]["authored"] = True
    Path("a.json").write_text(text := json.dumps(file))
    Path("undated.json").write_text('[{"start": "cat", "end": "cog"}]')
    refused = run(f"puzzle {line} -o a.json")
    assert (refused.code, Path("a.json").read_text()) == (code, text)
    assert said in refused.err


def test_an_edit_never_writes_json_over_a_table(load, run):
    load("cat cot cog dog")
    Path("a.csv").write_text(text := "date,start,end\n2027-01-01,cat,cog\n")
    for edit in ("reject a.csv 2027-01-01", "repair a.csv --first 2027-01-01"):
        assert "ends in .json" in run(f"puzzle {edit} -o a.csv").err
    assert Path("a.csv").read_text() == text
    assert run("puzzle reject a.csv 2027-01-01").json["dictionary"] == "default"


def test_a_played_day_stays_and_never_fails_an_export(load, run):
    words = load("cat cot cog cag ab ac bc hen pen pin")
    Path("a.json").write_text(json.dumps(file_of("cat cot cog", "ab ac bc", "cog cot cat")))
    played = entries("a.json")[:2]
    words.hide(["cot"])
    words.remove(["ab"])
    assert "puzzle repair" in run("puzzle export a.json -o a.csv").err
    assert run("puzzle repair a.json --first 2027-01-03 -o a.json").err == ""
    audit = run("puzzle audit a.json --json")
    assert (audit.code, audit.json["puzzles"]) == (0, [])
    assert [it["reason"] for it in audit.json["published"]] == ["solution_broken", "end_removed"]
    for output in ("b.json", "b.jsonl", "b.html", "public --format site"):
        done = run(f"puzzle export a.json -o {output}")
        assert (done.code, "2 published days no longer hold" in done.err) == (0, True)
    assert [{key: it[key] for key in played[0]} for it in entries("b.json")[:2]] == played
    rows = list(map(json.loads, Path("b.jsonl").read_text().splitlines()))
    assert [(it["steps"], len(it["solution"])) for it in rows] == [(2, 0), (2, 3), (2, 3)]
    assert "cot" not in Path("b.html").read_text()
    words.export_puzzles("a.json", "c.html", clued=True, clues={"cag": "A keg", "cat": "A pet"})

    earlier = "puzzle repair a.json --first 2027-01-02 -o a.json"
    assert "2027-01-02: ab to bc" in run(earlier).err
    assert document()["published_before"] == "2027-01-03"
    assert run(earlier, "--force").code == 0
    assert document()["published_before"] == "2027-01-02"


def test_a_word_hidden_after_its_removal_is_kept_out_of_a_played_day(load, run):
    words = load("cat cot cog cag")
    file = file_of("cat cot cog", published_before="2027-01-02")
    words.remove(["cot"])
    words.export_puzzles(file, "a.csv")
    assert "cot" in Path("a.csv").read_text()
    assert "The mark is kept" in run("hide cot").err
    words.export_puzzles(file, "a.csv")
    assert "cot" not in Path("a.csv").read_text()


def test_audit_repair_and_export_agree_on_a_puzzle_without_a_solution(load):
    words = load("cat cot cog ab ac bc")
    words.hide(["cot"])
    file = {"puzzles": [{"start": "cat", "end": "cog", "steps": 2}]}
    assert [it.reason for it in words.audit(file)] == ["solution_broken"]
    with pytest.raises(ladderdb.InvalidInputError, match="hidden"):
        words.export_puzzles(file, io.StringIO())
    assert ends(words.repair(file)[0]) == {"ab", "bc"}


@pytest.mark.parametrize("seed", range(3))
def test_audit_repair_and_export_agree_after_any_edit(load, seed):
    rng, words = random.Random(seed), load(LISTED)
    words.tag("kids", LISTED[40:])
    rules = Rules(within="kids")
    planned = words.schedule(first="2027-01-01", days=25, steps="3-5", seed=seed, rules=rules)
    hidden, removed, untagged = (set(rng.sample(LISTED, 8)) for _ in range(3))
    words.hide(hidden)
    words.untag("kids", untagged)
    words.remove(removed)
    graph = GRAPH.subgraph(set(LISTED) - removed)
    broken = [it.date for it in planned if not holds(vars(it), graph, hidden | untagged)]
    assert [it.date for it in words.audit(planned)] == broken != []
    with pytest.raises(ladderdb.InvalidInputError) as refusal:
        words.export_puzzles(planned, io.StringIO())
    assert re.findall(r"2027-..-..", str(refusal.value)) == broken[:5]
    mended = words.repair(planned, first="2027-01-01")
    assert [it.date for it in mended.changed] == [it.date for it in mended.repaired] == broken
    assert all(holds(vars(it), graph, hidden | untagged) for it in mended)
    assert words.export_puzzles(mended, io.StringIO()) == 25


@pytest.mark.parametrize(("word", "reason"), [("cot", "solution_broken"), ("cat", "end_untagged")])
def test_a_word_that_loses_its_tag_breaks_a_puzzle_set_within_it(load, run, word, reason):
    words = load("cat cot cog ab ac bc")
    words.tag("kids", ["cat", "cot", "cog", "ab", "ac", "bc"])
    Path("a.json").write_text(run("puzzle new --steps 2 --count 2 --within kids --json").out)
    words.untag("kids", [word])
    assert [it.reason for it in words.audit("a.json")] == [reason]
    assert run("puzzle export a.json").code == 2


def test_clues_follow_their_words_through_a_repair(load):
    words = load("cat cot cog cag")
    clues = {"cat": "Pet", "cot": "Bed", "cog": "Tooth"}
    words.export_puzzles(file_of("cat cot cog"), "a.json", clues=clues)
    words.hide(["cot"])
    words.repair("a.json", first="2027-01-01", output="a.json")
    assert entries("a.json")[0]["clues"] == ["Pet", None, "Tooth"]


def test_puzzles_without_dates_may_share_words(load):
    words = load("cat cot cog cob")
    file = [{"start": "cat", "end": "cog", "steps": 2}, {"start": "ab", "end": "bc", "steps": 2}]
    mended = words.repair(file)
    assert mended[0].solution == ("cat", "cot", "cog")
    assert (ends(mended[1]), mended[1].date, mended.relaxed) == ({"cat", "cob"}, None, ())


def test_a_repair_of_a_unique_file_sets_only_puzzles_with_one_solution(load):
    words = load(LISTED)
    planned = words.schedule(first="2027-01-01", days=12, steps=4, unique=True, seed=1)
    words.hide(it.start for it in planned)
    mended = words.repair(planned, force=True)
    assert len(mended.changed) == 12
    assert {len(oracle.shortest(GRAPH, it.start, it.end)) for it in mended} == {1}


def test_a_repair_of_a_unique_file_keeps_no_pair_that_has_gained_a_solution(load):
    words = load("cat cot cog cag ab ac bc")
    words.hide(["cot"])
    for unique, expected in [(True, {"ab", "bc"}), (False, {"cat", "cog"})]:
        mended = words.repair(file_of("cat cot cog", unique=unique), first="2027-01-01")
        assert ends(mended[0]) == expected


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("other_is_broken", [False, True])
def test_a_new_pair_keeps_clear_of_the_days_on_either_side(load, order, other_is_broken):
    """Of the pairs of par 2 that are left, all but ab and bc share an end with the other day."""
    words = load("cat cot cog cag cob cod con ab ac bc hen pen pin")
    words.hide(["hen", "cag"])
    ladders = ["hen pen pin", "cat cag cog" if other_is_broken else "cat cot cog"][::order]
    for seed in range(4):
        mended = words.repair(file_of(*ladders, seed=seed), first="2027-01-01")
        assert ([ends(it) for it in mended][::order], mended.relaxed) == (
            [{"ab", "bc"}, {"cat", "cog"}],
            (),
        )


def test_a_new_solution_shares_no_three_steps_with_a_nearby_day(load):
    """The first solution in order of those that are left is also the middle of the other day's."""
    words = load("aaa aab abb bbb bab bba baa bbc")
    words.hide(["baa"])
    file = file_of("aaa baa bba bbb", "bbc bbb abb aab aaa")
    file["puzzles"][1]["authored"] = True
    mended = words.repair(file, first="2027-01-01")
    assert mended[0].solution == ("aaa", "aab", "bab", "bbb")
    words.hide(["bab"])
    words.repair(file | {"relaxed": ["pairs"]}, first="2027-01-01", output="a.json")
    assert entries("a.json")[0]["solution"] == ["aaa", "aab", "abb", "bbb"]
    assert document()["relaxed"] == ["pairs", "shared_steps"]
