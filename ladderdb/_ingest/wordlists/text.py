"""Lists with words only: one a line, many a line, or each before its definition."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from ladderdb._ingest.wordlists.collector import TITLE, Collector
from ladderdb._ingest.wordlists.columns import (
    Choice,
    Numbered,
    RowReader,
    batches_of,
    heads_a_list,
    note_possible_heading,
)
from ladderdb._ingest.wordlists.wordlist import ReadOptions
from ladderdb._io.source import Text
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, printable, quoted

DEFINITION_MARK = re.compile(r":\s|\s[-–—=]+\s|\s[(\[]|\t")
TABLE_NAME = re.compile(r"\.(?:[ct]sv(?:\.gz|\.bz2|\.xz|\.zip)?|xls[xm]|ods)$", re.IGNORECASE)
# How a list pasted from a program starts: `var words = `.
ASSIGNMENT = re.compile(r"""[^=,'"]{1,80}=\s*(?=[\[({])""")
_LABEL = re.compile(r"""[^:,;|\t'"]{1,80}:\s""")
_WORD_SEPARATORS = ",;\t|，、،"


def report_titles(text: Text, into: Collector, titles: int) -> None:
    for at, line in enumerate(text.head.split("\n", titles)[:titles], 1):
        if (line := into.trim(line)) and not line.startswith(into.comment_marks):
            into.skip(TITLE, line, at)


def _blocks(
    text: Text, into: Collector, titles: int, breaks: str = "\n"
) -> Iterator[tuple[int, str]]:
    """Blocks with titles and comments blanked, so that lines keep their numbers."""
    marks = into.comment_marks
    comment = re.compile(rf"(?<![^\s\ufeff])(?:{'|'.join(marks)}).*")
    for first, block in text.blocks(breaks):
        if titles:
            block = "\n" * titles + "".join(block.split("\n", titles)[titles:])
            titles = 0
        yield first, comment.sub("", block) if any(mark in block for mark in marks) else block


def read_text(text: Text, into: Collector, sample: list[str], titles: int) -> None:
    if sample and into.is_word(first_word := sample[0]) and into.wanted.word is None:
        set_apart = (
            len(sample) > 2 and not first_word.islower() and all(map(str.islower, sample[1:]))
        )
        if set_apart or heads_a_list(first_word) or TABLE_NAME.search(into.name):
            note_possible_heading(first_word, into)
    bullets = [f"{mark} " for mark in "-*•" if mark not in into.letters.allow]
    bullet = re.compile(rf"(?m)^[ \t]*(?:{'|'.join(map(re.escape, bullets))})")
    if not re.search(r"(?m)^[ \t]*[-*•] |\S[ \t](?:#|//)", text.head):
        into.word_ends_at = ""
    for first, block in _blocks(text, into, titles):
        if " " in block and any(mark in block for mark in bullets):
            block = bullet.sub("", block)
        into.add(block.split("\n"), first.__add__)


def word_separators(sample: list[str], into: Collector) -> str:
    """The characters that part words on a line.

    A space does so only if there is no comma or the like, so that `ice cream` stays one entry.
    """
    usable = [mark for mark in _WORD_SEPARATORS if mark not in into.letters.allow]
    return "".join(usable) if any(mark in line for line in sample for mark in usable) else " "


def split_words(line: str, separators: str) -> list[str]:
    """The words of a line, without the quotes and brackets of a list pasted from a program."""
    cells = line.split() if separators == " " else re.split(f"[{re.escape(separators)}]", line)
    words = [cell.strip() for cell in cells]
    if "'" in line or '"' in line:
        bare = (word.strip("[](){}").strip() for word in words)
        words = [
            inner[1:-1] if len(inner) > 1 and inner[0] == inner[-1] in "'\"" else word
            for word, inner in zip(words, bare, strict=True)
        ]
    return list(filter(None, words))


def read_words(text: Text, into: Collector, sample: list[str], titles: int) -> None:
    separators = word_separators(sample, into)
    for first, block in _blocks(text, into, titles, "\n" + separators):
        words: list[str] = []
        lines: list[int] = []
        for at, line in enumerate(block.split("\n"), first):
            line = _without_label(line, at, into)
            if line.strip(" \t[](){};") or into.is_word(line):
                words += split_words(line, separators)
            lines += [at] * (len(words) - len(lines))
        into.add(words, lines.__getitem__)


def _without_label(line: str, at: int, into: Collector) -> str:
    """A line of words without the `Animals:` or `var words =` before them."""
    for mark, pattern in (("=", ASSIGNMENT), (":", _LABEL)):
        if mark in line and mark not in into.letters.allow and (found := pattern.match(line)):
            into.skip(TITLE, found[0].strip(), at)
            return line[found.end() :]
    return line


def read_definitions(text: Text, into: Collector, sample: list[str], titles: int) -> None:
    # Where a mark or capitals end the word, "ice cream: a dessert" must not give "ice".
    set_apart = sum(
        into.is_word(head) or (not into.wanted.word and has_capital_head(head, into))
        for head in map(_before_mark, sample)
    )
    head_of = headword if 2 * set_apart > len(sample) else _first_word
    for first, block in _blocks(text, into, titles):
        into.add([head_of(line.strip()) for line in block.split("\n")], first.__add__)
    for reason, skipped in into.skips.items():
        # Once spaces are letters, a whole line would be taken for one word.
        if skipped.flag and " " in skipped.example:
            into.extend_cure(reason, {"format": "definitions"})
    into.note(
        f"each line was read as a word and its definition. {option('format', 'words')} reads "
        "every word."
    )


def _first_word(line: str) -> str:
    return re.split(r"[:,]?\s", line, maxsplit=1)[0]


def _before_mark(line: str) -> str:
    return DEFINITION_MARK.split(line, maxsplit=1)[0]


def headword(line: str) -> str:
    """What a mark or capitals set apart at the start of a line, or else all of it."""
    head = _before_mark(line)
    return _capitals_before_prose(head) or head


def has_capital_head(line: str, into: Collector) -> bool:
    """Whether capitals set apart a word or phrase, and do not just start a sentence."""
    head = _capitals_before_prose(line) or ""
    return len(head) > 1 and into.is_word(head.replace(" ", ""))


def _capitals_before_prose(line: str) -> str | None:
    """The first words, if capitals set them apart as in `ICE CREAM a dessert`."""
    head, _, tail = line.partition(" ")
    if not head.isupper() or tail == tail.upper() or tail[0] in ",;|":
        return None
    return " ".join([head, *takewhile(_continues_capitals, tail.split())])


def _continues_capitals(word: str) -> bool:
    return word.isupper() and word[0].isalpha() and word not in ("A", "I")


NO_MATCH = "a line without a match"


def checked_pattern(options: ReadOptions) -> re.Pattern[str] | None:
    pattern, extract = options.extract, option("extract")
    if pattern is None:
        return None
    for other in ("format", "column", "inflect"):
        if getattr(options, other):
            raise InvalidInputError(
                f"{extract} alone says where the words are. Leave out {option(other)}."
            )
    if not isinstance(pattern, str) or not pattern:
        raise InvalidInputError(f"{extract} takes a regular expression, not {quoted(pattern)}.")
    try:
        # Python would read this as a set of the characters in the class's name.
        if found := re.search(r"\[:(?:alnum|alpha|digit|lower|upper|space|punct):\]", pattern):
            raise re.error(f"there is no class {found[0]}")
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InvalidInputError(
            f"{extract} takes a regular expression in Python's syntax, and {quoted(pattern)} is "
            rf"not one: {printable(str(error))}. Use \w for a letter and \d for a digit, and put "
            "a backslash before a sign that stands for itself."
        ) from None


def read_extracted(lines: Iterable[str], pattern: re.Pattern[str], into: Collector) -> None:
    counted = pattern.groups > 1 and into.wanted.frequency != ""
    choice = Choice(0, 1 if counted else None, certain=True)
    RowReader(choice, into).read(batches_of(_matches(lines, pattern, into)))


def _matches(lines: Iterable[str], pattern: re.Pattern[str], into: Collector) -> Numbered:
    for at, line in enumerate(lines, 1):
        matched = False
        for found in pattern.finditer(line):
            row = list(found.groups("")[:2] or [found[0]])
            if row[0].strip():
                matched = True
                yield at, row
        if not matched and into.trim(line):
            into.skip(NO_MATCH, line.strip(), at)
