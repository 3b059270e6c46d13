"""Our translations are whole, and a user's own wording is checked and laid over them."""

import tomllib

import pytest
from babel import Locale

import ladderdb
from ladderdb._games.publishing import wording
from ladderdb._games.publishing.wording import (
    chosen_wording,
    placeholders,
    read_wording,
    translation,
)


def faults(document):
    """What a translation lacks, beside English."""
    rule = Locale.parse(document["language"], sep="-").plural_form
    counts = {}
    for count in range(200):
        counts.setdefault(rule(count), []).append(count)
    for table in ("game", "sheet"):
        for key, model in getattr(translation("en"), table).items():
            entry = document[table].get(key)
            if entry is None:
                yield f"{table}.{key} is missing"
            elif isinstance(model, str):
                if placeholders(entry) != placeholders(model):
                    yield f"{table}.{key} has other placeholders"
            elif isinstance(entry, str) or not counts.keys() <= entry.keys():
                yield f"{table}.{key} lacks a plural form"
            else:
                for category, form in entry.items():
                    # A form for a single number may spell it out, and French `one` is 0 and 1.
                    spare = {"count"} if len(counts.get(category, "")) in (1, 2) else set()
                    if placeholders(form) | spare != placeholders(model) | spare:
                        yield f"{table}.{key} has other placeholders"


@pytest.mark.parametrize("code", wording.translations())
def test_a_translation_has_every_entry_placeholder_and_plural(code):
    document = read_wording(wording.FOLDER / f"{code}.toml")
    assert list(faults(document)) == []
    assert (document["language"], document["direction"]) == (code, Locale(code).text_direction)


def test_the_check_of_translations_finds_each_kind_of_fault():
    document = tomllib.loads((wording.FOLDER / "en.toml").read_text(encoding="utf-8"))
    del document["sheet"]["name"]
    document["sheet"]["avoid"] = "Do not use them."
    document["sheet"]["other_answers"] = {"one": "Another.", "other": "Others."}
    document["sheet"]["steps"] = {"other": "{count} steps"}
    assert sorted(faults(document)) == [
        "sheet.avoid has other placeholders",
        "sheet.name is missing",
        "sheet.other_answers has other placeholders",
        "sheet.steps lacks a plural form",
    ]


def own(tmp_path, text, encoding="utf-8"):
    (tmp_path / "own.toml").write_text(text, encoding=encoding, newline="")
    return read_wording(tmp_path / "own.toml")


def test_a_file_overrules_only_its_own_entries(tmp_path):
    text, notes = chosen_wording("en_GB", own(tmp_path, '[sheet]\r\nname = "Pupil"', "utf-8-sig"))
    assert (text.sheet["name"], text.sheet["answers"], notes) == ("Pupil", "Answers", [])
    assert text.date("2027-03-02") == "2 March 2027"


def test_english_dates_have_one_style_on_a_sheet_and_in_the_game():
    for code, locale, date in [
        ("en", "en-GB", "2 March 2027"),
        ("en_US", "en-US", "March 2, 2027"),
    ]:
        text, _ = chosen_wording(code)
        assert (text.for_game()["locale"], text.date("2027-03-02")) == (locale, date)


def test_a_new_language_has_its_own_plurals_dates_and_direction(tmp_path):
    steps = '[sheet]\nsteps = { one = "krok", few = "{count} kroky", other = "{count} kroků" }'
    czech, notes = chosen_wording("cs", own(tmp_path, steps))
    counted = [czech.filled(czech.sheet["steps"], count=count) for count in (1, 3, 5000)]
    assert counted == ["krok", "3 kroky", "5\xa0000 kroků"]
    assert czech.date("2027-03-02") == "2. března 2027"
    assert "lacks are English" in notes[0]
    assert chosen_wording("ar", own(tmp_path, steps))[0].direction == "rtl"
    unheard_of, _ = chosen_wording("qqq", own(tmp_path, steps))
    assert unheard_of.date("2027-03-02") == "2027-03-02"


def test_without_a_translation_it_is_english_and_a_note_says_so():
    text, notes = chosen_wording("fi")
    assert text == translation("en")
    assert "no translation into 'fi'" in notes[0]


def test_what_is_filled_in_is_not_read_for_placeholders():
    english = translation("en")
    assert english.filled(english.sheet["avoid"], words=r"{count} \1") == r"Do not use: {count} \1."


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no entries"),
        ('name = "x"', r"under a line \[game\] or \[sheet\]"),
        ('[sheet]\nanswer = "x"', "no entry 'answer'. Did you mean answers?"),
        ('[sheet]\navoid = "Non: {parole}"', "no placeholder '{parole}'. Use {words}"),
        ('[sheet]\navoid = "{words.__class__}"', "no placeholder"),
        ('[sheet]\nname = { other = "x" }', "sheet.name must be some text"),
        ('[sheet]\nname = ""', "sheet.name must be some text"),
        ('[sheet]\nsteps = { one = "x" }', "must have the plural form other"),
        ('[sheet]\nsteps = { uno = "x", other = "y" }', "It has 'uno, other'"),
        ('language = "Italian"', "not the code of a language"),
        ('direction = "left"', '"ltr" or "rtl"'),
        ("[sheet]\nname = “x”", "line 2.*straight quotes"),
    ],
)
def test_a_fault_in_a_file_is_named(tmp_path, text, said):
    with pytest.raises(ladderdb.InvalidInputError, match=f"own.toml.*{said}"):
        own(tmp_path, text)
