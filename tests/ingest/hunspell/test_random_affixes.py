"""Random dictionaries over a few letters, where every short string can be put to `hunspell`.

They have no ONLYINCOMPOUND, as `hunspell` then refuses a good word if it happens to meet it first
as a form of a stem that is only for compounds.
"""

import itertools
import random

import pytest

from ladderdb._ingest import hunspell
from ladderdb._model.letters import Letters

from ingest.hunspell.spelling import accepted, parsed

LETTERS = "abc"
STRINGS = ["".join(it) for size in range(1, 7) for it in itertools.product(LETTERS, repeat=size)]


def random_dictionary(chance, extra=""):
    def text(*sizes):
        return "".join(chance.choices(LETTERS, k=chance.choice(sizes)))

    def flags(choices, share):
        chosen = "".join(flag for flag in choices if chance.random() < share)
        return f"/{chosen}" if chosen else ""

    outer, inner = "PFX", "SFX"
    lines = ["SET UTF-8", "NEEDAFFIX N", extra]
    if chance.random() < 0.5:
        lines.append("FULLSTRIP")
    if chance.random() < 0.3:
        lines.append("COMPLEXPREFIXES")
        outer, inner = inner, outer
    # What each affix may offer: T is only ever a second one, which needs nothing more.
    offers = {"P": "RN", "Q": "N", "R": "TN", "S": "QTN", "T": "Q"}
    for flag, offered in offers.items():
        kind = outer if flag in "PQ" else inner
        lines.append(f"{kind} {flag} {chance.choice('YYN')} 3")
        for _ in range(3):
            condition = chance.choice([".", ".", "a", "[bc]", "[^a]", "[ab][^c]"])
            strip, add = text(0, 0, 1, 2) or "0", text(0, 1, 1, 2) or "0"
            lines.append(f"{kind} {flag} {strip} {add}{flags(offered, 0.35)} {condition}")
    stems = [text(1, 2, 3, 4, 5) + flags("PQRSPQRSN", 0.25) for _ in range(12)]
    return "\n".join(lines) + "\n", "12\n" + "\n".join(stems) + "\n"


@pytest.mark.parametrize("seed", range(60))
def test_the_forms_are_the_strings_that_hunspell_accepts(seed, tmp_path):
    aff, dic = random_dictionary(random.Random(seed))
    (tmp_path / "x.aff").write_text(aff)
    (tmp_path / "x.dic").write_text(dic)
    forms = hunspell.inflect(*parsed(aff, dic), Letters(), 6)
    assert forms.keys() == accepted(tmp_path / "x.dic", STRINGS)


@pytest.mark.parametrize(
    ("settings", "conversion"),
    [
        ({}, ""),
        ({"sequences": "ab,cc"}, ""),
        ({"fold": "a="}, ""),
        ({"fold": "a=bc", "sequences": "cb"}, ""),
        ({"fold": "ab=c,cc="}, ""),
        ({"fold": "c=b,bb=a"}, ""),
        ({}, "OCONV 2\nOCONV abc x\nOCONV b yy"),
        ({"sequences": "ab"}, "OCONV 2\nOCONV cc b\nOCONV a_ \u0301"),
    ],
)
def test_the_cap_counts_letters_as_the_dictionary_will(settings, conversion):
    letters = Letters().overridden(**settings)
    for seed in range(25):
        entries, affixes = parsed(*random_dictionary(random.Random(seed), conversion))
        full = hunspell.inflect(entries, affixes, letters, 255)
        for cap in range(1, 6):
            short = {form for form in full if len(letters.split(letters.normalize(form))) <= cap}
            assert hunspell.inflect(entries, affixes, letters, cap).keys() == short
