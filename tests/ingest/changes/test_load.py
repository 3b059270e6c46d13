"""Loading, from the file to what is stored and reported."""

import gzip
from pathlib import Path

import pytest

import ladderdb


def loaded(cli, content, flags=""):
    Path("list.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return cli(f"load list.txt {flags}")


@pytest.mark.parametrize(
    "content",
    [
        "cat\r\ncot\r\ncog\r\n",
        "\ufeffCAT\nCot\ncog",
        "  cat \r\r\tcot\n\n cog\n",
        "cat, cot, cog",
        "cat cot cog",
        "My Tournament List (2026). 3 words.\n\nCAT\nCOT\nCOG\n",
        "# by plays\n5400 CAT\n3100 COT\n20 COG\n",
        "cat\ncot\ncog\n".encode("utf-16"),
        gzip.compress(b'["cat", "cot", "cog"]', mtime=0),
    ],
)
def test_an_ordinary_file_gives_the_words_of_a_clean_one(cli, content):
    assert loaded(cli, content, "--json").json["words"] == 3
    assert cli("solve CAT cog").out == "cat cot cog\n"


def test_another_encoding_is_an_error_until_it_is_named(cli):
    failed = loaded(cli, b"bar\nb\xe4r\n")
    assert failed.code == 2
    assert "line 2" in failed.err.lower()
    assert "--encoding" in failed.err
    assert loaded(cli, b"bar\nb\xe4r\n", "--encoding latin-1").code == 0
    assert cli("solve bar bär").out == "bar bär\n"


def test_names_can_be_left_out(cli):
    loaded(cli, "tin\nTim\naim\n", "--skip-capitalized")
    assert cli("solve tin aim").code == 1


def test_the_report_says_what_was_skipped_and_how_to_keep_it(cli):
    result = loaded(cli, "cat\nCat\ncot\ncat's\nco-op\nc\x1b[2Jt\n")
    assert "2 kept" in result.out
    assert "1 duplicates" in result.out
    assert "3 skipped" in result.out
    assert '"cat\'s" (line 4)' in result.out
    assert "--allow" in result.out
    assert "1 capitalised" in result.out
    assert "\x1b" not in result.out
    assert "will now use 'default'" in result.err
    assert "will now use" not in loaded(cli, "dog").err


def test_standard_input_and_several_files_merge(cli):
    Path("a.txt").write_text("cat\ncot\n")
    report = cli("load a.txt - --json", stdin=b"cot\ncog\n").json
    assert [report[key] for key in ("words", "added", "duplicates", "skipped")] == [3, 3, 1, 0]


def test_a_load_merges_unless_it_replaces(make):
    words = make("cat cot warm")
    merged = words.load(["cot", "cog"])
    assert (merged.words, merged.added, merged.removed) == (4, 1, 0)
    replaced = words.load(["cat", "bat"], replace=True)
    assert (replaced.words, replaced.added, replaced.removed) == (2, 1, 3)
    assert (words.match("???"), words.match("????")) == (["bat", "cat"], [])


def test_duplicates_take_the_largest_frequency_and_a_later_load_overwrites_it(make):
    words = make({"cat": 5, "CAT": 2**40, "cot": 3, "cog": 0.5})
    assert words.lookup("cat").frequency == 2**40
    words.load({"cat": 1, "cot": None})
    assert [words.lookup(word).frequency for word in ("cat", "cot", "cog")] == [1, 3, 0.5]


def test_frequencies_only_adds_no_word(make):
    words = make("cat cot")
    report = words.load({"cat": 9, "dog": 8, "horse": 7}, frequencies_only=True)
    assert (report.words, report.added) == (2, 0)
    assert (words.lookup("cat").frequency, "dog" in words, "horse" in words) == (9, False, False)
    with pytest.raises(ladderdb.InvalidInputError, match="ranked=True"):
        words.load(["cat"], frequencies_only=True)


def test_a_dry_run_reports_what_a_real_one_then_does(make):
    words = make("cat cot")
    for options in ({}, {"replace": True}):
        before = words.match("???")
        rehearsed = words.load(["cot", "cog", "cog", "c3"], dry_run=True, **options)
        assert words.match("???") == before
        real = words.load(["cot", "cog", "cog", "c3"], **options)
        assert vars(rehearsed) == vars(real) | {"dry_run": True, "change": None}


def test_a_hidden_mark_outlives_replace_and_new_settings(make):
    words = make("cat Chat cot", keep_case=True)
    words.hide(["Chat"])
    words.load(["cat"], replace=True)
    words.load(["cat", "Chat"], replace=True, keep_case=False, letters="ch")
    assert words.lookup("chat").hidden
    assert words.neighbors("cat") == []


BAD_LOADS = [
    ("missing.txt", 3),
    (".", 2),
    ("binary.dat", 2),
    ("empty.txt", 2),
    ("junk.txt", 2),
    ("good.txt missing.txt", 3),
    ("good.txt junk.txt --strict", 2),
    ("good.txt --format xml", 2),
    ("good.txt --encoding klingon", 2),
    ("good.txt --builtin english", 2),
    ("--builtin latin", 2),
    ("", 2),
]


@pytest.fixture
def lists():
    Path("binary.dat").write_bytes(bytes(range(256)))
    Path("empty.txt").write_text("\n")
    Path("junk.txt").write_text("123\n4+5\n")
    Path("good.txt").write_text("dog\n")


@pytest.mark.parametrize(("arguments", "code"), [*BAD_LOADS, ("good.txt --dry-run", 0)])
def test_a_load_that_stores_nothing_creates_nothing(run, lists, tmp_path, arguments, code):
    assert run(f"load {arguments} --db new.db").code == run(f"load {arguments}").code == code
    assert not list(tmp_path.rglob("*.db*"))


def test_a_failed_replace_leaves_the_old_words(cli, make, lists, db):
    words = make("cat cot")
    for arguments, code in BAD_LOADS:
        assert cli(f"load {arguments} --replace").code == code
        assert cli(f"load {arguments} --dict other").code == code
    assert words.match("???") == ["cat", "cot"]
    assert [info.name for info in db.dictionaries()] == ["default"]


def test_progress_is_reported(make):
    calls = []
    make("cat warm", progress=lambda *call: calls.append(call))
    assert ("Indexing", 1, 2) in calls


def test_a_hidden_mark_follows_its_word_when_case_comes_to_be_kept(make):
    words = make("CAT COT")
    words.hide(["COT"])
    words.load(["CAT", "COT", "cOt"], replace=True, keep_case=True)
    assert words.match("???") == ["CAT"]


def test_letter_flags_add_up(cli):
    loaded(cli, "cat", "--letters ch --letters ll,rr --allow - --allow +")
    [info] = cli("list --json").json["dictionaries"]
    assert (info["letters"], info["allow"]) == (["ch", "ll", "rr"], "+-")


def test_a_string_is_not_taken_for_true(make):
    words = make("cat", progress=None)
    with pytest.raises(ladderdb.InvalidInputError, match="True or False"):
        words.load(["dog"], replace="no")
    assert "cat" in words
