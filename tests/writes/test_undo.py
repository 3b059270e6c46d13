"""Undo among later changes: which words and settings go back, and which are kept.

These rules are the same on both engines, so only SQLite is used.
"""

import pytest

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def undone(words):
    return {it.number for it in words.history().changes if it.undone}


def test_a_change_that_was_undone_and_redone_can_be_undone_again(make):
    words = make("cat")
    added = words.add(["cot"]).change
    for _ in range(2):
        undo = words.undo(added)
        assert (undo.removed, undo.kept, "cot" in words) == (1, (), False)
        redo = words.undo(undo.change)
        assert (redo.added, "cot" in words) == (1, True)
    assert undone(words) == {3, 5}


@pytest.mark.parametrize("turns", [1, 2, 3, 4])
def test_undos_of_an_earlier_change_keep_a_word_only_while_they_are_odd_in_number(make, turns):
    words = make("cat")
    number = words.add(["cot"]).change
    words.hide(["cot"])
    unhidden = words.undo().change
    for _ in range(turns):
        number = words.undo(number).change
    assert words.undo(unhidden).kept == (("cot",) if turns % 2 else ())


def test_a_change_that_later_ones_wholly_cover_can_be_undone_once_they_are(make):
    words = make("cat")
    added = words.add(["cot"]).change
    words.hide(["cot"])
    covered = words.undo(added)
    assert (covered.change, covered.kept, undone(words)) == (None, ("cot",), set())
    words.undo()
    assert words.undo(added).removed == 1
