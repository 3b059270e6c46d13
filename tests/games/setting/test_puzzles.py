"""Setting puzzles, hints, verdicts and audits."""

import dataclasses
import datetime
import itertools
import json
import random
from pathlib import Path

import networkx as nx
import pytest

import ladderdb
from ladderdb import Rules
from ladderdb._games.setting import candidates, graph

import oracle

SHORT_CUT = dict.fromkeys(["cat", "cap", "cop", "top", "tot"], 100) | {"tat": 1}
GAME = "cat cot cog dog bat bag bog"


def pairs(puzzles):
    return [(puzzle.start, puzzle.end) for puzzle in puzzles]


def no_puzzle(words, **options):
    with pytest.raises(ladderdb.NoLadderError) as error:
        words.puzzles(**options)
    assert error.value.code == "no_puzzle"
    return str(error.value)


@pytest.mark.parametrize("hide", [False, True])
def test_par_counts_rare_and_hidden_words(make, hide):
    words = make(SHORT_CUT)
    words.hide(["tat"] if hide else [])
    rules = Rules() if hide else Rules(top=5)
    no_puzzle(words, steps=4, rules=rules)
    # Par is 2, but no solution of 2 steps is fit to show.
    no_puzzle(words, steps=2, start="cat", end="tot", rules=rules)
    [puzzle] = words.puzzles(steps=(1, 9), start="cat", end="tot", rules=Rules(include_hidden=True))
    assert (puzzle.steps, puzzle.solution) == (2, ("cat", "tat", "tot"))


def test_too_few_puzzles_says_how_many_there_are(make):
    words = make("cat cot cog dog")
    assert len(words.puzzles(steps=2, count=2)) == 2
    assert "Only 2 of the 3" in no_puzzle(words, steps=2, count=3)
    assert "No puzzle fits" in no_puzzle(words, steps=40)


def test_the_longest_ladder_is_the_longest_puzzle(make):
    words = make(["b" * n + "a" * (20 - n) for n in range(21)] + ["c" + "a" * 19, "d" + "a" * 19])
    assert len(words.puzzles(steps=20, count=3)) == 3
    no_puzzle(words, steps=(21, 10**8))


@pytest.mark.parametrize("seed", range(6))
def test_the_puzzles_are_exactly_the_eligible_pairs(make, seed):
    rng = random.Random(seed)
    frequencies = oracle.random_frequencies(rng, oracle.random_words(rng, 70))
    words, hidden = make(frequencies), set(rng.sample(sorted(frequencies), 5))
    words.hide(hidden)
    moves = [["change"], ["change", "resize"], ["change", "anagram"]][seed % 3]
    rules = Rules(moves=moves, min_frequency=0, avoid=rng.sample(sorted(frequencies), 2))
    unique = seed >= 3
    typable = oracle.graph(frequencies.keys() - rules.avoid, moves)
    offered = typable.subgraph(oracle.usable(frequencies, hidden, rules))
    expected = {}
    for a, b in itertools.combinations(offered, 2):
        every = oracle.shortest(typable, a, b)
        fit = [ladder for ladder in every if nx.is_path(offered, ladder)]
        if fit and 3 <= len(fit[0]) - 1 <= 4 and (len(every) == 1 or not unique):
            expected[frozenset((a, b))] = len(fit[0]) - 1, len(every)
    assert len(expected) > 10

    options = {"steps": "3-4", "seed": seed, "unique": unique, "rules": rules}
    found = words.puzzles(count=len(expected), **options)
    assert {frozenset((it.start, it.end)): (it.steps, it.count) for it in found} == expected
    for puzzle in found:
        assert nx.is_path(offered, puzzle.solution)
        assert puzzle.solution[:: puzzle.steps] == (puzzle.start, puzzle.end)
    assert words.puzzles(count=5, **options) == found[:5]
    no_puzzle(words, count=len(expected) + 1, **options)


@pytest.mark.parametrize(
    "setting",
    [(candidates, "_MOST_CACHED", 0), (graph, "_PUSH_COST", 0), (graph, "_PUSH_COST", 10**6)],
    ids=["uncached", "pushing", "pulling"],
)
def test_each_way_of_searching_finds_every_pair_of_two_lengths(load, monkeypatch, setting):
    """Each length has more words than a search has bits, and the two share those bits."""
    monkeypatch.setattr(*setting)
    rng = random.Random(2)
    listed = [
        word for n in (4, 5) for word in oracle.random_words(rng, 90, "abc" + "d" * (n == 4), (n,))
    ]
    words, hidden = load(listed), set(listed[::12])
    words.hide(hidden)
    typable = oracle.graph(listed)
    pars = dict(nx.shortest_path_length(typable))
    expected = {
        frozenset((a, b)): steps
        for a, reached in nx.shortest_path_length(typable.subgraph(set(listed) - hidden))
        for b, steps in reached.items()
        if steps == pars[a][b] >= 7
    }
    assert {len(word) for pair in expected for word in pair} == {4, 5}
    found = words.puzzles(steps="7-99", count=len(expected))
    assert {frozenset((it.start, it.end)): it.steps for it in found} == expected
    no_puzzle(words, steps="7-99", count=len(expected) + 1)


def test_a_letter_of_two_characters_is_added_and_moved_whole(load):
    words = load("cah ch chata ata hac ahc tacha", letters="ch")
    found = words.puzzles(steps=1, count=5, rules=Rules(moves=["resize", "anagram"]))
    assert set(map(" ".join, map(sorted, pairs(found)))) == {
        *("ata chata", "chata tacha"),
        *("ahc cah", "ahc hac", "cah hac"),
    }
    no_puzzle(words, steps=1, count=6, rules=Rules(moves=["resize", "anagram"]))


@pytest.mark.parametrize("moves", [["change"], ["change", "resize", "anagram"]])
def test_each_solution_is_the_commonest_that_may_be_shown(load, moves):
    rng = random.Random(5)
    frequencies = oracle.random_frequencies(rng, oracle.random_words(rng, 200))
    words, hidden = load(frequencies), sorted(frequencies)[::15]
    words.hide(hidden)
    typable = oracle.graph(frequencies, moves)
    found = words.puzzles(steps="1-4", count=700, uniform=True, rules=Rules(moves=moves))
    for puzzle in found[::3]:
        every = oracle.shortest(typable, puzzle.start, puzzle.end)
        fit = [ladder for ladder in every if set(ladder).isdisjoint(hidden)]
        assert (puzzle.count, puzzle.solution) == (len(every), oracle.commonest(fit, frequencies))


def test_a_count_too_large_for_a_float_is_exact(load):
    """Each of 23 triples of letters changes in any of 6 orders, so there are 6**23 ladders."""
    triples = ["".join(it) for it in itertools.product("ab", repeat=3)]
    words = load(["bbb" * n + it + "aaa" * (22 - n) for n in range(23) for it in triples])
    assert words.puzzles(steps=69)[0].count == 6**23


@pytest.fixture
def ranked():
    rng = random.Random(9)
    listed = oracle.random_words(rng, 400, "abcdef", (4,))
    return dict(zip(listed, rng.sample(range(10_000), len(listed)), strict=True))


def test_ends_are_familiar_and_fit_what_was_asked(make, ranked):
    words = make(ranked | {"ab": 10**6, "ac": 10**6, "bc": 10**6})
    commoner_half = sorted(ranked, key=ranked.get)[len(ranked) // 2 :]
    found = words.puzzles(steps=3, count=40, seed="x")
    assert set(itertools.chain(*pairs(found))) <= set(commoner_half)
    assert sorted(pairs(words.puzzles(steps=2, length=2))[0]) == ["ab", "bc"]
    rarest = min(found[0].solution, key=ranked.get)
    assert {it.start for it in words.puzzles(steps=3, count=3, start=rarest)} == {rarest}
    assert {it.end for it in words.puzzles(steps=3, count=3, end=rarest)} == {rarest}


def test_a_seed_outlasts_a_reload_and_edits_that_touch_no_pair(make, ranked):
    def daily(words):
        days = [datetime.date(2027, 1, day) for day in (1, 2, 3)]
        return [pairs(words.puzzles(steps=(3, 5), count=2, seed=day)) for day in days]

    before = daily(make(ranked | {"zzzz": 10**6}))
    words = make(dict(reversed(ranked.items())))
    assert daily(words) == daily(words.snapshot()) == before
    words.add({"qqqq": 10**6, "xylophone": 5})
    assert daily(words) == before
    assert before[0] != before[1] != before[2]


def test_a_seed_gives_the_same_puzzles_everywhere(make, ranked):
    """Pinned, so that each backend, process and machine is held to the same answer."""
    found = make(ranked).puzzles(steps=4, count=2, seed="2027-01-01")
    assert pairs(found) == [("fdbe", "aadd"), ("cfee", "deea")]


def test_ends_may_have_a_range_of_lengths(make):
    words = make("ab ac bc cat cot cog bold cold cord")
    assert {len(it.start) for it in words.puzzles(steps=2, count=2, length="2-3")} == {2, 3}
    no_puzzle(words, steps=2, count=3, length=(3, 10**8))
    with pytest.raises(ladderdb.InvalidInputError, match="length"):
        words.puzzles(steps=2, length="3-4", start="ab")


def test_a_tag_for_the_ends_replaces_the_cut_by_frequency(make, ranked):
    words, rarest = make(ranked), sorted(ranked, key=ranked.get)[:12]
    words.tag("theme", rarest)
    words.hide(rarest[:1])
    found = words.puzzles(steps=(2, 5), count=20, ends="theme")
    assert set(itertools.chain(*pairs(found))) <= set(rarest[1:])
    with pytest.raises(ladderdb.NotFoundError, match="theme"):
        words.puzzles(steps=3, ends="thyme")


def test_dictionary_forms_come_first_as_ends(make, ranked):
    words, base = make(list(ranked)), list(ranked)[::2]
    words.tag("base", base)
    for found in (
        words.puzzles(steps=3, count=400, seed=1),
        words.puzzles(steps=3, date="2027-01-01"),
    ):
        assert set(itertools.chain(*pairs(found))) <= set(base)
    words.untag("base", base[1:])
    assert len(words.puzzles(steps=3, count=20)) == 20


def test_par_within_a_tag_holds_against_the_whole_dictionary(make):
    words = make(SHORT_CUT)
    words.tag("kids", ["cat", "cap", "cop", "top", "tot"])
    # Of the six pairs, cat and tot make none: `tat` joins them in fewer steps than the tag does.
    found = words.puzzles(steps=(2, 9), count=5, rules=Rules(within="kids"))
    assert {"cat", "tot"} not in map(set, pairs(found))
    assert all("tat" not in it.solution for it in found)
    assert "Only 5 of" in no_puzzle(words, steps=(2, 9), count=6, rules=Rules(within="kids"))


def test_puzzles_are_shown_as_a_folded_dictionary_spells_them(make):
    words = make("père mère mare", fold="accents")
    [puzzle] = words.puzzles(steps=2, start="PERE")
    assert (puzzle.start, puzzle.solution) == ("père", ("père", "mère", "mare"))
    no_puzzle(words, steps=2, exclude=[puzzle])


def test_a_solution_changes_one_printed_letter_a_step_where_it_can(load):
    words = load({"vote": 5, "côté": 9, "cape": 1, "cope": 1, "vope": 1}, fold="accents")
    file = [{"start": "vote", "end": "cope"}]
    [chosen] = words.puzzles(start="vote", end="cope", rules=Rules(top=9))
    assert chosen.solution == words.repair(file)[0].solution == ("vote", "vope", "cope")
    assert chosen.count == 2
    words.hide(["vope"])
    assert words.puzzles(start="vote", end="cope")[0].solution == ("vote", "côté", "cope")


def test_pairs_whose_steps_all_show_in_print_come_first(load):
    words = load("vote côté cope mare mire mise ab ac bc", fold="accents")
    for seed in range(5):
        found = words.puzzles(steps=2, count=2, length=4, seed=seed)
        assert ["côté" in it.solution for it in found] == [False, True]


def test_every_ladder_of_familiar_words_comes_before_any_with_rarer_ones(load, ranked):
    words, degree = load(ranked), oracle.graph(ranked).degree
    commonest = sorted(filter(degree, ranked), key=ranked.get, reverse=True)
    found = words.puzzles(steps=4, count=500, seed=1)
    tiers = [max(map(commonest.index, it.solution)) // (len(commonest) // 4) for it in found]
    assert tiers == sorted(tiers)
    assert len(set(tiers)) > 2


def test_words_without_a_frequency_count_towards_the_familiar_quarter(make):
    words = list(map("".join, itertools.product("abcdefgh", repeat=3)))
    counted = {word: 1000 - rank for rank, word in enumerate(words[:200])}
    found = make(dict.fromkeys(words) | counted).puzzles(steps=3, count=200, seed=1)
    assert set(itertools.chain(*pairs(found))) == set(words[: len(words) // 4])


def test_both_ends_decide_the_par(load, run):
    load(GAME)
    assert run("puzzle new --start bat --end dog").lines == ["bat bag bog dog"]
    assert "--steps" in run("puzzle new --start bat").err
    assert "Their par is 3" in run("puzzle new --start bat --end dog --steps 4").err


@pytest.mark.parametrize("wish", ["", "--uniform", "--featuring cat", "--date 2027-01-01"])
def test_no_puzzle_names_the_rule_in_the_way(load, run, wish):
    load(GAME).tag("kids", ["cat", "dog", "bag"])
    refused = run(f"puzzle new --steps 3 --within kids --max-steps 5 --json {wish}").json["error"]
    assert refused["blocked_by"] == ["within"]
    assert "because of --within kids" in refused["message"]


def test_the_search_for_pairs_stops_when_its_time_is_up(make, ranked):
    words = make(ranked)
    for wish in ({}, {"uniform": True}, {"date": "2027-01-01"}):
        with pytest.raises(ladderdb.GaveUpError):
            words.puzzles(steps=3, rules=Rules(timeout=0), **wish)


def test_difficulty_rises_with_steps_detours_rarity_and_scarcity(make):
    def difficulty(words, start, end):
        return words.puzzles(steps=(1, 9), start=start, end=end)[0].difficulty

    plain = difficulty(make("aaa baa bba bbb"), "aaa", "bbb")
    assert difficulty(make("aaa baa bba"), "aaa", "bba") < plain
    assert difficulty(make("aaa caa cba bba"), "aaa", "bba") > plain
    assert difficulty(make("aaa baa aba bba bbb"), "aaa", "bbb") < plain
    assert difficulty(make({"aaa": 9, "baa": 1, "bba": 9, "bbb": 9}), "aaa", "bbb") > plain


@pytest.mark.parametrize("steps", [0, "", "5-3", "4-", "x", 2.5, None, (1, 2, 3)])
def test_bad_steps_are_refused(make, steps):
    with pytest.raises(ladderdb.InvalidInputError, match="steps"):
        make(GAME).puzzles(steps=steps)


def test_a_hint_works_from_wherever_the_player_stands(make):
    words = make(GAME)
    assert words.hint("bat", "dog") == ladderdb.Hint(next="bag", steps_left=3)
    assert words.hint("dog", "dog") == ladderdb.Hint(next=None, steps_left=0)
    words.hide(["cot"])
    assert (words.hint("cat", "dog").next, words.hint("cot", "dog").next) == ("bat", "cog")


@pytest.mark.parametrize(
    ("added", "removed", "hidden", "now", "reason"),
    [
        ("emu", "", "", None, None),
        ("cot", "", "", 3, "shorter"),
        ("bad bod", "bag", "", 5, "longer"),
        ("", "bag", "", None, "no_ladder"),
        ("", "dog", "", None, "end_removed"),
        ("", "", "dog", 4, "end_hidden"),
        ("", "", "bag", 4, "solution_broken"),
        ("bot", "bag", "", 4, "solution_broken"),
        ("bot", "", "", 4, "not_unique"),
    ],
)
def test_audit_reports_what_an_edit_did(make, added, removed, hidden, now, reason):
    words = make("cat bat bag bog cog dog")
    published = words.puzzles(steps=4, start="cat", end="dog")
    words.add(added.split())
    words.remove(removed.split())
    words.hide(hidden.split())
    changes = [(it.was, it.now, it.reason) for it in words.audit(published)]
    assert changes == ([(4, now, reason)] if reason else [])


def test_audit_takes_puzzles_that_went_through_json(make):
    words = make("cat cot cog")
    saved = json.loads(json.dumps(dataclasses.asdict(words.puzzles(steps=2)[0])))
    assert words.audit([ladderdb.Puzzle(**saved)]) == []
    words.remove(["cot"])
    assert [it.reason for it in words.audit([ladderdb.Puzzle(**saved)])] == ["no_ladder"]
    with pytest.raises(ladderdb.InvalidInputError):
        words.audit([ladderdb.Puzzle(**saved | {"rules": "classic"})])


def test_a_game_from_the_command_line(cli, make):
    words = make("cat cats cots dots")
    published = cli("puzzle new --steps 3 --move change --move resize --json")
    assert published.json["rules"]["moves"] == ["change", "resize"]
    again = cli("puzzle new --steps 3 --move change,resize --json --seed", published.json["seed"])
    assert again.out == published.out
    Path("week.json").write_text(published.out)
    assert cli("puzzle audit week.json").code == 0
    assert cli("puzzle hint cats dots").out == "cots\n"
    assert cli("puzzle verify cats cots dots").code == 0
    assert cli("puzzle verify cats dots").out.startswith("Invalid at word 2")
    assert cli("puzzle verify cats dots").code == cli("puzzle new --steps 9").code == 1
    words.remove(["cots"])
    audit = cli("puzzle audit - --json", stdin=published.out.encode())
    assert (audit.code, audit.json["puzzles"][0]["reason"]) == (1, "no_ladder")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff",
        b"[]",
        b"{}",
        b'{"puzzles": [3]}',
        b'{"puzzles": [{"start": 1, "end": 2, "steps": 3}]}',
        b"[" * 10**5,
    ],
    ids=list("abcdefg"),
)
def test_audit_refuses_other_files(run, content):
    run("add cat --db words.db")
    assert run("puzzle audit - --db words.db", stdin=content).code == 2


def test_audit_looks_at_the_dictionary_that_the_puzzles_were_set_on(cli, make):
    _, other = make("cat cot cog"), make("cat cot cog")
    Path("week.json").write_text(cli("puzzle new --steps 2 --json --dict", other.name).out)
    other.remove(["cot"])
    assert cli("puzzle audit week.json").code == 1
    assert cli("puzzle audit week.json --dict default").code == 0
