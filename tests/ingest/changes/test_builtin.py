"""The built-in English list, and the default database that needs no set-up."""

import gzip
import shutil
from pathlib import Path

import pytest

import ladderdb
from ladderdb._ingest.wordlists.builtin import base_words, clues, hidden_words, word_list
from ladderdb._store.locations import default_path


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    path = tmp_path_factory.mktemp("builtin") / "english.db"
    with ladderdb.Database(path, create=True) as db:
        db.dictionary("english", create=True).load(builtin="english")
    return path


@pytest.fixture
def home(indexed):
    """A default database in which the list has been indexed already."""
    Path(default_path()).parent.mkdir(parents=True)
    shutil.copy(indexed, default_path())


def test_the_first_solve_needs_no_set_up_and_the_second_no_indexing(run):
    first, second = run("solve cold warm"), run("solve cold warm")
    assert first.out == second.out == "cold cord card ward warm\n"
    assert ("Indexing" in first.err, second.err) == (True, "")


def test_a_mistyped_dictionary_or_a_listing_creates_nothing(run):
    assert run("solve cold warm --dict englsh").code == 3
    assert run("list --json").json == {"dictionaries": []}
    assert not Path(default_path()).parent.exists()


def test_another_database_has_no_stand_in(run):
    run("db migrate --db other.db")
    assert run("solve cold warm --db other.db --json").json["error"]["code"] == "unknown_dictionary"
    assert run("solve cold warm --db other.db --dict english").code == 3


def test_queries_and_edits_use_english_until_default_is_loaded(run, home):
    assert run("add blorp --json").json["dictionary"] == "english"
    assert "will now use" in run("load -", stdin=b"cold\nbold\n").err
    assert run("neighbors cold").out == "bold\n"
    assert run("lookup blorp").code == 3
    assert run("lookup blorp --dict english").code == 0


def test_a_bare_undo_never_takes_back_the_built_in_list_that_nobody_asked_for(run, home):
    assert "no change left to undo" in run("undo").err
    run("remove cord")
    assert [run("undo").code for _ in range(2)] == [0, 3]
    assert run("solve cold warm").out == "cold cord card ward warm\n"


def test_a_bare_undo_takes_back_a_first_load_that_was_asked_for(run):
    run("load -", stdin=b"cat")
    assert run("undo --json").json["removed"] == 1


def test_no_slur_is_offered(home):
    with ladderdb.Database() as db:
        english = db.dictionary()
        offered = {word for ladder in english.solve_all("black", "white") for word in ladder}
        shorter = english.solve("black", "white", rules=ladderdb.Rules(include_hidden=True))
        assert offered.isdisjoint(hidden_words())
        assert shorter.steps == english.solve("black", "white").steps - 1


def test_hide_builtin_applies_the_list_to_any_dictionary(make):
    words = make("cat Turd turf", keep_case=True)
    assert words.hide(builtin=True).changed == 1
    assert [words.lookup(word).hidden for word in ("Turd", "turf")] == [True, False]


@pytest.fixture(scope="module")
def frequencies():
    lines = gzip.decompress(word_list("english").read_bytes()).decode().splitlines()
    return {word: float(frequency) for word, frequency in map(str.split, lines)}


def test_the_list_is_clean_and_carries_its_notices(frequencies):
    assert 75_000 < len(frequencies) < 85_000
    assert frequencies.keys().isdisjoint({"cs", "ts", "b", "London", "london", "cat's"})
    assert "Kevin Atkinson" in word_list("english").with_name("SCOWL-COPYRIGHT.txt").read_text()
    assert "Wolf Garbe" in word_list("english").with_name("SYMSPELL-COPYRIGHT.txt").read_text()


def test_common_words_outrank_rare_ones_in_either_spelling(frequencies):
    in_order = ["the", "time", "cold", "zoo", "pends"]
    assert sorted(in_order, key=frequencies.get, reverse=True) == in_order
    assert min(frequencies[word] for word in ("color", "colour", "colors", "favorite")) >= 85


@pytest.mark.parametrize("top", [50, 500, 5000])
def test_top_admits_about_as_many_words_as_it_says(frequencies, top):
    ranked = sorted(frequencies.values(), reverse=True)
    assert sum(frequency >= ranked[top - 1] for frequency in ranked) <= top * 1.02


@pytest.mark.parametrize(
    ("floor", "released"),
    [(90, 4012), (80, 11107), (65, 40186), (60, 45081), (50, 63373), (45, 69297), (40, 79599)],
)
def test_min_frequency_admits_about_as_many_words_as_in_release_1(frequencies, floor, released):
    admitted = sum(frequency >= floor for frequency in frequencies.values())
    assert admitted == pytest.approx(released, rel=0.05)


def test_dictionary_forms_are_told_from_inflected_ones(frequencies):
    base = base_words()
    assert {"cat", "save", "glass", "mouse", "go"} <= base < frequencies.keys()
    assert base.isdisjoint({"cats", "saved", "saving", "sales", "mice", "went", "john"})


def test_a_load_into_english_merges_with_it_even_before_the_first_query(run):
    assert run("load - --dict english --json", stdin=b"blorp").json["words"] > 75_000


def test_within_clued_keeps_to_the_words_that_have_a_clue(run, home):
    everything = set(run("neighbors cold").out.split())
    clued = set(run("neighbors cold --within clued").out.split())
    assert {"gold", "colt"} <= clued == everything & clues().keys() < everything


def test_a_list_without_clued_is_told_how_to_get_it_and_keeps_its_edits(run, home):
    for edit in ("untag clued --all", "remove gold", "unhide turd"):
        assert run(edit).code == 0
    refused = run("neighbors cold --within clued")
    assert (refused.code, "with --builtin a tag" in refused.err) == (3, True)
    assert run("tag clued --builtin --json").json["changed"] == len(clues()) - 1
    assert "bold" in run("neighbors cold --within clued").out.split()
    assert run("lookup gold").code == 3
    assert run("lookup turd --json").json["hidden"] is False


def test_tag_builtin_applies_a_built_in_tag_to_any_dictionary(make):
    words = make("cat cats wold")
    assert (words.tag("clued", builtin=True).changed, words.lookup("wold").tags) == (2, ())
    with pytest.raises(ladderdb.InvalidInputError, match="only base and clued"):
        words.tag("easy", builtin=True)
