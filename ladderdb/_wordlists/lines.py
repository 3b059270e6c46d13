"""Lists with words only: one a line, many a line, or each before its definition."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ladderdb._errors import quoted
from ladderdb._wordlists.collector import TITLE, Collector
from ladderdb._wordlists.decoding import Text
from ladderdb._wordlists.headings import word_grade

DEFINITION_MARK = re.compile(r":\s|\s[-–—=]+\s|\s[(\[]|\t")
_WORD_SEPARATORS = ",;\t|，、،"


def comment_marks(into: Collector) -> tuple[str, ...]:
    return tuple(mark for mark in ("#", "//") if mark[0] not in into.letters.allow)


def report_titles(text: Text, into: Collector, titles: int) -> None:
    for at, line in enumerate(text.head.split("\n", titles)[:titles], 1):
        if (line := into.trim(line)) and not line.startswith(comment_marks(into)):
            into.skip(TITLE, line, at)


def _blocks(
    text: Text, into: Collector, titles: int, breaks: str = "\n"
) -> Iterator[tuple[int, str]]:
    """Blocks with titles and comments blanked, so that lines keep their numbers."""
    marks = comment_marks(into)
    comment = re.compile(rf"(?<![^\s\ufeff])(?:{'|'.join(marks)}).*")
    for first, block in text.blocks(breaks):
        if titles:
            block = "\n" * titles + "".join(block.split("\n", titles)[titles:])
            titles = 0
        yield first, comment.sub("", block) if any(mark in block for mark in marks) else block


def read_text(text: Text, into: Collector, titles: int) -> None:
    heading = into.trim(text.head.partition("\n")[0])
    if word_grade(heading) == 0 and into.is_word(heading) and into.wanted.word is None:
        into.note(
            f"{quoted(heading)} on line 1 was read as a word. "
            f"If it is a heading, give --column {heading}."
        )
    bullets = [f"{mark} " for mark in "-*•" if mark not in into.letters.allow]
    bullet = re.compile(rf"(?m)^[ \t]*(?:{'|'.join(map(re.escape, bullets))})")
    for first, block in _blocks(text, into, titles):
        if " " in block and any(mark in block for mark in bullets):
            block = bullet.sub("", block)
        into.add(block.split("\n"), first.__add__)
    into.finish(None)


def word_separators(sample: list[str], into: Collector) -> str:
    """Spaces separate words only where nothing else does, or `ice cream` would be two."""
    usable = [mark for mark in _WORD_SEPARATORS if mark not in into.letters.allow]
    return "".join(usable) if any(mark in line for line in sample for mark in usable) else " "


def split_words(line: str, separators: str) -> list[str]:
    """The words of a line, without the quotes and brackets of a list pasted from a program."""
    if separators == " ":
        return line.split()
    words = [word.strip() for word in re.split(f"[{re.escape(separators)}]", line)]
    if "'" in line or '"' in line:
        bare = (word.strip("[]()").strip() for word in words)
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
            words += split_words(line, separators)
            lines += [at] * (len(words) - len(lines))
        into.add(words, lines.__getitem__)
    into.finish(None)


def read_definitions(text: Text, into: Collector, sample: list[str], titles: int) -> None:
    # Where a mark ends the word, "ice cream: a dessert" must not give "ice".
    marked = sum(into.is_word(DEFINITION_MARK.split(line, maxsplit=1)[0]) for line in sample)
    end = DEFINITION_MARK if 2 * marked > len(sample) else re.compile(r"[:,]?\s")
    for first, block in _blocks(text, into, titles):
        heads = (end.split(line.strip(), maxsplit=1)[0] for line in block.split("\n"))
        into.add([capitals_before_prose(head) or head for head in heads], first.__add__)
    into.finish(None)
    into.note("each line was read as a word and its definition. --format overrules.")


def capitals_before_prose(line: str) -> str | None:
    """The first word, if capitals set it apart as in `CAT a small pet`."""
    head, _, tail = line.partition(" ")
    return head if head.isupper() and tail != tail.upper() and tail[0] not in ",;|" else None
