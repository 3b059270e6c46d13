"""What counts as a word, and what the report says of the rest."""

import pytest

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.reports import Skipped

from ingest.wordlists.loading import load, read_list


@pytest.mark.parametrize(
    ("text", "letters", "expected"),
    [
        (
            "schon scho\u0308n Maße masse made",
            Letters(),
            {4: ["made", "maße"], 5: ["masse", "schon", "schön"]},
        ),
        ("KIR KİR", Letters(locale="tr"), {3: ["kir", "kır"]}),
        ("ΟΔΟΣ ΣΟΣ", Letters(), {3: ["σος"], 4: ["οδος"]}),
        ("பால் கல்", Letters(), {2: ["கல்", "பால்"]}),
        ("हिंदी น้ำ 中文", Letters(), {2: ["हिंदी", "น้ำ", "中文"]}),
        ("chad mad", Letters(sequences=("ch",)), {3: ["chad", "mad"]}),
        ("п’ять п'ять", Letters(allow="'"), {5: ["п'ять"]}),
        ("ACGT acgt", Letters(keep_case=True), {4: ["ACGT", "acgt"]}),
    ],
)
def test_words_are_normalised_and_measured_in_letters(text, letters, expected):
    words = read_list(text.replace(" ", "\n"), letters=letters)
    assert {length: words.take(length)[0] for length in words.lengths()} == expected


def test_skips_are_counted_by_reason_with_the_first_of_each():
    words = read_list("cat\n\nit's\nx-ray\n", "dog\nhe's\n")
    name = "the stream given"
    assert words.skips == (
        Skipped(
            reason="has an apostrophe",
            count=2,
            example="it's",
            source=name,
            line=3,
            flag='--allow "\'"',
        ),
        Skipped(
            reason="has a hyphen", count=1, example="x-ray", source=name, line=4, flag='--allow "-"'
        ),
    )


def test_the_suggested_flag_keeps_what_was_allowed_already():
    assert read_list("cat\nx-ray's\n", letters=Letters(allow="-")).skips[0].flag == '--allow "\'-"'


def test_a_word_may_have_255_letters_and_no_more():
    words = read_list(f"{'a' * 255}\n{'a' * 256}\nx{chr(0x301) * 1000}\n")
    assert words.lengths() == [255]
    assert [(skip.reason, skip.count, skip.flag) for skip in words.skips] == [("too long", 2, None)]


def test_control_characters_are_never_kept_or_shown_raw():
    text = "cat\ncot\n\x1b[2Jdog\nb\x85g\nb\0g\n"
    (skip,) = read_list(text).skips
    assert (skip.count, skip.example, skip.flag) == (3, "\\x1b[2Jdog", None)
    with pytest.raises(InvalidInputError, match=r"line 3.*--strict") as caught:
        read_list(text, strict=True)
    assert str(caught.value).isprintable()


def test_capitalised_entries_are_counted_or_left_out():
    assert read_list("tin\nTim\nÄrger\naim\nTim's\n").capitalized == 2
    words = read_list("tin\nTim\naim\n", skip_capitalized=True)
    assert words.take(3)[0] == ["aim", "tin"]
    assert [(skip.reason, skip.example) for skip in words.skips] == [("capitalised", "Tim")]


def test_duplicates_across_sources_take_the_largest_frequency():
    words = read_list("cat,-5\ncot,30\n", "CAT\ndog\n", "cot,7\ncat,-9\n")
    assert words.entries == 6
    assert words.take(3) == (["cat", "cot", "dog"], [-5, 30, None])
    assert (words.kept, words.duplicates, words.with_frequency) == (3, 3, 2)


def test_ranked_counts_down_from_the_number_of_entries():
    words = read_list("# commonest first\nthe\n\nit's\ncat\nthe\n", ranked=True)
    assert words.take(3) == (["cat", "the"], [2, 4])


def test_spellings_are_kept_and_judged_by_their_folded_form():
    letters = Letters().overridden(fold="accents,œ=oe,-=")
    found, words = load("Père\npere\ncœur\nx-ray\n--\nit's\n", letters=letters)
    assert list(found) == ["pere", "père", "x-ray", "cœur"]
    assert words.lengths() == [4, 5]
    assert [skip.reason for skip in words.skips] == ["folds to nothing", "has an apostrophe"]


def test_longer_words_are_counted_and_are_no_fault():
    found, words = load("cat,5\nHorse,9\ncot,2\nponies,4\n", max_length=4, strict=True)
    assert (found, words.capitalized) == ({"cat": 5, "cot": 2}, 0)
    (skip,) = words.skips
    assert (skip.reason, skip.count, skip.line) == ("longer than 4 letters", 2, 2)
    assert skip.flag == "--max-length 5"


@pytest.mark.parametrize("bad", [0, -1, 2.5, True, "4"])
def test_a_longest_length_is_a_whole_number(bad):
    with pytest.raises(InvalidInputError, match="--max-length must be"):
        load("cat", max_length=bad)


def test_one_empty_source_fails_them_all():
    with pytest.raises(InvalidInputError, match="no words"):
        read_list("cat\n", "\n")
