"""Hunspell's own test cases: words that each dictionary must accept, and must refuse."""

import pytest

from ladderdb._ingest import hunspell
from ladderdb._model.letters import Letters

from support import ROOT, outside_data

CASES = sorted(path.stem for path in (ROOT.parent / "shared/data/hunspell").glob("*.aff"))
# The good words that are compounds, upper-case variants or a lone slash.
NOT_FORMS = {
    "encoding": "CŒUR ŒUVRE",
    "i54980": "CŒUR ŒUVRE",
    "needaffix": "barfoos",
    "needaffix2": "barfoo foobar",
    "needaffix4": "barfoo foobar",
    "nosuggest": "barfoo foobar",
    "onlyincompound": "foopseudo foopseudos pseudofoo",
    "onlyincompound2": "foopseudo pseudosfoo",
    "opentaal_forbiddenword1": "barwordfoo fooword wordbar",
    "opentaal_forbiddenword2": "barwordfoo barwordfoos fooword wordbar",
    "slash": "/",
    "utf8_bom": "APÉRITIF",
    "utf8_bom2": "APÉRITIF",
}
EVERY_SIGN = Letters(keep_case=True, allow="".join(map(chr, range(33, 127))))


def read_case(name):
    folder = outside_data("hunspell")
    affixes = hunspell.read_affixes((folder / f"{name}.aff").read_bytes(), name)
    lines = (folder / f"{name}.dic").read_bytes().splitlines()
    return list(hunspell.read_entries(lines, name, affixes)), affixes


def listed(name, affixes):
    path = outside_data("hunspell") / name
    typed = path.read_text(encoding="utf-8").split() if path.exists() else []
    inside = (affixes.input_conversion(word).translate(affixes.ignored) for word in typed)
    return set(map(affixes.output_conversion, inside))


@pytest.mark.parametrize("name", CASES)
def test_every_good_word_is_made_and_no_wrong_one(name):
    entries, affixes = read_case(name)
    forms = hunspell.inflect(entries, affixes, EVERY_SIGN, 255).keys()
    assert not forms & listed(f"{name}.wrong", affixes)
    assert listed(f"{name}.good", affixes) - forms == set(NOT_FORMS.get(name, "").split())


@pytest.mark.parametrize("name", CASES)
def test_a_capped_expansion_is_the_full_one_filtered(name):
    entries, affixes = read_case(name)
    full = hunspell.inflect(entries, affixes, EVERY_SIGN, 255)
    for cap in range(1, 12):
        short = {form for form in full if len(EVERY_SIGN.split(EVERY_SIGN.normalize(form))) <= cap}
        assert hunspell.inflect(entries, affixes, EVERY_SIGN, cap).keys() == short
