"""Reading an `.aff`."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ladderdb._hunspell.affixes import Affix, Affixes, CharacterClass
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted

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
        if row.keyword != header.keyword:
            break
        found += 1
        yield row
    # Hunspell reads on past a table of aliases that is empty, and the flags then mean themselves.
    if found < int(count) and (found or keyword != "AF"):
        raise _BadLineError(header, f"it announces {int(count)} {keyword} lines, but has {found}")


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
