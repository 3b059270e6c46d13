"""Finding the ladder in a language model's reply. docs/scoring.md states the rule.

Start at `ladder_in`. `_final_part` leaves out the thinking and finds a marked answer,
`_Reader.lines` reduces Markdown, LaTeX and punctuation to words and a few signs, and
`_Reader.lists` finds the lists of words, along a line or down the page.

The reader knows the puzzle's two ends and what a letter is. It never learns which words are listed
or which steps are legal, so a reply gains nothing by holding many guesses. Every pattern here must
take linear time: each repeat is bounded, or stops at the next place where a match could start.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ladderdb._games.judging import verdicts
from ladderdb._games.judging.verdicts import Verdict
from ladderdb._games.par import par
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters, attaches
from ladderdb._model.messages import option
from ladderdb._search.solver import Solver


def verify(solver: Solver, reply: object, start: str | None, end: str | None) -> Verdict:
    """Judge a whole reply. One that is missing, as after a failed request, is unreadable."""
    if start is None or end is None:
        raise InvalidInputError(
            f"{option('reply')} needs the puzzle too. Give {option('start')} and {option('end')}."
        )
    if not isinstance(reply, str | None):
        raise InvalidInputError(f"A reply must be one string, not {type(reply).__name__}.")
    letters = solver.index.letters
    first, last = letters.word(start), letters.word(end)
    read = ladder_in(reply or "", letters, first, last)
    return judged(solver, read, first, last, par(solver, first, last))


def judged(
    solver: Solver,
    read: Sequence[str],
    start: str,
    end: str,
    par: int | None,
    listed: Container[str] | None = None,
) -> Verdict:
    """The verdict on the words that `ladder_in` read."""
    if read:
        letters = solver.index.letters
        words = list(map(letters.folded, read)) if letters.fold else read
        return verdicts.judged(solver, words, read, start, end, par, listed)
    return Verdict(
        valid=False,
        optimal=False,
        steps=0,
        shortest_steps=par,
        position=None,
        reason="unreadable",
        message="No ladder was found in the reply.",
    )


_SHORT = 1000


def ladder_in(reply: str, letters: Letters, start: str, end: str) -> list[str]:
    """The words of a reply's final answer, or none. `start` and `end` are normalized."""
    text, mark = _final_part(reply)
    # Most answers are the ladder and nothing else, and so need no closer reading.
    bare = [it.strip() for it in letters.spell(text[:_SHORT]).split("→" if "→" in text else ",")]
    is_bare = len(text) < _SHORT and not letters.allow and all(map(str.isalpha, bare))
    if is_bare and bare[0] == start and bare[-1] == end:
        return bare
    reader = _Reader(letters, start, end)
    lines = reader.lines(text)
    words = reader.chosen(reader.lists(lines), after_label=mark == "label")
    if not words and mark:
        # However it is punctuated, a marked answer that opens with the start word is an attempt.
        opening = next((_WORD.findall(line.text) for line in lines if line.clauses), [])
        words = opening if opening[:1] == [start] else []
    return [reader.spellings.get(word, word) for word in words] if letters.fold else words


# Thinking and marked answers

_THINKING = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_MARK = re.compile(
    r"(?P<tag><(?:final[_ ])?answer>)|(?P<box>\\boxed ?\{)"
    r"|(?<![a-z])(?<!of the )(?<!of my )answer(?: is)?[*_\" ]{0,4}[:：]"
    r"|(?<![^\n])[#* ]{0,9}(?:final )?answer[* ]{0,4}\r?\n",
    re.IGNORECASE,
)
_CLOSING_TAG = re.compile(r"</(?:final[_ ])?answer>", re.IGNORECASE)


def _final_part(reply: str) -> tuple[str, str]:
    """The text that holds the answer, and what marks it: `tag`, `box`, `label` or nothing."""
    if "<" in reply:
        reply = _without_thinking(reply)
    lowered = reply.lower()
    if "answer" not in lowered and "boxed" not in lowered:
        return reply, ""
    marks = list(_MARK.finditer(reply))
    if not marks:
        return reply, ""
    rest = reply[marks[-1].end() :]
    if marks[-1].lastgroup == "box":
        return _inside_braces(rest), "box"
    return _CLOSING_TAG.split(rest, 1)[0], marks[-1].lastgroup or "label"


def _without_thinking(reply: str) -> str:
    first, *rest = _THINKING.split(reply)
    kept, thinking = [first], False
    for closes, text in zip(rest[::2], rest[1::2], strict=True):
        if closes and not thinking:  # the opening tag was part of the prompt
            kept.clear()
        thinking = not closes
        if closes:
            kept.append(text)
    return "\n".join(kept)


def _inside_braces(text: str) -> str:
    """The text up to the brace that closes one opened just before it."""
    depth = 1
    for brace in re.finditer("[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return text[: brace.start()]
    return text


# From markup and punctuation to signs

# Each kind of punctuation is replaced by a one-character sign. These are control characters, since
# a dictionary may count any other character as a letter.
ARROW, SEMICOLON, COMMA, DASH, GAP, STOP = "\x01\x02\x03\x04\x05\x06"
_WORD = re.compile(r"[^\x01-\x06 ]++(?: ++[^\x01-\x06 ]++)*+")
# What can join the words of a list. Of those in one clause, only the first here does.
_JOINERS = ARROW + SEMICOLON + COMMA + DASH
_NO_WORD = f"{_JOINERS}{GAP} "
_ANY_SIGN = re.compile(f"[{_JOINERS}{STOP}]")
# The label in `e → o: load`.
_LETTER_CHANGE = re.compile(rf"^\W*+\w{GAP}?{ARROW}{GAP}?\w{STOP}")
_SIGNS = {
    **dict.fromkeys(">›»＞▶►", ARROW),
    **dict.fromkeys(";；؛、､", SEMICOLON),
    **dict.fromkeys(",，،፣", COMMA),
    **dict.fromkeys("–—―/", DASH),
    **dict.fromkeys(".:!?|…()[]。：！？｜（）【】؟۔।։።", STOP),
    # Emphasis can stand inside a word, as in l**o**ad.
    **dict.fromkeys("*_`${}\ufe0f\u200b\u200e\u200f\ufeff\xad", ""),
}
_LATEX = (
    (re.compile(r"\\(?:begin|end)\{\w{1,20}\*?\}(?:\{[lcr|]{1,20}\})?|\\\\"), "\n"),
    (re.compile(r"\\x[a-z]{1,9}arrow\{(?:[^{}]|\{[^{}]{0,40}\}){0,40}\}"), "→"),
    (re.compile(r"\\(?:to|implies|mapsto|[A-Za-z]{0,9}arrow)(?![A-Za-z])"), "→"),
    (re.compile(r"\\(?:q?quad|[ ,;:!()\[\]])"), " "),
    (re.compile(r"\\[cl]?dots"), "…"),
    (re.compile(r"\\[A-Za-z]++"), ""),
)
# Each pattern and what replaces it, under a piece of text without which it cannot match.
_REWRITES = {
    "\r": [(re.compile(r"\r\n?"), "\n")],
    "\\": _LATEX,
    '"word"': [(re.compile(r'\{[^{}]{0,99}"word": ?("[^"{}]*+")[^{}]{0,99}\}'), r"\1")],
    ") ": [(re.compile(r"(?m)^( *+)\(?[A-Za-z]\) "), r"\1- ")],
    "```": [(re.compile(r"```(?:\w{1,12}(?=\n))?"), "\n")],
    "<": [
        (re.compile(r"</?(?:b|i|u|em|strong|code)>"), ""),
        (re.compile(r"<li>"), "\n- "),
        (re.compile(r"</\w{1,20}>|<(?:br|p|ol|ul|div|solution|ladder) ?/?>"), "\n"),
    ],
    ">": [(re.compile(r"[-=–—]{1,3}>"), "→")],
    " 2": [(re.compile(r"[,;]? (?=\d{1,3}[.)] \S)(?<![a-zA-Z]:.)(?<!tep )"), "\n")],
    ", ": [(re.compile(r", (?:and then|and finally|and|then|finally) (?=[^\s,→-])"), ", ")],
    ",\n": [(re.compile(r",\n *"), ", ")],
    "→\n": [(re.compile(r"→\n *"), "→")],
    " -": [(re.compile(r"(?<=\S) --? "), " – ")],
}
# NFC takes quadratic time over a run of combining marks, which `\w` does not match.
_LONG_RUN = re.compile(r"([^\w\s]{100})[^\w\s]++")
_BRACKETED = re.compile(r"\([^()\n]*+\)|\[[^\[\]\n]*+\]|（[^（）\n]*+）")
_QUOTE = re.compile(r"(?<!\w)'|'(?!\w)")
_QUOTED = re.compile(r"(?<![\w'])'([^\s,]{1,80}?)'(?![\w'])")
# The indent, and then a bullet, a number, or a numbered label such as `Step 2:` or `第2步：`.
_BULLET = re.compile(
    r"( *+)(?:(\||[-*+•◦·–—>](?= )|#{1,6}(?= )) ?"
    r"|[*#]{0,3} ?(?:[^\W\d]{1,12} ?)?(\d{1,6})[^\W\d]?\*{0,2}(?:[.):：、．]| – )|(\d{1,6})\s)?"
)
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean put no space between a word and the next.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7a3]{2}")


class _SignTable(dict[int, str]):
    """For `str.translate`: keeps letters and digits, and gives every other character its sign."""

    def __init__(self, letters: Letters) -> None:
        self._letters = letters

    def __missing__(self, code: int) -> str:
        sign = self[code] = self._sign(chr(code))
        return sign

    def _sign(self, character: str) -> str:
        if _SIGNS.get(character) == "" and character not in self._letters.allow:
            return ""
        if character.isalnum() or attaches(character) or character in "'\ufffd":
            return character
        if not self._letters.strays(self._letters.normalize(f"a{character}a")):
            return character
        if unicodedata.category(character) in ("Cc", "Cs") and not character.isspace():
            return "\ufffd"  # a broken character spoils its word, and does not vanish from it
        return ARROW if "ARROW" in unicodedata.name(character, "") else _SIGNS.get(character, GAP)


_sign_table = lru_cache(maxsize=8)(_SignTable)


@dataclass(slots=True)
class _Line:
    """A line in signs, after its indent and bullet. `clauses` lie between its stops."""

    indent: int
    bullet: str  # "1" for any number
    number: int
    text: str
    clauses: list[str]


@dataclass(slots=True)
class _List:
    """Words that follow one another in a reply. They are `alone` unless part of a sentence."""

    words: list[str]
    alone: bool = True
    opens_the_text: bool = False


class _Reader:
    """Reads one reply. Words are compared as the dictionary folds them."""

    def __init__(self, letters: Letters, start: str, end: str) -> None:
        self._letters, self._start, self._end = letters, start, end
        self._start_length = self._length(start)
        # Each folded word as the reply last spelled it.
        self.spellings: dict[str, str] = {}

    def lines(self, text: str) -> list[_Line]:
        """The text in the dictionary's case, without its markup and its notes in brackets."""
        letters, signs = self._letters, _sign_table(self._letters)
        for needed, rewrites in _REWRITES.items():
            if needed in text:
                for pattern, replacement in rewrites:
                    text = pattern.sub(replacement, text)
        text = letters.spell(text if text.isascii() else _LONG_RUN.sub(r"\1", text))
        if "(" in text or "[" in text or "（" in text:
            text = _BRACKETED.sub(self._unless_note, text)
        if "'" in text:
            text = _QUOTED.sub(r"\1", text) if "'" in letters.allow else _QUOTE.sub("", text)
        lines = []
        for line in text.split("\n"):
            found = _BULLET.match(line)
            assert found  # every part of the pattern is optional
            signed = line[found.end() :].translate(signs).strip(GAP)
            if letters.fold:
                signed = _WORD.sub(self._folded, signed)
            number = found[3] or found[4]
            bullet = "1" if number else found[2] or ""
            clauses = [it for it in signed.split(STOP) if it.strip(_NO_WORD)]
            lines.append(_Line(found.end(1), bullet, int(number or 0), signed, clauses))
        return lines

    def _folded(self, word: re.Match[str]) -> str:
        folded = self._letters.folded(word[0])
        self.spellings[folded] = word[0]
        return folded

    def _unless_note(self, bracketed: re.Match[str]) -> str:
        """Blank out a note in brackets, such as `(e to o)`, but keep brackets around the ladder."""
        inside = self._letters.folded(bracketed[0])
        ends = (self._start in inside) + (self._end in inside)
        before = bracketed.string[max(0, bracketed.start() - 6) : bracketed.start()]
        follows_a_word = before.rstrip("*_`\"' ")[-1:].isalpha()
        return bracketed[0] if ends > follows_a_word else " "

    def lists(self, lines: Sequence[_Line]) -> list[_List]:
        """Every list that could be a ladder, in the order in which they begin."""
        found: list[_List] = []
        # The list that runs down the page, the line of its last word, and whether a gap follows.
        column: _List | None = None
        above, gap = _Line(0, "", 0, "", []), False
        is_first = True
        for line in lines:
            if not line.clauses:
                gap = ARROW not in line.text
                column = None if line.bullet == "|" or line.text[:1] == STOP else column
                continue
            if self._add_lists_along(line, found, is_first):
                column = None
            elif column and above.bullet and line.indent > above.indent:
                pass  # a note under an item
            elif words := self._item(line, above):
                if column and self._continues(column.words, above, line, words[0], gap):
                    column.words += words
                else:
                    is_unlabelled = line.text.isalpha() or self._parts(line)[0] == words
                    found.append(column := _List(words, is_unlabelled, opens_the_text=is_first))
                above = line
            elif line.bullet == above.bullet or not above.bullet:
                column = None
            is_first = gap = False
        return found

    def _add_lists_along(self, line: _Line, found: list[_List], is_first: bool) -> bool:
        """Add the lists on one line to `found`, and say whether there were any."""
        if line.text.isalpha():
            return False
        added = False
        # Bars or full stops between single words join them, as in `lead | load | goad`.
        cells = [clause.strip(_NO_WORD) for clause in line.clauses]
        if cells[0] == self._start and self._is_even(cells):
            line.clauses = [COMMA.join(cells)]
        for clause in line.clauses:
            for each in self._lists_in(clause):
                words, last = each.words, found[-1].words if found else ()
                # Steps may be written one by one: `lead → load`, and then `load → goad`.
                if len(last) > 1 and words[0] == last[-1] != self._end:
                    found[-1].words += words[1:]
                elif self._has_an_end(words) or self._is_even(words):
                    each.opens_the_text = is_first and clause is line.clauses[0]
                    found.append(each)
                else:
                    continue
                added = True
        return added

    def _lists_in(self, clause: str) -> Iterator[_List]:
        """The lists of two or more words in one clause."""
        words = _WORD.findall(clause)
        if len(words) < 2:
            return
        is_whole = words[0] == self._start and words[-1] == self._end
        joiner = next((it for it in _JOINERS if it in clause.strip(_NO_WORD)), None)
        if is_whole and len(set(words)) == len(words) and self._are_alike(words):
            yield _List(words)
        elif joiner is None:
            yield from self._spaced(words)
        # One dash sets off a note, as in `load - cargo`.
        elif joiner != DASH or len(words) > 2:
            yield from (it for it in self._joined(clause, joiner) if len(it.words) > 1)

    def _joined(self, clause: str, joiner: str) -> Iterator[_List]:
        """The runs of single words between joiners. A phrase ends one, and may begin the next."""
        run = _List([])
        for piece in clause.split(joiner):
            words = [bare] if (bare := piece.strip(GAP)).isalpha() else _WORD.findall(piece)
            if len(words) == 1 and len(words[0]) > len(self._start) + 1:
                words = self._unglued(words[0])
            if len(words) == 1:
                run.words += words
                continue
            # A comma beside a phrase is mostly the sentence's own, but an arrow never is.
            is_over = run.words[-1:] == [self._end]
            if words and not is_over and (joiner == ARROW or words[0] == self._end):
                run.words.append(words[0])
            run.alone &= not words
            yield run
            joins = words and (joiner == ARROW or words[-1] == self._start)
            run = _List(words[-1:] if joins else [], alone=not words)
        yield run

    def _unglued(self, word: str) -> list[str]:
        """Split the start or end word from text that touches it, in a script without spaces."""
        before, after = word.removesuffix(self._start), word.removeprefix(self._end)
        if before != word and _UNSPACED.fullmatch(before[-2:]):
            return [before, self._start]
        if after != word and _UNSPACED.match(after):
            return [self._end, after]
        return [word]

    def _spaced(self, words: list[str]) -> Iterator[_List]:
        """Find a list among words parted only by spaces: a run of words as long as the start."""
        if self._is_even(words):
            yield _List(words)
        elif words[-1] == self._end and self._start in words[1:-3]:
            at = words.index(self._start, 1)
            if self._is_even(words[at:]) and not self._is_even(words[at - 1 :]):
                yield _List(words[at:], alone=False)

    def _item(self, line: _Line, above: _Line) -> list[str]:
        """The word that a line adds to a list down the page, without its label and its note."""
        if line.text.isalpha():
            return [line.text]
        first, second = [*self._parts(line), [], []][:2]
        if second in ([self._start], [self._end]) and len(first) <= 2:
            # In a table of `from` and `to`, the last row has two words to add.
            is_step = second == [self._end] and self._parts(above)[1:2] == [first]
            if first != [self._start] and first != [self._end]:
                return first + second if is_step else second
        is_label = not second and not line.bullet and first[:1] != [self._end] and STOP in line.text
        if len(first) == 1 and not is_label:
            return first
        if line.bullet and first:
            # As in `2. Change e to o: load` and `3. Change l to g to get goad`.
            last = second if len(second) == 1 else first[-1:]
            return last if self._length(last[0]) == self._start_length else []
        return []

    def _parts(self, line: _Line) -> list[list[str]]:
        """The words of a line's first few parts, which any sign divides. Numbers are left out."""
        parts = map(_WORD.findall, _ANY_SIGN.split(_LETTER_CHANGE.sub("", line.text), 8))
        return [words for words in parts if words and not self._is_number(words)]

    def _is_number(self, words: list[str]) -> bool:
        return words[-1].isdecimal() and not self._letters.allow.count(words[-1][0])

    def _continues(self, words: list[str], above: _Line, line: _Line, word: str, gap: bool) -> bool:
        """Whether a line's word goes on with the list above it, or begins another."""
        if line.bullet == above.bullet and line.number < above.number:
            return False
        is_like_above = line.bullet == above.bullet and (bool(line.bullet) or not gap)
        if words[-1] == self._end:
            # What follows a finished ladder is mostly a remark, such as `Steps: 3`.
            is_plain = line.bullet == "1" or STOP not in line.text
            return is_like_above and is_plain and word != self._start
        if word == self._start:
            return is_like_above and self._are_alike([words[-1], word])
        return is_like_above or words[0] == self._start

    def chosen(self, lists: Sequence[_List], *, after_label: bool) -> list[str]:
        """The last ladder, or the one that comes straight after a label such as `Answer:`."""
        ladder: list[str] = []
        steps: set[tuple[str, str]] = set()
        doubtful: list[str] = []
        for each in lists:
            words = each.words
            is_whole = words[0] == self._start and words[-1] == self._end
            if len(words) < 2 or not (each.alone or words[0] == self._start):
                continue
            if not (self._has_an_end(words) or self._is_even(words)):
                continue
            if after_label and each.opens_the_text and (each.alone or len(words) > 2):
                return words
            if not self._has_an_end(words) or (len(words) == 2 and not (is_whole and each.alone)):
                # Such as the `lead → gold` of a sentence, which counts only if nothing else does.
                if is_whole or (each.alone and self._are_alike(words)):
                    doubtful = words
            # A list that only repeats some steps of the ladder so far is an explanation of it.
            elif is_whole or not steps.issuperset(pairwise(words)):
                ladder, steps = words, set(pairwise(words))
        return ladder or doubtful

    def _has_an_end(self, words: list[str]) -> bool:
        return self._start in words or self._end in words

    def _length(self, word: str) -> int:
        return len(self._letters.split(word))

    def _is_even(self, words: list[str]) -> bool:
        """Whether there are three or more words, all as long as the start."""
        return len(words) > 2 and set(map(self._length, words)) == {self._start_length}

    def _are_alike(self, words: list[str]) -> bool:
        """Whether each word is within a letter of the length of the next, as under any moves."""
        return all(-2 < a - b < 2 for a, b in pairwise(map(self._length, words)))
