"""Which words of a line are rungs of a ladder, and which are the prose around it.

Two neighbours belong to one list if an arrow joins them, if their sign is also the one before or
after, or if they `fit`. So a word is left out only where it is punctuated unlike the list and does
not look like a rung, or where it is a common word of prose.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ladderdb._games.judging.replies.markup import (
    AND,
    ARROW,
    BAR,
    COMMA,
    DASH,
    HYPHEN,
    SEMICOLON,
    SPACE,
    TO,
    WORD,
)
from ladderdb._model.letters import Letters
from ladderdb._search.moves import move_between

# What prose says beside a ladder. Outside English there are only a few, so more answers are missed.
PROSE = frozenset(
    """
    a about above after again all also an and another any are as at back be because been before
    below both but by can could did do does each every final finally first for from had has have
    hence here here's how however i i'll if in into is it it's its just last let let's like may
    more must my need needs next no none not note now of ok okay on one only or other our out
    please same second see should since so such sure than thanks that that's the their then there
    therefore these they third this those through thus to too total two until via want was we well
    were what when where which while why will with would yes you your three four five six seven
    eight nine ten fourth fifth
    answer become becomes begin chain change changed changes changing check complete completes
    completing correct done end ending ends english enjoy false finish follows form found get gets
    give gives giving go goal goes good great ladder length letter letters make makes making move
    moves obtain optimal path possible reach reached reaches real replace result right route
    sequence shortest solution solved solves start starting starts step steps swap take takes
    taking target think totaling transform true try turn turns use used uses using valid vowel way
    word words work works
    alors avec bien donc est pour puis voici voilà claro con para por dann ist mit und 好的 です
    """.split()  # noqa: SIM905
)
_SIGN_WORDS = {
    **dict.fromkeys(("to", "into", "becomes"), TO),
    **dict.fromkeys(("and", "then", "finally", "or"), AND),
}
_OPENERS = ("so", "thus", "hence", "therefore", "sure", "yes", "okay")
_STRONGEST_FIRST = ARROW + TO + SEMICOLON + COMMA + BAR + DASH + HYPHEN + AND
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean put no space between a word and the next.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7a3]{2}")


class Run(NamedTuple):
    """Words that follow one another in a clause, which they may open and close."""

    words: list[str]
    sign: str  # the one between its first two words
    opens: bool
    closes: bool


class Rungs:
    """What a rung of one puzzle looks like. Inside a tag or a box, it may have `any_length`."""

    def __init__(self, letters: Letters, start: str, end: str, *, any_length: bool) -> None:
        self.start, self.end = start, end
        self._letters, self._split, self._any_length = letters, letters.split, any_length
        self._lengths = (len(letters.split(start)), len(letters.split(end)))

    def is_end(self, word: str) -> bool:
        return word == self.start or word == self.end

    def is_even(self, word: str) -> bool:
        """Whether a word is as long as one of the ends."""
        return len(self._split(word)) in self._lengths

    def is_number(self, word: str) -> bool:
        return word.isdecimal() and word[0] not in self._letters.allow

    def is_prose(self, word: str) -> bool:
        """Whether a word is common in prose, or is a number or a letter."""
        if word.lower() in PROSE or len(word) == 1 < len(self.start) - 1:
            return word != self.start and word != self.end
        return word.isdecimal() and self.is_number(word)

    def is_likely(self, word: str) -> bool:
        """Whether a word looks like a rung by itself."""
        return self.is_even(word) and not self.is_prose(word)

    def is_step(self, first: str, second: str) -> bool:
        """Whether two words are a move apart, and are not just the letters that a step changes."""
        one, other = self._split(first), self._split(second)
        return max(len(one), len(other)) >= min(self._lengths) and bool(move_between(one, other))

    def fit(self, first: str, second: str) -> bool:
        """Whether two words look like neighbours in a ladder, right or wrong."""
        for word in (first, second):
            if self.is_prose(word):
                # Prose has many short words and anagrams, as in `is his` and `from form`.
                is_by_chance = len(word) < len(self.start) or sorted(first) == sorted(second)
                return not is_by_chance and self.is_step(first, second)
        is_alike = self._any_length or len(self._split(first)) == len(self._split(second))
        return is_alike or self.is_step(first, second)

    def is_whole(self, words: Sequence[str]) -> bool:
        return words[0] == self.start and words[-1] == self.end

    def has_an_end(self, words: Sequence[str]) -> bool:
        return self.start in words or self.end in words

    def has_a_step(self, words: Sequence[str]) -> bool:
        return any(self.is_step(first, second) for first, second in pairwise(words))

    def runs(self, clause: str) -> Iterator[Run]:
        """The runs of two or more words in a clause, in order."""
        words = WORD.findall(clause)
        even = list(filter(self.is_even, words))
        if len(even) < 2 and not any(map(self.is_likely, even)) and clause.isascii():
            return
        # Most ladders have one sign between single words, and need no weighing of each link.
        closed_up = clause.replace(SPACE, "")
        for sign in (ARROW, COMMA):
            if len(words) > 2 and self.is_whole(words) and sign.join(words) == closed_up:
                yield Run(words, sign, opens=True, closes=True)
                return
        words, signs = self._words_and_signs(clause)
        first = 0
        # Words with nothing but spaces between them are a list if all have the length of a rung.
        is_spaced = not "".join(signs).strip(SPACE) and all(map(self.is_even, words))
        for at in range(1, len(words) + 1):
            if at == len(words) or not (is_spaced or self._is_linked(words, signs, at)):
                if at - first > 1:
                    yield Run(words[first:at], signs[first + 1], first == 0, at == len(words))
                first = at

    def _is_linked(self, words: list[str], signs: list[str], at: int) -> bool:
        left, right = words[at - 1], words[at]
        before, sign, after = signs[at - 1 : at + 2]
        if sign == ARROW or (sign != SPACE and sign in (before, after)):
            return not (
                self._is_in_the_sentence(left, before, sign, right)
                or self._is_in_the_sentence(right, after, sign, left)
            )
        # Two lists may stand side by side, as the steps of `lead → load, load → goad` do.
        could_part = left == right or self.is_whole([right, left])
        if could_part and before == after and before not in ("", SPACE):
            return not (self.fit(words[at - 2], left) and self.fit(right, words[at + 1]))
        if self.is_prose(left) or self.is_prose(right):
            return self.fit(left, right)
        if sign == TO:
            return self.is_even(left) or self.is_even(right)
        return self.fit(left, right) or (sign == COMMA and len(words) == 2)

    def _is_in_the_sentence(self, word: str, beyond: str, sign: str, rung: str) -> bool:
        """Whether a word that the list's own `sign` joins to a `rung` is prose all the same.

        So is `which` in `gold, which is the shortest`. `beyond` is the sign on its other side.
        """
        if not beyond:
            is_an_opener = sign == COMMA and rung == self.start and word in _OPENERS
            return is_an_opener and not self._any_length and not self.fit(word, rung)
        if beyond not in (SPACE, TO) or beyond == sign or not self.is_prose(word):
            return False
        return not (self.fit(word, rung) or (sign == ARROW and self.is_even(word)))

    def _words_and_signs(self, clause: str) -> tuple[list[str], list[str]]:
        """A clause's words, and the strongest sign between each two, with "" at either end."""
        pieces = WORD.split(clause)
        words: list[str] = []
        signs: list[str] = []
        gap = ""
        for at in range(1, len(pieces), 2):
            word = pieces[at]
            gap += pieces[at - 1]
            if word in _SIGN_WORDS and self._is_a_sign(pieces, at, words[-1:]):
                gap += _SIGN_WORDS[word]
                continue
            for part in [word] if word.isascii() else self._unglued(word):
                signs.append(_strongest(gap) if words else "")
                words.append(part)
                gap = ""
        return words, [*signs, ""]

    def _is_a_sign(self, pieces: list[str], at: int, before: list[str]) -> bool:
        """Whether a word such as `to` or `then` leads on to another, and is no rung itself."""
        word, gap = pieces[at], pieces[at + 1]
        if at + 2 == len(pieces) or self.is_end(word) or (gap != HYPHEN and gap.strip(SPACE)):
            return False
        neighbours = [*before, *pieces[at + 2 : at + 5 : 2]]
        return COMMA in pieces[at - 1] or not any(self.fit(word, it) for it in neighbours)

    def _unglued(self, word: str) -> list[str]:
        """Split the start or end word from text that touches it, in a script without spaces."""
        if len(word) > len(self.start) + 1:
            before, after = word.removesuffix(self.start), word.removeprefix(self.end)
            if before != word and _UNSPACED.fullmatch(before[-2:]):
                return [before, self.start]
            if after != word and _UNSPACED.match(after):
                return [self.end, after]
        return [word]


def _strongest(gap: str) -> str:
    signs = gap.strip(SPACE + " ")
    return (signs or SPACE) if len(signs) < 2 else min(signs, key=(_STRONGEST_FIRST + gap).index)
