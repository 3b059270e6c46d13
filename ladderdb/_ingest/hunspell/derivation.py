"""The forms of one stem: up to two suffixes, then up to one prefix.

Under `COMPLEXPREFIXES` it is the other way round, so words and affixes are mirrored.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from operator import attrgetter

from ladderdb._ingest.hunspell.dictionary import (
    Affix,
    Affixes,
    CharacterClass,
    Conversion,
    Entry,
    Flags,
)
from ladderdb._model.letters import Letters, attaches, folding

_ANY = CharacterClass("", negated=True)


class Derivation:
    """The affixes of one `.aff`, arranged so that `forms` tries only those that can fit."""

    def __init__(self, affixes: Affixes, letters: Letters) -> None:
        self._affixes = affixes
        self._lengths = Lengths(letters, affixes.output_conversion)
        prefixes = self._rules(affixes.prefixes, at_end=False)
        suffixes = self._rules(affixes.suffixes, at_end=True)
        if affixes.complex_prefixes:
            prefixes, suffixes = suffixes, prefixes
        self._prefixes = self._of_letters(prefixes, second={})
        self._suffixes = self._of_letters(suffixes, second=suffixes)
        self._least_growth = self._allow_for_stripping()
        self._prefix_trees = {flag: RuleTree(rules) for flag, rules in self._prefixes.items()}
        self._suffix_trees = {flag: RuleTree(rules) for flag, rules in self._suffixes.items()}
        self._prefixes_for = cache(self._find_prefixes)
        self._second_suffixes_for = cache(self._find_suffixes)
        self._first_suffixes_for = cache(self._find_first_suffixes)

    def forms(self, entry: Entry, max_length: int) -> Iterator[str]:
        """Every form of at most `max_length` letters, and maybe longer ones, some repeated."""
        room = max_length - self._lengths.at_least(entry.stem)
        if room < self._least_growth or self._affixes.only_in_compound in entry.flags:
            return iter(())
        if self._affixes.complex_prefixes:
            forms: Iterator[str] = (
                form[::-1] for form in self._forms(entry.stem[::-1], entry.flags, room)
            )
        else:
            forms = self._forms(entry.stem, entry.flags, room)
        return filter(str.islower, forms) if entry.is_name else forms

    def _forms(self, stem: str, flags: Flags, room: int) -> Iterator[str]:
        """The stem alone and with its affixes. `room` is the number of letters that it may grow."""
        if room >= 0 and self._affixes.need_affix not in flags:
            yield stem
        for prefix, form in self._prefixed(stem, flags, room):
            if not prefix.needs_affix and not prefix.circumfix:
                yield form
        takes_prefix = bool(self._prefixes_for(flags))
        for first, form in self._suffixed(stem, self._first_suffixes_for(flags), room):
            left = room - first.growth
            needs_prefix = first.circumfix or first.flag not in flags
            if left >= 0 and not needs_prefix and not first.needs_affix:
                yield form
            if takes_prefix or self._prefixes_for(first.flags):
                yield from self._crossed(form, flags, left, first, None)
            if not (seconds := self._second_suffixes_for(first.flags)):
                continue
            for second, longer in self._suffixed(form, seconds, left):
                if second.growth <= left and not needs_prefix and not second.needs_affix:
                    yield longer
                yield from self._crossed(longer, flags, left - second.growth, first, second)

    def _suffixed(self, word: str, trees: list[RuleTree], room: int) -> Iterator[tuple[Rule, str]]:
        backwards = word[::-1]
        for tree in trees:
            for rule in tree.fitting(backwards):
                if rule.least_growth > room:
                    break
                yield rule, word[: len(word) - rule.stripped] + rule.add

    def _prefixed(self, word: str, flags: Flags, room: int) -> Iterator[tuple[Rule, str]]:
        for tree in self._prefixes_for(flags):
            for rule in tree.fitting(word):
                if rule.growth > room:
                    break
                yield rule, rule.add + word[rule.stripped :]

    def _crossed(
        self, word: str, flags: Flags, room: int, first: Rule, second: Rule | None
    ) -> Iterator[str]:
        """Put prefixes on a word that has suffixes. The stem or either suffix may offer them."""
        for offered in (flags, first.flags, second.flags) if second else (flags, first.flags):
            for prefix, form in self._prefixed(word, offered, room):
                if _combine(flags, prefix, first, second):
                    yield form

    def _find_prefixes(self, flags: Flags) -> list[RuleTree]:
        return [self._prefix_trees[flag] for flag in sorted(flags) if flag in self._prefixes]

    def _find_suffixes(self, flags: Flags) -> list[RuleTree]:
        return [self._suffix_trees[flag] for flag in sorted(flags) if flag in self._suffixes]

    def _find_first_suffixes(self, flags: Flags) -> list[RuleTree]:
        """A stem's own suffixes, and those that its prefixes offer."""
        offered = {prefix.flags for flag in flags for prefix in self._prefixes.get(flag, ())}
        return self._find_suffixes(flags.union(*offered))

    def _rules(self, table: list[Affix], *, at_end: bool) -> dict[int, list[Rule]]:
        affixes, at_least = self._affixes, self._lengths.at_least
        rules = defaultdict(list)
        for affix in table:
            tests = _tests(affix, at_end=at_end, full_strip=affixes.full_strip)
            if tests is None or affixes.only_in_compound in affix.flags:
                continue
            growth = at_least(affix.add) - at_least(affix.strip)
            rule = Rule(
                flag=affix.flag,
                stripped=len(affix.strip),
                add=affix.add[::-1] if affixes.complex_prefixes else affix.add,
                tests=tests,
                flags=affix.flags,
                cross_product=affix.cross_product,
                needs_affix=affixes.need_affix in affix.flags,
                circumfix=affixes.circumfix in affix.flags,
                growth=growth,
                least_growth=growth,
            )
            rules[affix.flag].append(rule)
        return dict(rules)

    def _of_letters(
        self, table: dict[int, list[Rule]], second: dict[int, list[Rule]]
    ) -> dict[int, list[Rule]]:
        """Leave out affixes with a non-letter, such as `l'`, unless a `second` one may follow.

        That one could strip the sign off again.
        """
        kept = {
            flag: [
                rule
                for rule in rules
                if self._lengths.may_be_letters(rule.add) or not rule.flags.isdisjoint(second)
            ]
            for flag, rules in table.items()
        }
        return {flag: rules for flag, rules in kept.items() if rules}

    def _allow_for_stripping(self) -> int:
        """Set each suffix's `least_growth`, and give the least that any stem can grow."""
        by_prefix = min([0, *(rule.growth for rules in self._prefixes.values() for rule in rules)])
        by_suffix = {flag: min(r.growth for r in rules) for flag, rules in self._suffixes.items()}
        least = by_prefix
        for rules in self._suffixes.values():
            for rule in rules:
                by_second = min([0, *(by_suffix.get(flag, 0) for flag in rule.flags)])
                rule.least_growth = rule.growth + by_second + by_prefix
                least = min(least, rule.least_growth)
        return least


def _tests(affix: Affix, *, at_end: bool, full_strip: bool) -> tuple[CharacterClass, ...] | None:
    """What an affix strips and its condition as one row of tests, or None if they conflict."""
    inward = -1 if at_end else 1
    tests = []
    for stripped, place in zip_longest(affix.strip[::inward], affix.condition[::inward]):
        if stripped and place and (stripped in place.characters) == place.negated:
            return None
        tests.append(CharacterClass(stripped) if stripped else place)
    if len(tests) == len(affix.strip) and not full_strip:
        # Something of the word must be left.
        tests.append(_ANY)
    return tuple(tests)


def _combine(flags: Flags, prefix: Rule, first: Rule, second: Rule | None) -> bool:
    """Whether a stem with `flags` takes this prefix together with these suffixes."""
    if not prefix.cross_product or (second and not second.cross_product):
        return False
    if second and prefix.flag in second.flags:
        return first.flag in flags and not first.circumfix
    return (
        first.cross_product
        and (first.flag in flags or first.flag in prefix.flags)
        and (prefix.flag in flags or prefix.flag in first.flags)
        and prefix.circumfix == first.circumfix
        and (second is not None or not (prefix.needs_affix and first.needs_affix))
    )


@dataclass(slots=True)
class Rule:
    """An `Affix` made ready for use."""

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
        """The rules that fit a word, least growth first. `inward` starts at the affix's end."""
        node = self
        for character in inward:
            if not node._undecided:
                break
            node = node[character]
        return node._fitting


# Korean vowels and final consonants, which compose with the consonant before them.
_TRAILING_JAMO = range(0x1160, 0x1200)


class Lengths:
    """The fewest letters that a piece of a word can come to, so that long forms are never made.

    A word's length is known only once it is converted, folded and cut into letters, and each of
    those can shorten it. So a character that might ever merge into its neighbour is not counted.
    That count adds up over the pieces of a word, and is never above the word's real length.
    """

    def __init__(self, letters: Letters, conversion: Conversion) -> None:
        self._letters = letters
        runs = "".join(folding(letters.fold).runs)
        self._may_merge = {*runs, *(c for sequence in letters.sequences for c in sequence[1:])}
        self._signs = letters.allow + "".join(letters.sequences) + runs
        self._counted: set[str] = set()
        self._uncounted: set[str] = set()
        # Characters that a conversion may turn into letters.
        self._convertible: set[str] = set()
        for pattern, replacement in conversion.replacements.items():
            text = pattern.strip("_")
            self._uncounted.update(text[sum(map(self._starts_letter, replacement)) :])
            if all(map(self._is_letter, replacement)):
                self._convertible.update(text)

    def at_least(self, text: str) -> int:
        if self._counted.issuperset(text):
            return len(text)
        for character in set(text) - self._counted - self._uncounted:
            (self._counted if self._starts_letter(character) else self._uncounted).add(character)
        return sum(character in self._counted for character in text)

    def may_be_letters(self, text: str) -> bool:
        """Whether a word could hold `text`."""
        return text.isalpha() or all(c in self._convertible or self._is_letter(c) for c in text)

    def _starts_letter(self, character: str) -> bool:
        return self._letters.spell(character) not in self._may_merge and any(
            not (attaches(c) or c in self._may_merge or ord(c) in _TRAILING_JAMO)
            for c in self._letters.normalize(character)
        )

    def _is_letter(self, character: str) -> bool:
        normalized = self._letters.normalize(character)
        return all(c.isalpha() or attaches(c) or c in self._signs for c in normalized)
