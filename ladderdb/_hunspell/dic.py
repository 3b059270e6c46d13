"""Reading a `.dic`: a count, then a line for each stem, such as `work/AB po:verb`."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ladderdb._hunspell.affixes import Affixes, Flags
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option

_DESCRIPTION = re.compile(rb"\t| \w\w:| #")
_UNESCAPED_SLASH = re.compile(rb"(?<!\\)/")
_COMMENT_STARTS = b"\t#/"
# Looking for a byte is several times faster than looking for a string of one byte.
_SPACE, _TAB, _BACKSLASH = b" \t\\"


class Entry(NamedTuple):
    stem: str
    flags: Flags
    line: int
    # What follows the flags, such as the part of speech.
    description: bytes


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
