"""Reading a Hunspell dictionary's two files: the `.aff` into `Affixes`, the `.dic` into entries.

Each stem of a `.dic` carries flags. Most flags name a table of prefixes or suffixes that the stem
takes. An affix can carry flags too, which allow a second suffix, or an affix at the other end.
A few flags have a special meaning instead, such as "this is not a word without an affix".
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted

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


class Conversion:
    """An `ICONV` or `OCONV` table, between a dictionary's own spelling and its readers'.

    It replaces the longest match at each place. `_` ties a pattern to the word's start or end.
    """

    def __init__(self) -> None:
        self.replacements: dict[str, str] = {}
        self._longest = 0
        self._last_characters: set[str] = set()

    def add(self, pattern: str, replacement: str) -> None:
        if text := pattern.strip("_"):
            self.replacements[pattern] = replacement.replace("_", " ")
            self._longest = max(self._longest, len(text))
            self._last_characters.add(text[-1])

    def __call__(self, word: str) -> str:
        if self._last_characters.isdisjoint(word):
            return word
        pieces, start = [], 0
        while start < len(word):
            piece, start = self._convert_at(word, start)
            pieces.append(piece)
        return "".join(pieces)

    def _convert_at(self, word: str, start: int) -> tuple[str, int]:
        """What to write for the text at `start`, and where that text ends."""
        for end in range(min(len(word), start + self._longest), start, -1):
            text = word[start:end]
            before = "_" if start == 0 else ""
            after = "_" if end == len(word) else ""
            for pattern in (before + text + after, text + after, before + text, text):
                if pattern in self.replacements:
                    return self.replacements[pattern], end
        return word[start], start + 1


@dataclass
class Affixes:
    """What an `.aff` says. Each of the special flags is None unless the file names one."""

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
    # The first slip that Hunspell reads past, as we do, in words for the report of a load.
    slip: str | None = None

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


_ENCODING_NAMES = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}
_SPECIAL_FLAGS = {
    b"NEEDAFFIX": "need_affix",
    b"PSEUDOROOT": "need_affix",
    b"FORBIDDENWORD": "forbidden_word",
    b"ONLYINCOMPOUND": "only_in_compound",
    b"CIRCUMFIX": "circumfix",
    b"NOSUGGEST": "no_suggest",
}
_PLACE = re.compile(r"\[(\^?)([^\]]*)\]|(.)")


class _Line(NamedTuple):
    number: int
    keyword: bytes
    values: list[bytes]


class _BadLineError(Exception):
    def __init__(self, line: _Line, problem: str) -> None:
        super().__init__(f"line {line.number}: {problem}")


def no_affixes(encoding: str | None = None) -> Affixes:
    """For a `.dic` that has no `.aff`."""
    return Affixes("no .aff", encoding or "utf-8")


def read_affixes(content: bytes, name: str, encoding: str | None = None) -> Affixes:
    """Read an `.aff`. `encoding`, the name of a codec, overrules its `SET`."""
    numbered = enumerate(map(bytes.split, content.removeprefix(codecs.BOM_UTF8).splitlines()), 1)
    lines = [
        _Line(number, fields[0], fields[1:])
        for number, fields in numbered
        if fields and not fields[0].startswith(b"#")
    ]
    affixes = Affixes(name, encoding or _declared_encoding(lines, name))
    if not content.strip():
        affixes.fault = "line 1: the file is empty"
    elif b"\0" in content:
        affixes.fault = "line 1: it is UTF-16, or not text, and Hunspell reads neither"
    # Three passes, since the first decides how the second is read, and that the third.
    for read_line in (_read_flag_type, _read_setting, _read_table):
        remaining = iter(lines)
        for line in remaining:
            try:
                read_line(line, remaining, affixes)
            except _BadLineError as error:
                affixes.fault = affixes.fault or str(error)
    return affixes


def _declared_encoding(lines: list[_Line], name: str) -> str:
    line = next((line for line in lines if line.keyword == b"SET" and line.values), None)
    if line is None:
        return "utf-8"
    declared = line.values[0].decode("latin-1")
    try:
        codec = codecs.lookup(_ENCODING_NAMES.get(declared.lower(), declared)).name
        # Lines and fields are found before they are decoded, so ASCII must be itself.
        if b"a/1".decode(codec) == "a/1":
            return codec
    except (LookupError, ValueError):
        pass
    raise InvalidInputError(
        f"{name} declares the unknown encoding {quoted(declared)} on line {line.number}. "
        f"Name one with {option('encoding')}."
    )


def _read_flag_type(line: _Line, following: Iterator[_Line], affixes: Affixes) -> None:
    if line.keyword == b"FLAG":
        affixes.flag_type = _value(line).decode("latin-1").lower()
        if affixes.flag_type not in ("long", "num", "utf-8"):
            raise _BadLineError(line, "FLAG takes long, num or UTF-8")


def _read_setting(line: _Line, following: Iterator[_Line], affixes: Affixes) -> None:
    if line.keyword in _SPECIAL_FLAGS:
        setattr(affixes, _SPECIAL_FLAGS[line.keyword], _flag(line, affixes))
    elif line.keyword == b"FULLSTRIP":
        affixes.full_strip = True
    elif line.keyword == b"COMPLEXPREFIXES":
        affixes.complex_prefixes = True
    elif line.keyword == b"IGNORE":
        affixes.ignored = dict.fromkeys(map(ord, _text(_value(line), line, affixes)))
    elif line.keyword == b"AF":
        for row in _rows(line, _value(line), following):
            affixes.aliases.append(frozenset(affixes.split_flags(b"".join(row.values[:1]))))


def _read_table(line: _Line, following: Iterator[_Line], affixes: Affixes) -> None:
    if line.keyword in (b"PFX", b"SFX"):
        if len(line.values) < 3:
            raise _BadLineError(line, "a table of affixes starts with a flag, Y or N, and a count")
        table = affixes.prefixes if line.keyword == b"PFX" else affixes.suffixes
        flag, cross_product = _flag(line, affixes), line.values[1] == b"Y"
        for row in _rows(line, line.values[2], following):
            if row.keyword != line.keyword and not affixes.slip:
                affixes.slip = (
                    f"line {row.number} of {affixes.name} starts with "
                    f"{quoted(row.keyword.decode('latin-1'))}, and was read as "
                    f"{line.keyword.decode()}, as Hunspell reads it."
                )
            if _flag(row, affixes) != flag:
                raise _BadLineError(row, f"the table on line {line.number} is for another flag")
            table.append(_affix(row, flag, cross_product, affixes))
    elif line.keyword in (b"ICONV", b"OCONV"):
        inward = line.keyword == b"ICONV"
        conversion = affixes.input_conversion if inward else affixes.output_conversion
        for row in _rows(line, _value(line), following):
            if len(row.values) < 2:
                raise _BadLineError(row, "a conversion needs a pattern and its replacement")
            conversion.add(*(_text(value, row, affixes) for value in row.values[:2]))


def _rows(header: _Line, count: bytes, following: Iterator[_Line]) -> Iterator[_Line]:
    """The rows of a table, whose header says how many there are."""
    keyword = header.keyword.decode()
    if not count.isdigit() or len(count) > 9:
        raise _BadLineError(
            header, f"this {keyword} line is past the count of its table, or starts one without any"
        )
    found = 0
    for row in islice(following, int(count)):
        if row.keyword != header.keyword and not _is_mistyped_affix(row, header):
            break
        found += 1
        yield row
    # Hunspell reads on past a table of aliases that is empty, and the flags then mean themselves.
    if found < int(count) and (found or keyword != "AF"):
        raise _BadLineError(header, f"it announces {int(count)} {keyword} lines, but has {found}")


def _is_mistyped_affix(row: _Line, header: _Line) -> bool:
    """Hunspell knows the rows of a table of affixes by their flag, and never reads the keyword."""
    return (
        header.keyword in (b"PFX", b"SFX")
        and len(row.values) >= 3
        and row.values[0] == header.values[0]
        and row.values[1] not in (b"Y", b"N")
    )


def _affix(row: _Line, flag: int, cross_product: bool, affixes: Affixes) -> Affix:
    if len(row.values) < 3:
        raise _BadLineError(row, "an affix needs a flag, what to strip and what to add")
    written, slash, flags = row.values[2].partition(b"/")
    strip, add = ("" if it == b"0" else _text(it, row, affixes) for it in (row.values[1], written))
    condition = _text(row.values[3], row, affixes) if len(row.values) > 3 else "."
    if condition.rfind("[") > condition.rfind("]"):
        raise _BadLineError(row, f"the condition {quoted(condition)} lacks a ]")
    return Affix(
        flag=flag,
        strip=strip,
        add=add.translate(affixes.ignored),
        condition=_condition(condition),
        flags=affixes.flags_of(flags) if slash else frozenset(),
        cross_product=cross_product,
    )


@lru_cache(maxsize=256)
def _condition(written: str) -> tuple[CharacterClass, ...]:
    if written == ".":
        return ()
    return tuple(
        CharacterClass("", negated=True)
        if single == "."
        else CharacterClass(single or several, negated=bool(caret))
        for caret, several, single in _PLACE.findall(written)
    )


def _value(line: _Line) -> bytes:
    if not line.values:
        raise _BadLineError(line, f"{line.keyword.decode()} needs a value")
    return line.values[0]


def _flag(line: _Line, affixes: Affixes) -> int:
    flags = affixes.split_flags(_value(line))
    if not flags:
        shown = quoted(line.values[0].decode("latin-1"))
        raise _BadLineError(line, f"{shown} is not a flag under FLAG {affixes.flag_type}")
    return flags[0]


def _text(written: bytes, line: _Line, affixes: Affixes) -> str:
    try:
        return written.decode(affixes.encoding)
    except UnicodeError:
        raise _BadLineError(
            line, f"it is not {affixes.encoding}, so SET or {option('encoding')} is wrong"
        ) from None


_DESCRIPTION = re.compile(rb"\t| \w\w:| #")
_UNESCAPED_SLASH = re.compile(rb"(?<!\\)/")
_COMMENT_STARTS = b"\t#/"
# Looking for a byte is several times faster than looking for a string of one byte.
_SPACE, _TAB, _BACKSLASH = b" \t\\"


class Entry(NamedTuple):
    """One line of a `.dic`, such as `work/AB po:verb`."""

    stem: str
    flags: Flags
    line: int
    # What follows the flags, such as the part of speech.
    description: bytes
    # Set for a name that is wanted only for its lower-case forms, as Pest is for pesti.
    is_name: bool = False


def read_entries(
    lines: Iterable[bytes], name: str, affixes: Affixes, encoding: str | None = None
) -> Iterator[Entry]:
    """Read the lines of a `.dic`, with or without their line ends.

    Stems are in the encoding of `affixes`, unless `encoding` or a byte order mark names another.
    """
    encoding = encoding or affixes.encoding
    flags_of = cache(affixes.flags_of)
    ignored = affixes.ignored
    may_be_count = True
    for number, line in enumerate(lines, 1):
        if number == 1 and line.startswith(codecs.BOM_UTF8):
            line, encoding = line.removeprefix(codecs.BOM_UTF8), "utf-8"
        entry = line.strip()
        if not entry or line[0] in _COMMENT_STARTS:
            continue
        if may_be_count:
            may_be_count = False
            if entry.split()[0].isdigit():
                continue
        description = b""
        if _SPACE in entry or _TAB in entry:
            entry, description = _split_description(entry)
        written, _, flags = entry.partition(b"/")
        if _BACKSLASH in written:
            written, *rest = _UNESCAPED_SLASH.split(entry, maxsplit=1)
            written, flags = written.replace(b"\\/", b"/"), b"".join(rest)
        if _SPACE in flags:
            flags = flags.partition(b" ")[0]
        try:
            stem = written.decode(encoding)
        except UnicodeError:
            raise InvalidInputError(
                f"{name} is not {encoding} on line {number}. Name its encoding with "
                f"{option('encoding')}, or with SET in the .aff beside it."
            ) from None
        if ignored:
            stem = stem.translate(ignored)
        yield Entry(stem, flags_of(flags), number, description)


def _split_description(entry: bytes) -> tuple[bytes, bytes]:
    found = _DESCRIPTION.search(entry)
    if found is None:
        return entry, b""
    return entry[: found.start()].rstrip(), entry[found.start() :].lstrip()
