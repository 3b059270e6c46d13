"""Which stems of a `.dic` are words by themselves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ladderdb._hunspell.affixes import Affixes
from ladderdb._hunspell.derivation import Derivation
from ladderdb._hunspell.dic import Entry
from ladderdb._model.letters import Letters


class Stem(NamedTuple):
    word: str
    line: int
    # Why it is not a word, or None if it is one.
    objection: str | None


def stems(entries: Iterable[Entry], affixes: Affixes) -> Iterator[Stem]:
    """Judge each entry, in order."""
    # A stem that needs an affix is a word if one that changes nothing will do, as in French.
    unchanging = replace(
        affixes,
        prefixes=[affix for affix in affixes.prefixes if affix.add == affix.strip],
        suffixes=[affix for affix in affixes.suffixes if affix.add == affix.strip],
    )
    derivation = Derivation(unchanging, Letters())
    forbidden = set()
    for entry in entries:
        objection = None
        if affixes.forbidden_word in entry.flags or entry.stem in forbidden:
            # The first of a word's entries decides, so this one bars those that follow.
            forbidden.add(entry.stem)
            objection = "forbidden by the .aff"
        elif affixes.only_in_compound in entry.flags:
            objection = "a word only inside compounds"
        elif affixes.need_affix in entry.flags and not any(
            derivation.forms(entry, len(entry.stem))
        ):
            objection = "not a word without an affix"
        yield Stem(affixes.output_conversion(entry.stem), entry.line, objection)
