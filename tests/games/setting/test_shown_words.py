"""Which words a puzzle, its solution and its hints may show."""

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
