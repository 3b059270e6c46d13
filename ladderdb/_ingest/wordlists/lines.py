"""The formats that go by lines, and how each cuts a line into cells.

Each `read_` function reads one format. `formats.py` tries the same cuts to tell them apart.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice, pairwise, takewhile
from operator import itemgetter

from ladderdb._ingest.wordlists import headings
from ladderdb._ingest.wordlists.collector import TITLE, Collector
from ladderdb._ingest.wordlists.frequencies import number
from ladderdb._ingest.wordlists.rows import EXPORT_HEADER, read_pairs, read_rows
from ladderdb._ingest.wordlists.wordlist import Wanted
from ladderdb._io import limits
from ladderdb._io.source import Line, Text
from ladderdb._io.table import FENCE, NUMBERED_PART, Row, is_markdown_rule, rows_of
from ladderdb._model.messages import option

NO_MATCH = "a line without a match"


# Lines without their comments and bullets


def without_clutter(block: str, into: Collector) -> str:
    """Blank out comments, Markdown's fences and bullets. Lines keep their numbers."""
    if any(mark in block for mark in into.comment_marks):
        block = re.sub(rf"(?<![^\s\ufeff])(?:{'|'.join(into.comment_marks)}).*", "", block)
    if "```" in block and not into.is_word("```"):
        block = re.sub(f"(?m)^{FENCE.pattern}", "", block)
    if " " in block or "\t" in block:
        bullets = "".join(it for it in "-*+•◦▪" if it in block and not into.is_word(f"{it} a"))
        if bullets:
            block = re.sub(rf"(?m)^[ \t]*+[{re.escape(bullets)}][ \t]", "", block)
    return block


def first_lines(text: Text, into: Collector) -> list[Line]:
    """The first lines that say anything, trimmed, with their numbers."""
    lines = without_clutter(text.head, into).split("\n")
    if not text.complete and len(lines[-1]) < limits.BLOCK // 2:
        lines.pop()  # cut short
    trimmed = enumerate((into.trim(line[:5000]) for line in lines), 1)
    return list(islice((it for it in trimmed if it[1].strip(',; \t"')), limits.SAMPLE))


def _blocks(text: Text, into: Collector, breaks: str = "\n", below: int = 0) -> Iterator[Line]:
    """The text from under the line `below`, without its clutter."""
    for first, block in text.blocks(breaks):
        if first <= below:
            first, block = below + 1, "".join(block.split("\n", below)[below:])
        yield first, without_clutter(block, into)


def _lines(text: Text, into: Collector) -> Iterator[Line]:
    return chain.from_iterable(
        enumerate(into.trim_all(block.split("\n"))[0], first)
        for first, block in _blocks(text, into)
    )


def _skip_titles(titles: Sequence[Line], into: Collector) -> int:
    """Count the titles as skipped, and return the number of their last line."""
    for at, line in titles:
        into.skip(TITLE, line, at)
    return titles[-1][0] if titles else 0


def _last_comment(text: Text, into: Collector) -> str:
    """The last of the comments that a source opens with, without its mark."""
    lines = filter(None, map(into.trim, text.head.split("\n", limits.SAMPLE)[:-1]))
    comments = takewhile(lambda line: line.startswith(into.comment_marks), lines)
    return ["", *filter(None, (line.lstrip("#/").strip(" -=") for line in comments))][-1]


# A word a line


def read_text(text: Text, wanted: Wanted, into: Collector, *, is_table: bool) -> bool:
    """Read a word a line. Returns whether it had a heading, which it can only if it `is_table`."""
    top = first_lines(text, into)
    rows = [(at, [line]) for at, line in top]
    titles = headings.titles_of(rows, into, is_table=is_table)
    below = _skip_titles(top[:titles], into)
    entries = [line for _, line in top[titles:]]
    has_heading = not wanted.word and headings.heads_column(entries, 0, into, is_table=is_table)
    if has_heading:
        below = top[titles][0]
    # These are left behind where a list was once a program's, or a table's.
    ends = "".join(mark for mark in ",;" if not into.is_word(f"a{mark}"))
    for at, block in _blocks(text, into, below=below):
        lines = block.split("\n")
        if any(mark in block for mark in ends):
            lines = [line.rstrip(f"{ends} \t") for line in lines]
        into.add(lines, range(at, at + len(lines)))
    return has_heading


# Many words a line

_LABEL = re.compile(r"""[^:,;|\t'"]{1,80}:\s""")
_WORD_SEPARATORS = ",;\t|，、،"


def word_separators(lines: Iterable[str], into: Collector) -> str:
    """The characters that part words on a line.

    A space does so only if there is no comma or the like, so that `ice cream` stays one entry.
    """
    usable = [mark for mark in _WORD_SEPARATORS if mark not in into.letters.allow]
    return "".join(usable) if any(mark in line for line in lines for mark in usable) else " "


def split_words(line: str, separators: str) -> list[str]:
    """The words of a line, without any quotes around them."""
    cells = line.split() if separators == " " else re.split(f"[{re.escape(separators)}]", line)
    words = filter(None, map(str.strip, cells))
    return [word[1:-1] if word[1:] and word[0] == word[-1] in "'\"" else word for word in words]


def read_words(text: Text, into: Collector) -> None:
    top = first_lines(text, into)
    titles = top[: count_opening(top, into)]
    below = _skip_titles(titles, into)
    separators = word_separators((line for _, line in top[len(titles) :]), into)
    for first, block in _blocks(text, into, "\n" + separators, below):
        words: list[str] = []
        lines: list[int] = []
        for at, line in enumerate(block.split("\n"), first):
            if ":" not in into.letters.allow and (label := _LABEL.match(line)):
                into.skip(TITLE, label[0].strip(), at)
                line = line[label.end() :]
            words += split_words(line, separators)
            lines += [at] * (len(words) - len(lines))
        into.add(words, lines)


def count_opening(top: Sequence[Line], into: Collector) -> int:
    """How many lines are titles, by the little that can be seen before the format is known.

    They must end a paragraph, or lack the commas of every line below. Else the first line of any
    prose would pass for one.
    """
    separators = word_separators((line for _, line in top), into).strip(" ")
    rows = [(at, split_words(line, separators or "\n")[:2]) for at, line in top]
    titles = headings.titles_of(rows, into)
    if not titles or (titles > 1 and top[0][1].islower()):
        return 0
    (last, title), (first, _) = top[titles - 1 : titles + 1]
    ends_paragraph = first > last + 1 or title[-1] in ":-=*_"
    lacks_commas = all(cells[1:] for _, cells in rows[titles:]) and not _LABEL.match(title)
    return titles if ends_paragraph or lacks_commas else 0


# A word and its definition

_DEFINITION_MARK = re.compile(r":\s|\s[-–—=]+\s|\s[(\[]|\t")


def definition_cells(line: str) -> list[str]:
    """The head that a mark or capitals set apart, and the rest. Without one, only the line."""
    head, *rest = _DEFINITION_MARK.split(line, maxsplit=1)
    first, _, tail = head.partition(" ")
    if first.isupper() and tail != tail.upper() and tail[0] not in ",;|":
        # As in ICE CREAM a dessert
        head = " ".join([first, *takewhile(_continues_capitals, tail.split())])
        rest = [line[len(head) :]]
    return [head, *rest]


def _continues_capitals(word: str) -> bool:
    return word.isupper() and word[0].isalpha() and word not in ("A", "I")


def _has_head(line: str, into: Collector) -> bool:
    head = definition_cells(line)[0]
    return into.is_word(head) or (into.is_wordlike(head) and (head.isupper() or " " not in head))


def is_definition(line: str, into: Collector) -> bool:
    # A tab makes a table, and a capital alone only starts a sentence.
    if "\t" in line or re.match(r"[A-Z] [a-z]", line):
        return False
    return len(definition_cells(line)) > 1 and _has_head(line, into)


def read_definitions(text: Text, into: Collector) -> None:
    sample = [line for _, line in first_lines(text, into)]
    # Where a mark or capitals end the word, "ice cream: a dessert" must not give "ice".
    is_marked = 2 * sum(_has_head(line, into) for line in sample) > len(sample)
    split = definition_cells if is_marked else partial(re.compile(r"[:,]?\s").split, maxsplit=1)
    rows = ((at, [*split(line), ""][:2]) for at, line in _lines(text, into))
    read_rows(rows, [Wanted("1", "")], into)
    for reason, skipped in into.skips.items():
        # Once spaces are letters, a whole line would be taken for one word.
        if skipped.flag and " " in skipped.example:
            into.extend_cure(reason, {"format": "definitions"})
    into.note(
        f"each line was read as a word and its definition. {option('format', 'words')} reads "
        "every word."
    )


# A word and a number

_NUMBER = r"[-+−]?(?:\d{1,3}(?:[ \xa0\u2009\u202f]\d{3}){1,6}(?:[.,]\d+)?|[.\d][-+.,'’_\deE]*%?)"
_WORD_FIRST = re.compile(rf"(.*?\S)(?:\s*+[:=]\s*+|\s++-\s++|\s++)({_NUMBER})")
_NUMBER_FIRST = re.compile(rf"({_NUMBER})[):]?\s+(\S.*)")
_LONGEST_PAIR = 500


def pair_splitter(sample: Sequence[str], into: Collector) -> Callable[[str], list[str]] | None:
    """How to cut lines of a word and one number, either of which may hold spaces, if these are."""
    lines = [it for it in sample if not _is_header(it) and not _is_numbered_part(it)]
    others = [line for line in lines if not into.is_word(line)]
    for word_at in (0, 1):
        pairs = [_count_cells(word_at, line) for line in others]
        pairs = [it for it in pairs if it[1:] and number(it[1 - word_at]) is not None]
        pairs = [it for it in pairs if into.is_wordlike(it[word_at])]
        plain = [it for it in pairs if " " not in it[word_at] or into.is_word(it[word_at])]
        if (
            2 * len(pairs) > len(others)
            # Words may lack a number, but one "catch 22" does not make a list of counts.
            and (len(plain) > 1 or 2 * len(pairs) > len(lines))
            # With few single words, "cat noun 7" is three columns and no phrase.
            and 4 * len(plain) >= len(lines)
            # If every number has a space, "cat 1 234" may as well be two numbers.
            and not all(" " in it[1 - word_at] for it in plain)
        ):
            return partial(_count_cells, word_at)
    return None


def _count_cells(word_at: int, line: str) -> list[str]:
    """Cut a line into word and number. If that fails, it is a header or a word alone."""
    head, _, last = line.partition(" ")
    word, count = (last, head) if word_at else (head, last)
    if count.isdecimal() and word.replace("'", "").isalpha():
        return [head, last]
    pair = _NUMBER_FIRST if word_at else _WORD_FIRST
    if len(line) < _LONGEST_PAIR and (found := pair.fullmatch(line)):
        return list(found.groups())
    if _is_header(line):
        return line.split()
    return ["", line] if word_at else [line]


def _is_header(line: str) -> bool:
    cells = line.split(maxsplit=2)
    return len(cells) == 2 and all(map(headings.is_known, cells))


def _is_numbered_part(line: str) -> bool:
    return line.istitle() and bool(NUMBERED_PART.fullmatch(line))


def read_counts(text: Text, sample: list[str], wanted: list[Wanted], into: Collector) -> None:
    split = pair_splitter(sample, into) or str.split
    rows = ((at, split(line)) for at, line in _lines(text, into))
    read_rows(rows, wanted, into, comment=_last_comment(text, into))


# Cells between delimiters


def read_table(text: Text, delimiter: str, wanted: list[Wanted], into: Collector) -> None:
    is_export = text.head.startswith(",".join(EXPORT_HEADER) + "\n")
    marks = () if is_export else (*into.comment_marks, "```")

    def is_comment(line: str) -> bool:
        return line.startswith(marks) and line[1:2] != delimiter

    rows = rows_of(text, delimiter, is_comment)
    if delimiter == "," and all((it.word or "1").isdecimal() for it in wanted):
        rows = _with_whole_title(rows, first_lines(text, into))
    comment = _last_comment(text, into)
    for table in _markdown_tables(rows) if delimiter == "|" else [rows]:
        read_rows(table, wanted, into, delimiter=delimiter, comment=comment)


def _with_whole_title(rows: Iterator[Row], top: Sequence[Line]) -> Iterator[Row]:
    """Join the cells of a first row like `Pets, by size`, if no other has that space."""
    is_prose = [bool(re.match(r'[^",]*, ', line)) for _, line in top]
    if len(top) < 3 or not is_prose[0] or any(is_prose[1:]) or not top[0][1][0].isupper():
        return rows
    at, title = top[0]
    cells = title.split(",")
    if all(map(headings.is_known, cells)) or any(number(cell) is not None for cell in cells):
        return rows
    return (row if row[0] != at else (at, [title]) for row in rows)


def _markdown_tables(rows: Iterator[Row]) -> Iterator[Iterator[Row]]:
    """Cut the rows before each header but the first. A header has a gap above and a rule below."""

    def with_table_numbers() -> Iterator[tuple[int, Row]]:
        headers = 0
        joined_at = None  # the line that would go on with the table above
        for (line, cells), (_, below) in pairwise(chain(rows, [(0, [""])])):
            if line != joined_at and is_markdown_rule(below):
                headers += 1
            joined_at = line + 1 if len(cells) > 1 else None
            yield max(headers, 1), (line, cells)

    for _, table in groupby(with_table_numbers(), key=itemgetter(0)):
        yield (row for _, row in table)


# Any other layout


def read_extracted(
    lines: Iterable[str], pattern: re.Pattern[str], wanted: Wanted, into: Collector
) -> None:
    def rows() -> Iterator[Row]:
        for at, line in enumerate(lines, 1):
            found = (list(it.groups("")[:2] or [it[0]]) for it in pattern.finditer(line))
            matches = [cells for cells in found if cells[0].strip()]
            yield from ((at, cells) for cells in matches)
            if not matches and into.trim(line):
                into.skip(NO_MATCH, line.strip(), at)

    read_pairs(rows(), into, counted=pattern.groups > 1 and wanted.frequency != "")
