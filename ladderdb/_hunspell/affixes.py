"""What an `.aff` says.

Each stem of a `.dic` carries flags. Most flags name a table of prefixes or suffixes that the stem
takes. An affix can carry flags too, which allow a second suffix, or an affix at the other end.
A few flags have a special meaning instead, such as "this is not a word without an affix".
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ladderdb._hunspell.conversion import Conversion

Flags = frozenset[int]
_NUMBER = re.compile(rb"\d{1,9}")


class CharacterClass(NamedTuple):
    """One place of a condition: `a`, `[abc]`, `[^abc]`, or `.`, which excludes nothing."""

    characters: str
    negated: bool = False


class Affix(NamedTuple):
    """Takes `strip` off one end of a word and puts `add` there, if that end meets `condition`."""

    flag: int
    strip: str
    add: str
    condition: tuple[CharacterClass, ...]
    flags: Flags
    # Whether it may be combined with an affix at the other end.
    cross_product: bool


@dataclass
class Affixes:
    name: str
    encoding: str
    flag_type: str = ""
    aliases: list[Flags] = field(default_factory=list)
    prefixes: list[Affix] = field(default_factory=list)
    suffixes: list[Affix] = field(default_factory=list)
    need_affix: int | None = None
    forbidden_word: int | None = None
    only_in_compound: int | None = None
    circumfix: int | None = None
    no_suggest: int | None = None
    # Whether an affix may strip all of a word.
    full_strip: bool = False
    # Whether it is prefixes, rather than suffixes, that come two deep.
    complex_prefixes: bool = False
    # Characters that count for nothing, as a table for `str.translate`.
    ignored: dict[int, None] = field(default_factory=dict)
    input_conversion: Conversion = field(default_factory=Conversion)
    output_conversion: Conversion = field(default_factory=Conversion)
    # The first thing wrong with the file. Stems can be read in spite of it; forms cannot be made.
    fault: str | None = None

    def split_flags(self, written: bytes) -> list[int]:
        """Flags as `FLAG` says they are written. Unless it says otherwise, each is one byte."""
        if self.flag_type == "num":
            numbers = map(_NUMBER.match, written.split(b","))
            return [int(number[0]) for number in numbers if number]
        if self.flag_type == "long":
            return [int.from_bytes(written[at : at + 2]) for at in range(0, len(written) - 1, 2)]
        if self.flag_type == "utf-8":
            return list(map(ord, written.decode(errors="surrogateescape")))
        return list(written)

    def flags_of(self, written: bytes) -> Flags:
        """The flags after a slash, which are the number of an alias if there are aliases."""
        if not self.aliases:
            return frozenset(self.split_flags(written))
        number = _NUMBER.match(written)
        if number and 1 <= int(number[0]) <= len(self.aliases):
            return self.aliases[int(number[0]) - 1]
        return frozenset()
