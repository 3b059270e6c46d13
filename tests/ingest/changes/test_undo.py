"""Undo among later changes: which words and settings go back, and which are kept.

These rules are the same on both engines, so only SQLite is used.
"""

import io
import json

import pytest

import ladderdb

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def load(words, listed, *, language=None, **more):
    """Load an export, which brings a language, marks or notices without any other file."""
    rows = [{"word": it} for it in listed.split()]
    export = {"ladderdb_export": 2, "settings": {"language": language}, "words": rows, **more}
    return words.load(io.StringIO(json.dumps(export)))


def exported(words):
    words.export(text := io.StringIO(), format="json")
    return json.loads(text.getvalue())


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


def test_a_change_of_which_some_words_were_kept_counts_as_undone(make):
    words = make("cat")
    added = words.add(["cot", "cog"]).change
    words.hide(["cog"])
    assert (words.undo(added, message="too soon").kept, undone(words)) == (("cog",), {added})
    assert words.history().changes[0].message == "too soon"


def test_undoing_a_first_load_takes_its_words_and_marks_but_not_what_came_before_or_after(db):
    words = db.dictionary(create=True)
    words.hide(["emu"])
    first = load(words, "cat cot emu horse ox", hidden=["absent"]).change
    words.add(["cog", "zebra"])
    words.hide(["cot"])
    words.undo(words.remove(["cat"]).change)
    undo = words.undo(first)
    assert (undo.removed, undo.kept) == (4, ("cot",))
    left = exported(words)
    assert [it["word"] for it in left["words"]] == ["cog", "cot", "zebra"]
    assert left["hidden"] == ["cot", "emu"]


def test_an_undo_whose_change_has_been_pruned_can_itself_be_undone(db, make):
    words = make("cat")
    words.add(["cot"])
    undo = words.undo().change
    db.prune(keep=1)
    redo = words.undo(undo).change
    assert (words.undo(redo).removed, words.undo(undo + 2).added) == (1, 1)
    db.prune(keep=0)
    with pytest.raises(ladderdb.NotFoundError, match="pruned from the history of 'default'"):
        words.undo(undo + 3)


def test_a_language_goes_back_unless_a_later_change_in_force_set_another(db):
    words = db.dictionary(create=True)
    load(words, "cat", language="en")
    french = load(words, "mot", language="fr").change
    words.add(["cot"])
    undo = words.undo(french)
    assert (words.info().language, words.match("???")) == ("en", ["cat", "cot"])
    words.undo(undo.change)
    load(words, "gat", language="ca")
    words.undo(french)
    assert (words.info().language, words.match("???")) == ("ca", ["cat", "cot", "gat"])


def test_a_language_can_be_undone_beneath_later_letter_settings_which_stay(db):
    words = db.dictionary(create=True)
    load(words, "cat")
    french = load(words, "mot", language="fr").change
    for fold in ("accents", "y=i"):
        words.load(["cat", "mot"], replace=True, fold=fold)
    assert words.undo(french).removed == 1
    assert (words.info().fold, words.match("???")) == ("y=i", ["cat"])


def test_only_words_and_marks_that_fit_later_letter_settings_come_back(db, make):
    words = make("cat Cog cot père", keep_case=True)
    words.hide(["emu", "Emu"])
    unhidden = words.unhide(["emu", "Emu"]).change
    removed = words.remove(["Cog", "cot", "père"]).change
    words.load(["cat"], replace=True, keep_case=False, fold="accents")
    assert words.undo(removed).kept == ("Cog", "père")
    assert words.undo(unhidden).kept == ("Emu",)
    assert (words.match("???"), exported(words)["hidden"]) == (["cat", "cot"], ["emu"])
    assert db.check().ok


def test_the_notices_of_a_later_load_outlast_an_undo(db):
    words = db.dictionary(create=True)
    first = load(words, "cat", notices={"first": "1"}).change
    mistake = load(words, "cot", notices={"mistake": "2"}).change
    words.hide(["cat"])
    undo = words.undo(mistake)
    assert exported(words)["notices"] == {"first": "1"}
    words.undo(undo.change)
    load(words, "cog", notices={"later": "3"})
    words.undo(mistake)
    words.undo(first)
    assert {"first", "later"} <= exported(words)["notices"].keys()


def test_a_change_of_settings_alone_counts_as_undone(db):
    words = db.dictionary(create=True)
    load(words, "cat")
    french = load(words, "cat", language="fr").change
    words.undo(french)
    assert (words.info().language, undone(words)) == (None, {french})


def test_the_undo_of_a_pruned_change_keeps_the_words_that_it_touched(db, make):
    words = make("cat")
    added = words.add(["cot"]).change
    words.hide(["cot"])
    unhidden = words.undo().change
    words.undo(added)
    db.prune(keep=2)
    assert words.undo(unhidden).kept == ("cot",)
