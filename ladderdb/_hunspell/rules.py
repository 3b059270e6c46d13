"""Affixes made ready for use, and finding those that fit a word."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from ladderdb._hunspell.affixes import CharacterClass, Flags


@dataclass(slots=True)
class Rule:
    flag: int
    # How many characters it strips.
    stripped: int
    add: str
    # What the word's characters must be, from the affix's end of the word inward.
    tests: tuple[CharacterClass, ...]
    flags: Flags
    cross_product: bool
    needs_affix: bool
    # A circumfix is a prefix and a suffix that only come together.
    circumfix: bool
    # The letters that it adds less those that it strips.
    growth: int
    # The same, after the affixes that can follow have stripped all they can.
    least_growth: int


class RuleTree(dict[str, "RuleTree"]):
    """One flag's rules, in a tree of word endings that grows as words are met.

    A flag can have hundreds of rules, and this tests each against an ending only once.
    """

    def __init__(self, rules: list[Rule], depth: int = 0) -> None:
        self._depth = depth
        self._rules = rules
        fitting = (rule for rule in rules if len(rule.tests) <= depth)
        self._fitting = sorted(fitting, key=attrgetter("least_growth"))
        self._undecided = len(self._fitting) < len(rules)

    def __missing__(self, character: str) -> RuleTree:
        depth = self._depth
        passed = [
            rule
            for rule in self._rules
            if len(rule.tests) <= depth
            or (character in rule.tests[depth].characters) != rule.tests[depth].negated
        ]
        self[character] = RuleTree(passed, depth + 1)
        return self[character]

    def fitting(self, inward: Iterable[str]) -> list[Rule]:
        """The rules that fit a word, given from their end inward. Those that add least lead."""
        node = self
        for character in inward:
            if not node._undecided:
                break
            node = node[character]
        return node._fitting
