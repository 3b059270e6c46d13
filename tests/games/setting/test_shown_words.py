"""Which words a puzzle, its solution and its hints may show."""

import itertools
import sqlite3

import pytest

import ladderdb
from ladderdb import Rules
from ladderdb._ingest.languages import catalog, hiding
from ladderdb._model.letters import Letters

# From slat to glut there are two ladders, and the commoner one offends.
FORK = {"slat": 5, "slut": 9, "glat": 5, "glut": 5}
ANY_WORD = Rules(min_frequency=0)


def shown(puzzles):
    return {word for puzzle in puzzles for word in puzzle.solution}


@pytest.mark.parametrize(
    "wish",
    [
        {"steps": 2},
        {"steps": "1-2", "count": 3},
        {"steps": 2, "date": "2027-01-01"},
        {"steps": 2, "featuring": "glut"},
        {"start": "slat", "end": "glut"},
    ],
    ids=lambda wish: " ".join(wish),
)
def test_a_list_that_hides_nothing_still_shows_no_offensive_word(load, wish):
    assert shown(load(FORK).puzzles(rules=ANY_WORD, **wish)) == {"slat", "glat", "glut"}


def test_a_schedule_shows_no_offensive_word(load):
    days = load(FORK).schedule(first="2027-01-01", days=6, steps="1-2", rules=ANY_WORD)
    assert shown(days) == {"slat", "glat", "glut"}


def test_hints_avoid_offensive_words_but_solve_and_par_count_them(make):
    words = make("slat slut glut flat flit glit")
    assert words.hint("slat", "glut") == ladderdb.Hint(next="flat", steps_left=4)
    assert words.hint("slut", "glut").next == "glut"
    assert words.hint("slat", "glut", rules=Rules(include_hidden=True)).next == "slut"
    assert words.solve("slat", "glut").words == ("slat", "slut", "glut")
    with pytest.raises(ladderdb.NoLadderError, match="Their par is 2"):
        words.puzzles(start="slat", end="glut")
    words.remove(["flit"])
    with pytest.raises(ladderdb.NoLadderError, match="include_hidden"):
        words.hint("slat", "glut")


def test_what_was_asked_for_overrules_the_list(load):
    words = load("slat slut glut")
    for wish in ({"uniform": True}, {"rules": Rules(include_hidden=True)}):
        assert "slut" in shown(words.puzzles(steps=2, **wish))
    for wish in ({"start": "slut"}, {"end": "slut"}, {"featuring": "slut"}):
        assert "slut" in shown(words.puzzles(steps=1, **wish))


def test_unhide_takes_a_word_off_the_list(make):
    words = make(FORK)
    words.unhide(["slut"])
    assert words.hint("slat", "glut").next == "slut"
    assert words.puzzles(start="slat", end="glut")[0].solution[1] == "slut"


def test_a_language_has_its_own_list_in_all_its_forms(load, tmp_path):
    """As in a dictionary that was loaded before its language had a list."""
    words = load("verde merde mende vende slat slut glut")
    with sqlite3.connect(tmp_path / "puzzles.db") as connection:
        connection.execute("UPDATE ladderdb_dictionaries SET language = 'it_IT', revision = 1")
    connection.close()
    assert words.hint("verde", "mende").next == "vende"
    assert words.hint("slat", "glut").next == "slut"


def test_function_words_are_ends_only_when_no_other_pair_is_left(load):
    assert shown(load("but bot fot for").puzzles(steps=3)) == {"but", "bot", "fot", "for"}
    words = load("she shy sky bold cold cord")
    for seed in range(5):
        found = words.puzzles(steps=2, count=2, length="3-4", seed=seed)
        assert [it.solution[1] for it in found] == ["cold", "shy"]


@pytest.mark.parametrize("others", [0, 300], ids=["in bulk", "alone"])
def test_an_unfit_word_joins_only_a_pair_that_was_given_and_has_no_other_way(load, others):
    filler = map("".join, itertools.islice(itertools.product("qvwxyzj", repeat=3), others))
    words = load({"bug": 5, "bum": 9, "hum": 5, "hug": None} | dict.fromkeys(filler))
    words.tag("ends", ["bug", "hum"])
    given = [{"start": "bug", "end": "hum"}]
    assert "hug" in shown(words.puzzles(steps=2, ends="ends"))
    assert "hug" in shown(words.puzzles(**given[0])) & shown(words.repair(given))
    words.hide(["hug"])
    with pytest.raises(ladderdb.NoLadderError):
        words.puzzles(steps=2, ends="ends")
    assert "bum" in shown(words.puzzles(**given[0])) & shown(words.repair(given))


def test_the_list_follows_a_dictionary_that_keeps_case(load):
    words = load({word.upper(): count for word, count in FORK.items()}, keep_case=True)
    assert words.hint("SLAT", "GLUT").next == "GLAT"


@pytest.mark.parametrize(
    "code", [it for it in sorted(catalog.known_codes()) if catalog.profile(it).hidden]
)
def test_the_shipped_forms_keep_up_with_each_languages_file(code):
    """If this fails, run scripts/build_offensive.py."""
    profile = catalog.profile(code)
    forms = set((catalog.DATA / "offensive" / f"{code}.txt").read_text("utf-8").split())
    assert hiding.marks(profile, (), None, Letters()) < forms
    assert forms.isdisjoint(profile.harmless.split())
