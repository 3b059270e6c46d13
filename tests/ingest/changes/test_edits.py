"""Edits in place: whatever their order, the answers are those of a fresh graph."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import ladderdb
from ladderdb._store import bulk
from ladderdb._store.schema import CROWD

import oracle


def figures(stats):
    return {key: value for key, value in vars(stats).items() if key != "by_length"}


@pytest.fixture
def no_rebuilds(monkeypatch):
    """Call it to have any later indexing of a whole length fail the test."""
    return lambda: monkeypatch.setattr(bulk, "rebuild", lambda *_: pytest.fail("rebuilt"))


def test_one_word_joins_and_parts_two_others_without_a_rebuild(make, no_rebuilds):
    words = make("cat cog dog")
    no_rebuilds()
    assert (words.count("cat", "dog"), words.stats().components) == (0, 2)
    assert words.add(["cot"]).changed == 1
    assert (words.solve("cat", "dog").steps, words.stats().components) == (3, 1)
    assert words.remove(["cot"]).words == 3
    assert (words.count("cat", "dog"), words.stats().components) == (0, 2)


def test_a_split_component_is_still_called_disconnected(make):
    words = make("bat cat cot cog dog")
    words.remove(["cot"])
    with pytest.raises(ladderdb.NoLadderError) as error:
        words.solve("bat", "dog")
    assert error.value.reason == "disconnected"


def test_a_pattern_may_become_crowded_and_cease_to_be(make, db, no_rebuilds):
    row = ["中" + chr(0x4E00 + n) for n in range(CROWD + 2)]
    words = make([*row[: CROWD - 1], "英一"])
    no_rebuilds()
    for size in (CROWD, CROWD + 1, CROWD + 2):
        words.add([row[size - 1]])
        assert words.neighbors(row[0]) == [*row[1:size], "英一"]
        assert db.check().ok
    for size in (CROWD + 1, CROWD, CROWD - 1):
        words.remove([row[size]])
        assert words.neighbors(row[0]) == [*row[1:size], "英一"]
        assert db.check().ok


def test_edits_count_only_what_they_change(make):
    words = make("cat cot")
    assert words.add(["CAT", "dog", "Dog"]).changed == 1
    removed = words.remove(["cot", "emu"])
    assert (removed.changed, removed.absent, removed.words) == (1, ("emu",), 2)
    assert [words.hide(["cat"]).changed, words.hide(["cat"]).changed] == [1, 0]
    assert [words.unhide(["cat", "dog"]).changed, words.lookup("cat").hidden] == [1, False]


def test_a_mark_waits_for_its_word(make):
    words = make("cat")
    assert words.hide(["cot"]).absent == ("cot",)
    words.add({"cot": 4})
    assert words.lookup("cot") == ladderdb.Word(
        word="cot", frequency=4, hidden=True, spellings=("cot",)
    )


def test_one_bad_word_stops_the_whole_edit(make):
    words = make("cat")
    with pytest.raises(ladderdb.InvalidInputError, match="allow='-'"):
        words.add(["cot", "co-op"])
    for edit in (words.add, words.remove, words.hide, words.unhide):
        with pytest.raises(ladderdb.InvalidInputError, match="collection"):
            edit("cat")
    assert words.match("???") == ["cat"]


def test_edits_from_the_command_line(cli):
    Path("more.txt").write_text("cog 5\ndog 70\nco-op 3\n")
    assert cli("add cat cot --json").json["words"] == 2
    added = cli("add --file more.txt")
    assert (added.out, "co-op" in added.err) == ("Added 2 words. 'default' has 4 words.\n", True)
    assert cli("lookup dog --json").json["frequency"] == 70
    assert cli("hide --file - --json", stdin=b"cot\n").json["changed"] == 1
    assert cli("solve cat dog").code == 1
    assert cli("unhide cot").code == cli("solve cat dog").code == 0
    assert "'emu'" in cli("remove cot emu").err
    assert [cli(name).code for name in ("add", "remove", "hide", "unhide")] == [2] * 4


def test_only_a_good_add_creates_a_database(run):
    assert run("add co-op --db new.db").code == 2
    assert run("remove cat --db new.db").code == run("hide cat --db new.db").code == 3
    assert not Path("new.db").exists()


def test_many_small_edits_keep_the_index_whole(make, db):
    rng = random.Random(3)
    listed = set(oracle.random_words(rng, 70, "abcde", (4,)))
    words = make(sorted(listed))
    for _ in range(25):
        gone, new = rng.sample(sorted(listed), 3), oracle.random_words(rng, 4, "abcde", (4,))
        listed = listed - set(gone) | set(new)
        words.remove(gone)
        words.add(new)
        assert db.check().problems == ()
    assert figures(words.stats()) == oracle.figures(oracle.graph(listed))


@pytest.mark.parametrize("alphabet", ["abcdef", "".join(map(chr, range(0x4E00, 0x4E00 + 90)))])
def test_many_words_at_once_are_merged_without_a_rebuild(make, db, no_rebuilds, alphabet):
    rng, length = random.Random(4), 5 if alphabet.isascii() else 2

    def some(count):
        # With Chinese, a few first letters make crowded patterns.
        return {
            alphabet[rng.randrange(4)] + word[1:]
            for word in oracle.random_words(rng, count, alphabet, (length,))
        }

    listed = some(420)
    words = make(sorted(listed))
    no_rebuilds()
    for turn in range(6):
        new, gone = some(40), rng.sample(sorted(listed), 30) if turn > 2 else []
        listed = listed - set(gone) | new
        words.remove(gone)
        words.add(new)
        assert db.check().problems == ()
    assert figures(words.stats()) == oracle.figures(oracle.graph(listed))


def test_a_merge_writes_only_the_rows_that_change(tmp_path):
    with ladderdb.Database(tmp_path / "words.db", create=True) as db:
        words = db.dictionary(create=True)
        words.load(oracle.random_words(random.Random(5), 900, "abcdefgh", (5,)))
        with closing(sqlite3.connect(tmp_path / "words.db")) as spy:
            spy.execute("CREATE TABLE written (word)")
            for event, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")):
                spy.execute(
                    f"CREATE TRIGGER on_{event} AFTER {event} ON ladderdb_words "
                    f"BEGIN INSERT INTO written VALUES ({row}.word); END"
                )
            before = set(spy.execute("SELECT * FROM ladderdb_words"))
            words.load(oracle.random_words(random.Random(6), 30, "abcdefgh", (5,)))
            changed = {row[2] for row in set(spy.execute("SELECT * FROM ladderdb_words")) - before}
            assert {word for (word,) in spy.execute("SELECT word FROM written")} == changed
            assert 25 < len(changed) < 300


@pytest.mark.parametrize("letters", ["", "ab,ch"])
def test_the_size_of_a_loads_batches_changes_no_row(tmp_path, monkeypatch, letters):
    rng = random.Random(7)
    counted = oracle.random_frequencies(rng, oracle.random_words(rng, 300, "abché", (3, 4)))

    def rows(name):
        with ladderdb.Database(tmp_path / name, create=True) as db:
            words = db.dictionary(create=True)
            words.load(counted, list(counted), fold="accents", letters=letters)
        with closing(sqlite3.connect(tmp_path / name)) as file:
            tables = ("ladderdb_words", "ladderdb_patterns")
            return [file.execute(f"SELECT * FROM {it}").fetchall() for it in tables]

    whole = rows("whole.db")
    monkeypatch.setattr(bulk, "_ROWS_PER_BATCH", 7)
    monkeypatch.setattr("ladderdb._ingest.wordlists.wordlist._WORDS_BEFORE_SORTING", 7)
    assert rows("batched.db") == whole
