"""From a whole reply to the words of its answer, and the verdict on them. Start at `verify`."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from ladderdb._games.judging import verdicts
from ladderdb._games.judging.replies import markup
from ladderdb._games.judging.replies.lists import WordList, lists
from ladderdb._games.judging.replies.marks import Mark, last_mark
from ladderdb._games.judging.replies.markup import AND, ARROW, SPACE, TO, WORD, Line
from ladderdb._games.judging.replies.rungs import Rungs
from ladderdb._games.judging.replies.turns import own_turn
from ladderdb._games.judging.verdicts import Verdict
from ladderdb._games.par import par
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option
from ladderdb._search.solver import Solver


class Reading(NamedTuple):
    """The ladder as a reply spelled it, if it has one, and whether that stood in a mark."""

    words: list[str]
    marked: bool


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
    reading = read(reply or "", letters, first, last)
    return judged(solver, reading, first, last, par(solver, first, last))


def judged(
    solver: Solver,
    reading: Reading,
    start: str,
    end: str,
    par: int | None,
    listed: Container[str] | None = None,
) -> Verdict:
    """The verdict on what `read` found."""
    if spelled := reading.words:
        letters = solver.index.letters
        words = list(map(letters.folded, spelled)) if letters.fold else spelled
        return verdicts.judged(solver, words, spelled, start, end, par, listed, reading.marked)
    return Verdict(
        valid=False,
        optimal=False,
        steps=0,
        shortest_steps=par,
        position=None,
        reason="unreadable",
        message="No ladder was found in the reply.",
        marked=False,
    )


def read(reply: str, letters: Letters, start: str, end: str) -> Reading:
    """Find a reply's answer. `start` and `end` are normalized."""
    text = markup.visible(own_turn(reply))
    mark = last_mark(text, start)
    if mark:
        text = mark.text
    if words := _at_a_glance(text, letters, start, end):
        return Reading(words, bool(mark))
    return _closely(text, mark, letters, start, end)


def _closely(text: str, mark: Mark | None, letters: Letters, start: str, end: str) -> Reading:
    rungs = Rungs(letters, start, end, any_length=bool(mark and mark.closed))
    lines: Iterable[Line] = markup.lines(text, letters, start, end)
    # Words are compared as the dictionary folds them, and reported as the reply last spelled them.
    spellings: dict[str, str] = {}
    if letters.fold:
        lines = [_folded(line, letters, spellings) for line in lines]
    found = list(lists(lines, rungs))
    words: list[str] = []
    marked = bool(mark)
    if mark and not mark.closed:
        words = next((it.words for it in found if it.leads and _answers_a_label(it, rungs)), [])
        marked = bool(words)
    words = words or _last_ladder(found, rungs)
    if not words and mark:
        words = next((it.words for it in found if it.words == [start]), [])
    return Reading([spellings.get(word, word) for word in words], marked and bool(words))


_A_WORD = r"[^\W\d_]++"
# A few words of introduction, and then single words with the same sign or bullet between them all.
_PLAIN = re.compile(
    r"\s*+(?:(?:the |my )?(?:shortest |word )?(?:ladder|answer|path)"
    r"(?:(?: is)?:\s++| is (?!.*\n.)))?"
    rf"({_A_WORD}(, ?+| ?→ ?+| ?-> ?+|\n){_A_WORD}(?:\2{_A_WORD})*+"
    rf"|- {_A_WORD}(?:\n- {_A_WORD})++|[01]\. {_A_WORD}(?:\n\d\d?\. {_A_WORD})++)\.?\s*+"
)
_WORDS = re.compile(_A_WORD)
_LONGEST_PLAIN = 1000


def _at_a_glance(text: str, letters: Letters, start: str, end: str) -> list[str]:
    """The words of a reply that is a ladder and little else, as most are.

    It finds what `_closely` would, several times as fast. `benchmarks/scoring.py` compares them.
    """
    if len(text) > _LONGEST_PLAIN or letters.allow:
        return []
    found = _PLAIN.fullmatch(letters.spell(text).replace("**", ""))
    words = _WORDS.findall(found[1]) if found else []
    return words if words[:1] == [start] and words[-1] == end and words.count(start) == 1 else []


def _folded(line: Line, letters: Letters, spellings: dict[str, str]) -> Line:
    def folded(word: re.Match[str]) -> str:
        result = letters.folded(word[0])
        spellings[result] = word[0]
        return result

    return line._replace(text=WORD.sub(folded, line.text))


def _answers_a_label(each: WordList, rungs: Rungs) -> bool:
    is_alone = each.first.opens and each.last.closes and not each.first.is_labelled
    return bool(_weight(each, rungs)) and (is_alone or len(each.words) > 2)


def _last_ladder(found: list[WordList], rungs: Rungs) -> list[str]:
    """The last of the lists that are most surely meant as a ladder."""
    ladder: list[str] = []
    its_words: set[str] = set()
    least = 1
    for each in found:
        words, weight = each.words, _weight(each, rungs)
        # Prose that goes over some of the ladder's words again only explains it.
        has_both_ends = rungs.start in words and rungs.end in words
        is_meant = has_both_ends or each.is_bare or each.first.sign == ARROW
        explains = its_words.issuperset(words) and not is_meant
        if weight >= least and not explains:
            ladder, its_words, least = words, set(words), weight
    return ladder


def _weight(each: WordList, rungs: Rungs) -> int:
    """3 for a ladder, 2 for one picked out of sentences, 1 for two words, and 0 for no ladder."""
    words, first = each.words, each.first
    is_whole, is_alone = rungs.is_whole(words), first.opens and each.last.closes
    if len(words) < 2:
        return 0
    if len(words) == 2:
        if first.sign in (TO, AND, SPACE) and not is_alone and not first.style:
            return 0
        if is_whole:
            # As `lead → gold` does, and `Start: lead` above `End: gold`.
            names_the_puzzle = first.sign in (ARROW, TO, AND) or first.is_labelled
            return 3 if is_alone and not names_the_puzzle and not each.is_picked else 1
        return int(is_alone and (rungs.has_an_end(words) or rungs.has_a_step(words)))
    if is_whole or rungs.has_a_step(words) or (is_alone and rungs.has_an_end(words)):
        return 2 if each.is_picked else 3
    return int(is_alone and all(map(rungs.is_likely, words)))
