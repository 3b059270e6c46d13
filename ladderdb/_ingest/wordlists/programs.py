"""A list in a program's source, whatever the language.

One rule finds the words. A list is a bracket that holds only quoted strings, or one long string of
words, and it is named or returned. The rest is code, and that includes a lone string such as a
module's name.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ladderdb._ingest.wordlists.collector import Collector, extract_advice
from ladderdb._ingest.wordlists.lines import split_words, word_separators
from ladderdb._io import limits
from ladderdb._io.source import Line
from ladderdb._model.messages import counted, quoted

_TOKEN = re.compile(
    r"""(?://|\#|--[ ]|```).*+ | /\*(?s:.*?)(?:\*/|\Z)       # a comment
    | (?P<quote>\"\"\"|'''|`) (?P<long>(?s:.*?)) (?:(?P=quote)|(?P<cut>\Z))
    | %w[\[(] (?P<bare>[^\])]*+) [\])]?
    | " (?P<double>(?:[^"\\\n]|\\.)*+) "?
    | (?<!&) ' (?P<single>(?:[^'\\\n]|\\.)*+) '?            # &'static is no string
    | [\0\1]
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:u\{?([0-9a-fA-F]{4})\}?|x([0-9a-fA-F]{2})|(.))", re.DOTALL)

# In a program's outline, these stand for a string, and for one that may span lines.
_SHORT, _LONG = "\0", "\1"
# A string may have marks around it, as in u"cat", @"cat" and "cat".into().
_ITEM = rf"[\w@]{{0,2}}+{_SHORT}(?:\.\w++\(\))?+"
_BRACKET = rf"[\[({{]\s*+{_ITEM}(?:\s*+,\s*+{_ITEM})*+\s*+,?\s*+[\])}}]"
# Between a name and its list stands at most a type or a call: `new String[]`, `vec!`, `Set(`.
_TYPE = r"(?:new\s)?[\w.:<>\[\]&!@*(]{0,60}?\s*+"
_NAMED = r"(?:\A|=|<-|\breturn|\bdefault|(?P<key>\D):)\s*+"
# A bracket that another follows is a row of a table.
_LIST = re.compile(
    rf"{_NAMED}(?P<type>{_TYPE})(?P<strings>{_BRACKET})(?!\s*+,\s*+[\[({{])"
    rf"|\d\s*+:\s*+(?P<numbered>{_BRACKET})"
)
_SPLIT_STRING = re.compile(rf"[{_SHORT}{_LONG}](?=(?:\s*+\.\w++\(\))?\s*+\.split)")
_NAMED_STRING = re.compile(rf"(?:=|\breturn|\bdefault)\s*+\w?{_LONG}")
# The same, as it shows in the source's first lines.
_OPENING = re.compile(
    rf"""\A(?:[\[({{]\s*+'|\(\s*+")
    | \b(?:return|default)[ \n]*+(?:[\[{{]\s*+["']|`)
    | [\w\]>]\s*+(?::?=|<-)\s*+(?:
        {_TYPE}[\[({{]\s*+(?:\w++\s*+[:=]\s*+|[\[({{]\s*+){{0,3}}+[\w@]{{0,2}}["']
        | \w?(?:\"\"\"|'''|`|%w[\[(])
        | (?:"[^"\n]*+"|'[^'\n]*+')\.split | ["'][^"'\n]{{1000}}
    )""",
    re.VERBOSE,
)


def is_program(lines: Sequence[str]) -> bool:
    """Whether a source with these first lines names a list of strings, or is one."""
    return bool(_OPENING.search("\n".join(lines[:100])[:20_000]))


def is_one_list(source: str) -> bool:
    """Whether all the source is one bracket of strings, as JSON with a last comma is."""
    return bool(re.fullmatch(rf"\s*+{_BRACKET}[\s;]*+", _outline(source)[0]))


def read_program(source: str, into: Collector) -> None:
    outline, strings = _outline(source)
    lists = _lists(outline)
    listed = {at for positions, _ in lists for at in positions}
    others = [string for at, (_, string) in enumerate(strings) if at not in listed]
    entries = [entry for found in lists for entry in _entries(*found, strings, into)]
    if not entries or len(others) > max(len(entries), 5):
        raise into.error(
            "looks like a program, but its strings are not a whole list of words. "
            + extract_advice(),
            "extract",
        )
    into.add_each(entries)
    if lists[1:] or others:
        rest = f", leaving out other strings such as {quoted(others[0])}" if others else ""
        into.note(f"words were read from {counted(len(lists), 'list')} in a program{rest}.")


def _outline(source: str) -> tuple[str, list[Line]]:
    """The code without its comments and with a mark for each string, and those strings."""
    strings: list[Line] = []
    line, counted_to = 1, 0

    def mark(token: re.Match[str]) -> str:
        nonlocal line, counted_to
        kind = next(
            (it for it in ("double", "single", "long", "bare") if token[it] is not None), ""
        )
        if not kind or token["cut"] is not None:
            return " "
        line, counted_to = line + source.count("\n", counted_to, token.start()), token.start()
        strings.append((line, _ESCAPE.sub(_unescaped, token[kind])))
        return _SHORT if kind in ("double", "single") else _LONG

    return _TOKEN.sub(mark, source), strings


def _unescaped(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2]:
        return chr(int(code, 16))
    return {"n": "\n", "t": "\t", "r": "", "\n": ""}.get(escape[3], escape[3])


def _lists(outline: str) -> list[tuple[range, bool]]:
    """Each list's positions among the strings, and whether it is one string to be split."""
    brackets = list(_LIST.finditer(outline))
    # Several keys, each with a list, may as well be words with their meanings.
    if sum(bool(found["key"]) for found in brackets) > 1:
        return []
    spans = [
        (*found.span(part), False)
        for found in brackets
        # A call with one string, such as require("fs"), is no list.
        if found[part := "strings" if found["strings"] else "numbered"].count(_SHORT) > 1
        or not found["type"]
    ]
    spans += ((*found.span(), True) for found in _SPLIT_STRING.finditer(outline))
    spans = spans or [(*found.span(), True) for found in _NAMED_STRING.finditer(outline)]

    def count(start: int, end: int) -> int:
        return outline.count(_SHORT, start, end) + outline.count(_LONG, start, end)

    lists, before, counted_to = [], 0, 0
    for start, end, is_long in sorted(spans):
        before, counted_to = before + count(counted_to, start), start
        lists.append((range(before, before + count(start, end)), is_long))
    return lists


def _entries(
    positions: range, is_long: bool, strings: list[Line], into: Collector
) -> Iterator[Line]:
    for line, string in strings[positions.start : positions.stop]:
        if not is_long:
            yield line, string[: limits.MAX_LINE]
            continue
        lines = string.strip().split("\n")
        # Among words that have a line each, `ice cream` is one entry.
        is_plain = 2 * sum(map(into.is_word, lines[:100])) > len(lines[:100])
        separators = "\n" if is_plain else word_separators(lines, into)
        for at, part in enumerate(string.split("\n"), line):
            yield from ((at, word[: limits.MAX_LINE]) for word in split_words(part, separators))
