"""`extract` reads the layouts that no format covers."""

import pytest

from ladderdb._model.errors import InvalidInputError

from ingest.wordlists.loading import bare, load

KEYBOARD = "dictionary=main:en,locale=en\n word=cat,f=200\n\n word=cot,f=120\n"


@pytest.mark.parametrize(
    ("content", "pattern", "expected"),
    [
        (KEYBOARD, r"word=([^,]+),f=(\d+)", {"cat": 200, "cot": 120}),
        ("The cat; a cot.\n", r"\w{3}", bare("the cat cot")),
        ("cat cot\n", r"\w*", bare("cat cot")),
        ("<w>cat</w><w>cot</w>\n", "<w>(.*?)</w>", bare("cat cot")),
        ("cat:1\ncot\ncog:2\n", r"(\w+)(?::(\d+))?", {"cat": 1, "cot": None, "cog": 2}),
        ("n=9 w=cat\n", r"(?=.*w=(\w+))n=(\d+)", {"cat": 9}),
        ('{"ladderdb_export": "cat"}', r': "(\w+)', bare("cat")),
        (["w=cat", "w=cot"], r"=(\w+)", bare("cat cot")),
    ],
)
def test_each_match_gives_a_word(content, pattern, expected):
    assert load(content, extract=pattern)[0] == expected


def test_lines_without_a_match_are_counted_but_blank_ones_are_not():
    (skip,) = load(KEYBOARD + "end\n", extract=r"word=(\w+)")[1].skips
    assert (skip.reason, skip.count, skip.line) == ("a line without a match", 2, 1)
    with pytest.raises(InvalidInputError, match="--strict"):
        load(KEYBOARD, extract=r"word=(\w+)", strict=True)


def test_what_is_extracted_is_judged_like_any_entry():
    found, words = load("w=cat f=9\nw=x-y f=3\nw=cot f=many\n", extract=r"w=(\S+) f=(\S+)")
    assert found == {"cat": 9}
    assert [skip.line for skip in words.skips] == [2, 3]


def test_ranks_replace_extracted_frequencies():
    assert load("cat=1 cot=x\n", extract=r"(\w+)=(\w+)", ranked=True)[0] == {"cat": 2, "cot": 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"extract": "(cat"}, "not one: missing"),
        ({"extract": r"\p{L}+"}, "bad escape"),
        ({"extract": "[[:alpha:]]+"}, "no class"),
        ({"extract": "a{99999999999}"}, "not one"),
        ({"extract": ""}, "takes a regular expression"),
        ({"extract": b"cat"}, "takes a regular expression"),
        ({"extract": "dog"}, "without a match.*Check the pattern"),
        ({"extract": "cat", "column": 1}, "Leave out --column"),
        ({"extract": "cat", "format": "csv"}, "Leave out --format"),
    ],
)
def test_a_pattern_that_cannot_work_is_refused(options, message):
    with pytest.raises(InvalidInputError, match=message):
        load("cat\n", **options)
