"""Telling a word list's format from its first lines.

Start at `detect`. A bracket or a count of stems settles it at once. Otherwise each line votes for
the format that it fits. Where the lines could be read in two ways, the load is refused, and the
error names the options to choose between.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ladderdb._ingest.wordlists import headings, lines, programs
from ladderdb._ingest.wordlists.collector import Collector, extract_advice
from ladderdb._ingest.wordlists.frequencies import is_nothing, number
from ladderdb._ingest.wordlists.hunspell import DIC_NAME
from ladderdb._ingest.wordlists.rows import EXPORT_HEADER
from ladderdb._ingest.wordlists.wordlist import Wanted
from ladderdb._io.records import is_json
from ladderdb._io.source import Text
from ladderdb._io.table import DELIMITERS, SEPARATOR_LINE, cells_of, delimiter_of
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted

_TABLE_NAME = re.compile(r"\.[ct]sv(?:\.gz|\.bz2|\.xz|\.zip)?$", re.IGNORECASE)
_MARKUP = re.compile(r"<(?:\?xml|!doctype|html|!--|\w+[^<>\n]*>\s*<)", re.IGNORECASE)
_STEM = re.compile(r"[^\s/]+/(\S+)")
# Without a last comma, several quoted words are a row of a table.
_IN_SINGLE_QUOTES = re.compile(r"'[^']*+'|(?:\s*+'[^']*+'\s*+,)++")
_YAML_KEY = re.compile(r"(?m)^ *+[\w-]++: ++\S")
# How YAML lists words, and the pattern that finds them there.
_YAML_LISTS = {
    r"(?m)^ *+[\w-]++: *+\n *+- ": r"^\s*- +[\x22\x27]?([^\x22\x27]+)",
    r"(?m)^ *+[\w-]++: ++\[[^\]\n,]++,": r"[\[,]\W*(\w+)",
}


class Layout(NamedTuple):
    """A format, and the lines that showed it.

    Two are not the user's to ask for. `program` is a kind of `words`, and `column` is a word a line
    in a file that is named as a table, and so may have a heading.
    """

    format: str
    sample: list[str]
    delimiter: str = ","


def detect(text: Text, asked: str | None, wanted: Wanted, into: Collector) -> Layout:
    """Find a source's format and delimiter. If a format is `asked`, it is used."""
    top = lines.first_lines(text, into)
    everything = [line for _, line in top]
    if not top:
        return Layout(asked or "text", [])
    if asked == "words" and (is_json(text) or programs.is_program(everything)):
        return Layout("program", everything)
    if not asked and (evident := _evident(text, everything, into)):
        return Layout(evident, everything)
    sample = everything[lines.count_opening(top, into) :]
    delimiter = "\t" if asked == "tsv" else delimiter_of(text, sample)
    name = asked or _vote(text, sample, delimiter, wanted, into)
    if not asked:
        # A sheet's cell is one entry, unless it is plainly a word with its number or meaning.
        name = "csv" if text.is_sheet and name not in ("counts", "definitions") else name
        _refuse_doubtful(name, text, everything, sample, wanted, into)
    if name == "text" and wanted.word not in (None, "1"):
        name = "csv"
    if name == "text" and not asked and _TABLE_NAME.search(into.name):
        name = "column"
    if name in ("csv", "tsv"):
        name = "tsv" if delimiter == "\t" else "csv"
    return Layout(name, sample, delimiter)


def _evident(text: Text, sample: list[str], into: Collector) -> str | None:
    """The format, if one sign settles it."""
    if tuple(sample[0].split(",")) == EXPORT_HEADER:
        return "csv"
    # Whatever `allow` makes of commas, brackets or slashes, lines that are words are words.
    if text.is_sheet or all(map(into.is_word, sample)):
        return None
    if is_json(text):
        return "json"
    if programs.is_program(sample):
        return "program"
    if all(re.fullmatch(r'"(?:[^"\\]|\\.)*+"', it) for it in sample) and "\\" in "".join(sample):
        return "jsonl"
    if _MARKUP.match("\n".join(sample[:4])):
        raise into.error(
            "is HTML or XML, not a word list. If it is a download, fetch the raw file; "
            f"otherwise save the words as text or CSV, or pick them out with {option('extract')}.",
            "extract",
        )
    flags = [found[1] for found in map(_STEM.match, sample) if found]
    # Unlike affix flags, the second half of and/or is all small letters.
    flagged = 10 * len(flags) > len(sample) and not all(f.isalpha() and f.islower() for f in flags)
    if sample[0].isdecimal() + flagged + bool(DIC_NAME.search(into.name)) > 1:
        return "hunspell"
    return None


def _vote(text: Text, sample: list[str], delimiter: str, wanted: Wanted, into: Collector) -> str:
    """The format that most lines fit. `phrases` are several words a line, in no pattern."""
    if (text.is_sheet and "," in text.head) or SEPARATOR_LINE.fullmatch(
        text.head.partition("\n")[0]
    ):
        return "csv"
    others = [line for line in sample if not into.is_word(line)]
    if not others:
        return "text"
    if len(sample) == 1 and _is_line_of_words(sample[0], into):
        return "words"
    if _most(map(_IN_SINGLE_QUOTES.fullmatch, sample)):
        return "words"
    rows = [cells for line in others if (cells := _row(line, delimiter, into))]
    # Words may lack their numbers, and it is a table all the same.
    with_numbers = sum(any(number(cell) is not None for cell in cells) for cells in rows)
    is_table = 2 * len(rows) > len(sample) or (with_numbers and 2 * with_numbers + 2 > len(others))
    if is_table and delimiter == "\t" and not _is_aligned_with_tabs(rows):
        return "tsv"
    if lines.pair_splitter(sample, into) or _are_fields(sample, into):
        return "counts"
    if _most(lines.is_definition(line, into) for line in sample):
        return "definitions"
    if is_table or _most(line[0] == line[-1] == '"' for line in sample):
        return "csv"
    if _TABLE_NAME.search(into.name) and any(line[0] == '"' for line in sample):
        return "csv"
    phrases = sum(" " in line for line in others)
    if wanted.word and 2 * phrases > len(sample):
        return "definitions" if wanted.word == "1" and not wanted.frequency else "counts"
    if 4 * phrases > 3 * len(sample) or (phrases > 1 and not any(map(into.is_word, sample[1:]))):
        return "phrases"
    return "text"


def _most(verdicts: Iterable[object]) -> bool:
    tally = Counter(map(bool, verdicts))
    return tally[True] > tally[False]


def _row(line: str, delimiter: str, into: Collector) -> list[str]:
    """A line's cells, if the delimiter cuts a word out of it."""
    cells = cells_of(line, delimiter)[:50] if delimiter in line else []
    return cells if any(map(into.is_wordlike, cells)) else []


def _is_aligned_with_tabs(rows: list[list[str]]) -> bool:
    """Whether runs of tabs only line up two columns."""
    return len(set(map(len, rows))) > 1 and all(sum(map(bool, cells)) <= 2 for cells in rows)


def _are_fields(sample: list[str], into: Collector) -> bool:
    """Whether spaces cut most lines into equally many fields, among them a word and a number."""
    rows = [line.split() for line in sample]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    return len(rows) > 1 and _most(
        len(cells) == width
        and any(number(cell) is not None for cell in cells)
        and any(map(into.is_word, cells))
        and not any(cell[-1] in DELIMITERS or cell[0] in DELIMITERS for cell in cells)
        for cells in rows
    )


def _is_line_of_words(line: str, into: Collector) -> bool:
    """Whether a line that stands alone is a list, and no definition, header or row."""
    cells = lines.split_words(line, lines.word_separators([line], into))
    if len(cells) < 2 or lines.is_definition(line, into) or all(map(headings.is_known, cells)):
        return False
    if len(cells) < 10 and any(number(cell.rstrip(":")) is not None for cell in cells):
        return False
    return _most(into.is_wordlike(cell) and " " not in cell for cell in cells)


# Refusals


def _refuse_doubtful(
    name: str, text: Text, everything: list[str], sample: list[str], wanted: Wanted, into: Collector
) -> None:
    heading, *cells = (line.strip('",; ') for line in everything)
    said = [cell for cell in cells if not is_nothing(cell)]
    numbers = said and all(number(cell) is not None and not into.is_word(cell) for cell in said)
    if numbers and into.is_word(heading):
        raise into.error(
            f"has only numbers under the heading {quoted(heading)}. Save it again with the "
            "column of words."
        )
    if name in ("phrases", "definitions", "counts"):
        _refuse_settings(text.head, everything, into)
    if name == "phrases":
        raise _several_words_a_line(sample, wanted, into)
    if name == "definitions" and wanted.word is None:
        lists = [line for line in sample if _is_labelled_list(line, into, alone=len(sample) == 1)]
        if 2 * len(lists) >= len(sample):
            raise into.error(
                "has lines that could be a list of words or a word and its definition, as in "
                f"{quoted(lists[0])}. Give {option('format', 'words')} to read the list, or "
                f"{option('format', 'definitions')} to read only the first word.",
                "format",
            )


def _refuse_settings(head: str, sample: list[str], into: Collector) -> None:
    """Raise an error for YAML that has settings beside a list, as its keys would pass for words."""
    if not _YAML_KEY.search(head) or all(line.endswith("]") for line in sample):
        return
    for listing, pattern in _YAML_LISTS.items():
        if re.search(listing, head):
            raise into.error(
                f"looks like YAML, with settings and a list. Give {option('extract', pattern)} to "
                f"read the items of its lists, or {option('format', 'definitions')} if each line "
                "is a word and its definition.",
                "extract",
                "format",
            )


def _is_labelled_list(line: str, into: Collector, *, alone: bool) -> bool:
    """Whether what follows the first word is more like a list of words than like prose."""
    label = lines.definition_cells(line)[0]
    rest = line[len(label) :].strip(" :=-–—.")
    separators = lines.word_separators([rest], into)
    words = [word.lower() for word in lines.split_words(rest, separators)]
    if len(words) < 2 or 4 * sum(map(into.is_word, words)) <= 3 * len(words):
        return False
    if alone or separators != " " or headings.heads_a_list(label):
        return all(" " not in word for word in words[:2]) and rest[-1] not in ")]"
    one_length = len(words) > 2 and len(set(map(len, words))) == 1
    return one_length or all(word.startswith(label.lower()) for word in words)


def _several_words_a_line(sample: list[str], wanted: Wanted, into: Collector) -> InvalidInputError:
    """The error for lines of several words. It names each option that could read them."""
    phrases = [line for line in sample if " " in line and not into.is_word(line)]
    separators = lines.word_separators(sample, into)
    # Each option that would work, with its value and what it would read.
    cures: list[tuple[str, object, str]] = []
    if not wanted.word and _most(into.is_word(line.split()[0].rstrip(":,")) for line in phrases):
        cures.append(("column", 1, "only the first"))
    elif _most(into.is_word(line.split()[-1]) for line in phrases):
        cures.append(("extract", r"(\S+)\s*$", "only the last"))
    if _most(into.is_word(it) for line in phrases for it in lines.split_words(line, separators)):
        cures.append(("format", "words", "each"))
    if _most(into.is_word(line.replace(" ", "")) for line in phrases):
        cures.append(("allow", " " + into.letters.allow, "phrases"))
    problem = f"has several words on a line, as in {quoted(phrases[len(phrases) // 2])}."
    if not cures:
        return into.error(f"{problem} {extract_advice()}", "extract")
    advice = ", or ".join(f"{option(name, value)} to read {what}" for name, value, what in cures)
    return into.error(f"{problem} Give {advice}.", *(name for name, _, _ in cures))
