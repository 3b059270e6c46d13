"""Lines that invite a misreading. Each error offers only the options that work on them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.cures import extract_advice
from ladderdb._wordlists.formats.jsonlists import may_be_word
from ladderdb._wordlists.formats.lines import headword, split_words, word_separators
from ladderdb._wordlists.tables.frequencies import is_nothing, number
from ladderdb._wordlists.tables.headings import heads_a_list

_KEY = re.compile(r"[\w-]+:")
_LIST_ITEM = r"^\s*- +(.+)"
_QUOTED_LIST_ITEM = r"^\s*- +\W?(.*?\w)\W?\s*$"
_INLINE_ITEM = r"[\[,]\W*(\w+)"
_INLINE_LIST = re.compile(r"[\w-]+: +\[[^\[\]]+,[^\[\]]+\]")


def several_words_a_line(sample: list[str], into: Collector) -> InvalidInputError:
    crowded = [line for line in sample if " " in line and not into.is_word(line)]
    rows = [line.split() for line in crowded]
    separators = word_separators(sample, into)
    cures = []
    if not into.wanted.word and _mostly_words((row[0].rstrip(":,") for row in rows), into):
        cures.append(f"{option('column', 1)} to read only the first")
    elif _mostly_words((row[-1] for row in rows), into):
        last = option("extract", r"(\S+)\s*$")
        cures.append(f"{last} to read only the last")
    if _mostly_words((word for line in crowded for word in split_words(line, separators)), into):
        cures.append(f"{option('format', 'words')} to read each")
    if _mostly_words((line.replace(" ", "") for line in crowded), into):
        cures.append(f"{option('allow', ' ' + into.letters.allow)} to read phrases")
    advice = f"Give {', or '.join(cures)}." if cures else extract_advice()
    example = quoted(crowded[len(crowded) // 2])
    return into.error(f"has several words on a line, as in {example}. {advice}")


def _mostly_words(entries: Iterable[str], into: Collector) -> bool:
    verdicts = list(map(into.is_word, entries))
    return 2 * sum(verdicts) > len(verdicts)


def refuse_settings(lines: list[str], into: Collector) -> None:
    """YAML's `key: value` looks like a definition, but its words are in a list under some key."""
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
        f"{option('format', 'definitions')} if each line is a word and its definition."
    )


def _are_definitions(lines: list[str], into: Collector) -> bool:
    """Whether most keys could be words with prose after them, unlike `mode: daily` or a title."""
    keyed = [line.partition(": ") for line in lines if _KEY.match(line) and line[-1] not in ":]"]
    defined = sum(may_be_word(key, into) and " " in value.strip() for key, _, value in keyed)
    return 2 * defined > len(keyed) > 1


def refuse_numbers_only(lines: list[str], into: Collector) -> None:
    """A column of numbers, whose heading would be its only word."""
    heading, *cells = (line.strip('",; ') for line in lines)
    said = [cell for cell in cells if not is_nothing(cell)]
    numbers = all(number(cell) is not None and not into.is_word(cell) for cell in said)
    if said and numbers and into.is_word(heading):
        raise into.error(
            f"has only numbers under the heading {quoted(heading)}. Save it again with the "
            "column of words."
        )


def refuse_labelled_lists(sample: list[str], into: Collector) -> None:
    lists = [line for line in sample if _is_labelled_list(line, into, alone=len(sample) == 1)]
    if 2 * len(lists) >= len(sample):
        raise into.error(
            f"has lines that could be a list of words or a word and its definition, as in "
            f"{quoted(lists[0])}. Give {option('format', 'words')} to read the list, or "
            f"{option('format', 'definitions')} to read only the first word."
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
