"""Telling a source's format from its first lines.

Start at `detect`. Where the lines could be read in two ways, the `refuse_` functions raise an error
that names the options to choose between.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from ladderdb._ingest.wordlists.collector import Collector, extract_advice
from ladderdb._ingest.wordlists.columns import (
    EXPORT_HEADER,
    heads_a_list,
    is_known,
    looks_like_counts,
)
from ladderdb._ingest.wordlists.frequencies import is_nothing, number
from ladderdb._ingest.wordlists.hunspell import DIC_NAME
from ladderdb._ingest.wordlists.json import may_be_word
from ladderdb._ingest.wordlists.text import (
    ASSIGNMENT,
    DEFINITION_MARK,
    TABLE_NAME,
    has_capital_head,
    headword,
    split_words,
    word_separators,
)
from ladderdb._io import limits
from ladderdb._io.source import Text
from ladderdb._io.table import DELIMITERS, SEPARATOR_LINE, declared_delimiter
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted

_JSON = re.compile(r'\{\s*["}]|\[\s*(?:["{\[\]]|(?:-?[\d.]+|null|true|false)\s*,)|[\[{]\s*\n')
_MARKUP = re.compile(r"<(?:\?xml|!doctype|html|!--|\w+[^<>\n]*>\s*<)", re.IGNORECASE)
_QUOTED = r"""(?:'[^']*+'|"[^"]*+")"""
# Without a bracket or a last comma, several quoted words are a row of a table.
_PASTED = re.compile(
    rf"{_QUOTED}|[\[({{]?(?:\s*{_QUOTED}\s*,)++|[\[({{]?(?:\s*{_QUOTED}\s*,?)*+\s*[\])}}];?|[\[({{]"
)
_STEM = re.compile(r"[^\s/]+/(\S+)")
_MOST_TITLE_LINES = 10


@dataclass(frozen=True)
class Shape:
    """A source's format. `sample` is the lines that showed it, and `titles` how many to skip."""

    format: str
    sample: list[str]
    titles: int = 0
    delimiter: str = ","


def detect(text: Text, into: Collector, asked: str | None, *, has_aff: bool) -> Shape:
    """Find a source's format, delimiter and title lines. If a format is `asked`, it is used."""
    lines = _first_lines(text, into)
    everything = [line for _, line in lines]
    if asked in ("json", "jsonl", "hunspell"):
        return Shape(asked, everything)
    if not lines:
        return Shape("text", [])
    if not asked and (evident := _evident(everything, into, has_aff)):
        return Shape(evident, everything)
    if not asked:
        refuse_numbers_only(everything, into)
    above = _opening_paragraph(lines, into)
    sample = everything[above:]
    name = asked or _told_from(sample, into)
    if SEPARATOR_LINE.fullmatch(text.head.partition("\n")[0]):
        name = asked or "csv"
    delimiter = declared_delimiter(text) or _likeliest_delimiter(sample, into)[0]
    if name in ("text", "csv", "tsv") and (name != "text" or into.wanted.word not in (None, "1")):
        delimiter = "\t" if name == "tsv" and not text.is_sheet else delimiter
        return Shape("tsv" if delimiter == "\t" else "csv", sample, 0, delimiter)
    if not asked and name in (None, "definitions", "counts"):
        refuse_settings(everything, into)
    if name is None:
        raise several_words_a_line(sample, into)
    if name == "definitions" and not asked and into.wanted.word is None:
        refuse_labelled_lists(sample, into)
    # What looked like a title may be the first entries, cut off by a blank line.
    if above and name not in ("text", "words") and _told_from(everything[:above], into) == name:
        set_apart = above == 1 and everything[0].istitle() and all(map(str.islower, sample))
        above = above if set_apart else 0
    return Shape(name, sample, lines[above - 1][0] if above else 0)


def _first_lines(text: Text, into: Collector) -> list[tuple[int, str]]:
    """The first lines that are neither blank nor comments, with their numbers."""
    raw = text.head.split("\n")
    if not text.complete and len(raw[-1]) < limits.BLOCK // 2:
        raw.pop()  # cut short
    marks = into.comment_marks
    inline = re.compile(rf"\s(?:{'|'.join(marks)})\s.*" if marks else "$^")
    lines: list[tuple[int, str]] = []
    for at, line in enumerate(raw, 1):
        line = into.trim(line[:5000])
        if line.strip(",; \t") and not line.startswith(marks):
            lines.append((at, inline.sub("", line).rstrip()))
            if len(lines) == limits.SAMPLE:
                break
    return lines


def _evident(lines: list[str], into: Collector, has_aff: bool) -> str | None:
    """The format, if one sign settles it: a count of stems, a bracket, or only words."""
    first, start = lines[0], "\n".join(line for line in lines[:4] if line[:3] != "```")
    counted = first.split()[0].isdecimal() and (has_aff or first.isdecimal())
    if has_aff and counted:
        return "hunspell"
    if first.split(",") == EXPORT_HEADER:
        return "csv"
    # Whatever `allow` makes of commas, brackets or slashes, lines that are words are words.
    if all(map(into.is_word, lines)):
        heading = heads_a_list(first) and TABLE_NAME.search(into.name)
        return "csv" if heading or into.wanted.word not in (None, "1") else "text"
    if into.wanted.word is None and _is_pasted(lines):
        return "words"
    if _JSON.match(start):
        return "json"
    if "\\" in "".join(lines) and all(line[0] == line[-1] == '"' for line in lines):
        return "jsonl" if not any('","' in line for line in lines) else None
    if _MARKUP.match(start):
        raise into.error(
            "is HTML or XML, not a word list. If it is a download, fetch the raw file; "
            f"otherwise save the words as text or CSV, or pick them out with {option('extract')}.",
            "extract",
        )
    flags = [found[1] for found in map(_STEM.match, lines) if found]
    # Unlike affix flags, the second half of and/or is all small letters.
    flagged = 10 * len(flags) > len(lines) and not all(f.isalpha() and f.islower() for f in flags)
    if counted + flagged + bool(DIC_NAME.search(into.name)) > 1:
        return "hunspell"
    return None


def _is_pasted(lines: list[str]) -> bool:
    """Whether this is a program's list of quoted words, other than JSON or a column of CSV."""
    assigned = ASSIGNMENT.match(lines[0])
    if assigned:
        lines = [lines[0][assigned.end() :], *lines[1:]]
    elif not any(line.lstrip("[({ ").startswith("'") for line in lines[:2]):
        return False
    # Each line with brackets of its own is a row.
    if sum(line[0] in "[({" for line in lines) > 1:
        return False
    return 2 * sum(bool(_PASTED.fullmatch(line)) for line in lines) > len(lines)


def _opening_paragraph(lines: list[tuple[int, str]], into: Collector) -> int:
    """How many lines at the top could be a title: phrases, with a gap below them."""
    for count in range(1, min(len(lines), _MOST_TITLE_LINES + 1)):
        at, line = lines[count - 1]
        underline = count > 1 and not line.strip("-=*_")
        if into.is_word(line) or not (" " in line or line.endswith(":") or underline):
            break
        if line.islower() and _is_line_of_words(line, into):
            break
        if lines[count][0] > at + 1 or underline or line.endswith(":"):
            # Lines of words, with gaps between them, are a list of their own.
            listed = word_separators([line], into) != " " and _is_line_of_words(line, into)
            return 0 if listed and not into.is_word(lines[count][1]) else count
    return 0


def _told_from(sample: list[str], into: Collector) -> str | None:
    """The format that most of the lines fit, or None if they have several words in no pattern."""
    words = sum(map(into.is_word, sample))
    if len(sample) == 1 and not words and _is_line_of_words(sample[0], into):
        return "words"
    # Under a title of its own, a line of many words is still not a row of a table.
    titled = len(sample) == 2 and word_separators(sample[:1], into) == " "
    if titled and sample[1].count(",") > 1 and _is_line_of_words(sample[1], into):
        return "words"
    delimiter, rows = _likeliest_delimiter(sample, into)
    tabular = 2 * rows > len(sample) or (rows and _rest_have_numbers(sample, delimiter, into))
    if tabular and delimiter == "\t" and not _aligned_with_tabs(sample):
        return "tsv"
    if looks_like_counts(sample, into):
        return "counts"
    if 2 * sum(_is_definition(line, into) for line in sample) > len(sample):
        return "definitions"
    if tabular or 2 * sum(line[0] == line[-1] == '"' for line in sample) > len(sample):
        return "csv"
    crowded = sum(
        not into.is_word(line) and " " in line and not line.startswith(("- ", "* ", "• "))
        for line in sample
    )
    if into.wanted.word and 2 * crowded > len(sample):
        return "definitions" if into.wanted.word == "1" and not into.wanted.frequency else "counts"
    if 4 * crowded > 3 * len(sample) or (crowded > 1 and not any(map(into.is_word, sample[1:]))):
        return None
    return "csv" if TABLE_NAME.search(into.name) and heads_a_list(sample[0]) else "text"


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip().strip('"') for cell in line.split(delimiter, 50)]


def _likeliest_delimiter(sample: list[str], into: Collector) -> tuple[str, int]:
    """The delimiter that cuts a word out of the most lines, and how many those are."""
    scores = {}
    for delimiter in DELIMITERS:
        rows = [_cells(line, delimiter) for line in sample if delimiter in line]
        scores[delimiter] = sum(
            any(into.is_word(re.sub("[-' .]", "", cell) or cell) for cell in row) for row in rows
        )
    best = max(scores.values())
    # Commas also turn up inside cells, so a rarer delimiter wins even when a little behind.
    delimiter = next(d for d in DELIMITERS if scores[d] >= 0.7 * best) if best else ","
    return delimiter, scores[delimiter]


def _rest_have_numbers(sample: list[str], delimiter: str, into: Collector) -> bool:
    """Whether the lines that are not a lone word are mostly rows with a number.

    Then it is a table, even though many of its words lack a frequency.
    """
    rest = [_cells(line, delimiter) for line in sample if not into.is_word(line)]
    numbered = sum(len(row) > 1 and any(number(cell) is not None for cell in row) for row in rest)
    return numbered > 0 and 2 * (numbered + (len(rest) > numbered > 0)) > len(rest)


def _aligned_with_tabs(sample: list[str]) -> bool:
    """Whether runs of tabs only line up two columns."""
    return len({line.count("\t") for line in sample if "\t" in line}) > 1 and all(
        len(re.split("\t+", line)) <= 2 for line in sample
    )


def _is_line_of_words(line: str, into: Collector) -> bool:
    cells = split_words(line, word_separators([line], into))
    if len(cells) < 2 or _is_definition(line, into):
        return False
    if all(map(is_known, cells)):  # the header of a table with no rows
        return False
    if len(cells) < 10 and any(number(cell.rstrip(":")) is not None for cell in cells):
        return False
    return 2 * sum(into.is_word(re.sub("[-']", "", cell)) for cell in cells) > len(cells)


def _is_definition(line: str, into: Collector) -> bool:
    """Whether the line sets its first word apart, by a mark or by capitals."""
    head, *rest = DEFINITION_MARK.split(line, maxsplit=1)
    if rest and into.is_word(head) and "\t" not in line and "= [" not in line:
        return True
    return has_capital_head(line, into)


_KEY = re.compile(r"[\w-]+:")
_LIST_ITEM = r"^\s*- +(.+)"
_QUOTED_LIST_ITEM = r"^\s*- +\W?(.*?\w)\W?\s*$"
_INLINE_ITEM = r"[\[,]\W*(\w+)"
_INLINE_LIST = re.compile(r"[\w-]+: +\[[^\[\]]+,[^\[\]]+\]")


def several_words_a_line(sample: list[str], into: Collector) -> InvalidInputError:
    """The error for lines of several words. It names each option that could read them."""
    crowded = [line for line in sample if " " in line and not into.is_word(line)]
    rows = [line.split() for line in crowded]
    separators = word_separators(sample, into)
    # Each option that would work, with its value and what it would read.
    cures: list[tuple[str, object, str]] = []
    if not into.wanted.word and _mostly_words((row[0].rstrip(":,") for row in rows), into):
        cures.append(("column", 1, "only the first"))
    elif _mostly_words((row[-1] for row in rows), into):
        cures.append(("extract", r"(\S+)\s*$", "only the last"))
    if _mostly_words((word for line in crowded for word in split_words(line, separators)), into):
        cures.append(("format", "words", "each"))
    if _mostly_words((line.replace(" ", "") for line in crowded), into):
        cures.append(("allow", " " + into.letters.allow, "phrases"))
    problem = f"has several words on a line, as in {quoted(crowded[len(crowded) // 2])}."
    if not cures:
        return into.error(f"{problem} {extract_advice()}", "extract")
    advice = ", or ".join(f"{option(name, value)} to read {what}" for name, value, what in cures)
    return into.error(f"{problem} Give {advice}.", *(name for name, _, _ in cures))


def _mostly_words(entries: Iterable[str], into: Collector) -> bool:
    verdicts = list(map(into.is_word, entries))
    return 2 * sum(verdicts) > len(verdicts)


def refuse_settings(lines: list[str], into: Collector) -> None:
    """Raise an error for YAML with a list of words, whose keys would be read as the words."""
    lists = [
        (key, line) for key, line in pairwise(lines) if _KEY.fullmatch(key) and line[:2] == "- "
    ]
    inline = [line for line in lines if _INLINE_LIST.fullmatch(line)]
    all_bracketed = all(line.endswith("]") for line in lines)
    if lists and into.is_word(lists[0][1][2:].strip("\"' ")):
        key, example = lists[0]
        pattern = _QUOTED_LIST_ITEM if example[-1] in "\"'" else _LIST_ITEM
    elif inline and 2 * len(inline) <= len(lines) and not all_bracketed and not into.wanted.word:
        key, example, pattern = inline[0].partition(":")[0], inline[0], _INLINE_ITEM
    else:
        return
    if _are_definitions(lines, into) and not heads_a_list(key):
        return  # in which one word has a list of senses
    raise into.error(
        f"looks like YAML: it has settings, and a list as in {quoted(example)}. Give "
        f"{option('extract', pattern)} to read the items of its lists, or "
        f"{option('format', 'definitions')} if each line is a word and its definition.",
        "extract",
        "format",
    )


def _are_definitions(lines: list[str], into: Collector) -> bool:
    """Whether most keys could be words with prose after them, unlike `mode: daily` or a title."""
    keyed = [line.partition(": ") for line in lines if _KEY.match(line) and line[-1] not in ":]"]
    defined = sum(may_be_word(key, into) and " " in value.strip() for key, _, value in keyed)
    return 2 * defined > len(keyed) > 1


def refuse_numbers_only(lines: list[str], into: Collector) -> None:
    """Raise an error for a column of numbers, whose heading would be read as its only word."""
    heading, *cells = (line.strip('",; ') for line in lines)
    said = [cell for cell in cells if not is_nothing(cell)]
    numbers = all(number(cell) is not None and not into.is_word(cell) for cell in said)
    if said and numbers and into.is_word(heading):
        raise into.error(
            f"has only numbers under the heading {quoted(heading)}. Save it again with the "
            "column of words."
        )


def refuse_labelled_lists(sample: list[str], into: Collector) -> None:
    """Raise an error for lines like `Animals: cat, dog`, which may be lists or definitions."""
    lists = [line for line in sample if _is_labelled_list(line, into, alone=len(sample) == 1)]
    if 2 * len(lists) >= len(sample):
        raise into.error(
            f"has lines that could be a list of words or a word and its definition, as in "
            f"{quoted(lists[0])}. Give {option('format', 'words')} to read the list, or "
            f"{option('format', 'definitions')} to read only the first word.",
            "format",
        )


def _is_labelled_list(line: str, into: Collector, *, alone: bool) -> bool:
    """Whether what follows the first word is more like a list of words than like prose."""
    label = headword(line)
    rest = line[len(label) :].strip(" :=-–—.")
    separators = word_separators([rest], into)
    words = [word.lower() for word in split_words(rest, separators)]
    if len(words) < 2 or 4 * sum(map(into.is_word, words)) <= 3 * len(words):
        return False
    if alone or separators != " " or heads_a_list(label):
        return all(" " not in word for word in words[:2]) and rest[-1] not in ")]"
    one_length = len(words) > 2 and len(set(map(len, words))) == 1
    return one_length or all(word.startswith(label.lower()) for word in words)
