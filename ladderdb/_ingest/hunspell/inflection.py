"""The words of a whole dictionary: `inflect` gives all their forms, and `stems` only the stems."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, NoReturn

from ladderdb._ingest.hunspell.derivation import Derivation
from ladderdb._ingest.hunspell.dictionary import Affixes, Entry
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import MAX_LETTERS, Letters
from ladderdb._model.messages import option
from ladderdb._model.progress import Progress, silent

DEFAULT_MAX_LENGTH = 8
# About 600 MB of strings.
MAX_FORMS = 5_000_000
_BATCH = 4096
# The estimate inflects one stem in so many, but at least so many stems.
_SAMPLE_STRIDE, _SAMPLE_SIZE = 64, 500
# How far an estimate may be off, mostly for the forms that several stems share.
_MARGIN = 1.25


def inflect(
    entries: Sequence[Entry],
    affixes: Affixes,
    letters: Letters,
    max_length: int = DEFAULT_MAX_LENGTH,
    progress: Progress = silent,
    *,
    max_forms: int = MAX_FORMS,
) -> dict[str, int]:
    """Each form of at most `max_length` letters, with the line of the first stem that gives it.

    `letters` counts the letters. An affix that holds anything else, such as `l'`, is not used.
    """
    if affixes.fault:
        raise InvalidInputError(
            f"{affixes.name}, {affixes.fault}. Mend it, or load only the stems with "
            f"{option('inflect', False)}."
        )
    maker = _FormMaker(Derivation(affixes, letters), entries, affixes.name, max_length, max_forms)
    maker.refuse_if_clearly_too_many()
    lines: dict[str, int] = {}
    task = f"Inflecting by {affixes.name}"
    for start in range(0, len(entries), _BATCH):
        progress(task, start, len(entries))
        for entry in entries[start : start + _BATCH]:
            if affixes.forbidden_word not in entry.flags:
                maker.add_forms(entry, lines)
    progress(task, len(entries), len(entries))
    for form in _forbidden(maker, entries, affixes):
        lines.pop(form, None)
    lines = _converted(lines, affixes)
    for form in _too_long(list(lines), letters, max_length):
        del lines[form]
    lines.pop("", None)
    return lines


@dataclass
class _FormMaker:
    """Makes forms up to the limit on their number. Past it, the error names a length that fits."""

    derivation: Derivation
    entries: Sequence[Entry]
    name: str
    max_length: int
    max_forms: int
    # The stems that were found to have very many forms, which a sample may well miss.
    _prolific: list[Entry] = field(default_factory=list)

    def refuse_if_clearly_too_many(self) -> None:
        """Refuse a large dictionary at once if a sample shows that it has too many forms."""
        if len(self.entries) >= 2 * _SAMPLE_SIZE and self._exceeds(
            self.entries, self.max_length, self.max_forms * _MARGIN
        ):
            self._refuse()

    def add_forms(self, entry: Entry, lines: dict[str, int]) -> None:
        """Add a stem's forms to `lines`, each with the stem's line unless it has one already."""
        before = len(lines)
        for form in self.derivation.forms(entry, self.max_length):
            lines.setdefault(form, entry.line)
            if len(lines) > self.max_forms:
                break
        if len(lines) - before > max(_BATCH, self.max_forms / _SAMPLE_STRIDE):
            self._prolific.append(entry)
        if len(lines) > self.max_forms:
            # Finding the length to advise takes as much memory again.
            lines.clear()
            self._refuse()

    def _exceeds(self, entries: Sequence[Entry], max_length: int, limit: float) -> bool:
        """Estimate from a sample of the stems whether they have over `limit` forms."""
        stride = max(1, min(_SAMPLE_STRIDE, len(entries) // _SAMPLE_SIZE))
        found: set[str] = set()
        for entry in entries[::stride]:
            forms = self.derivation.forms(entry, max_length)
            # In batches, because one Hungarian stem has millions.
            while batch := list(islice(forms, _BATCH)):
                found.update(batch)
                if len(found) * stride > limit:
                    return True
        return False

    def _refuse(self) -> NoReturn:
        longest, limit = min(self.max_length, MAX_LETTERS) - 1, self.max_forms / _MARGIN
        shorter = 1
        # The prolific stems must leave most of the room to the others.
        while shorter < longest and not (
            self._exceeds(self._prolific, shorter + 1, limit / 4)
            or self._exceeds(self.entries, shorter + 1, limit)
        ):
            shorter += 1
        raise InvalidInputError(
            f"{self.name} makes over {self.max_forms:,} forms of up to {self.max_length} letters, "
            f"which is the limit. Give {option('max_length', shorter)}."
        )


def _forbidden(maker: _FormMaker, entries: Sequence[Entry], affixes: Affixes) -> set[str]:
    """The forms to remove: each forbidden stem, and its forms that no other entry lists.

    A stem is forbidden if its first entry has the flag `FORBIDDENWORD`.
    """
    marked = {entry.stem for entry in entries if affixes.forbidden_word in entry.flags}
    if not marked:
        return set()
    first = {entry.stem: entry for entry in reversed(entries) if entry.stem in marked}
    barred = [entry for entry in first.values() if affixes.forbidden_word in entry.flags]
    forms: dict[str, int] = {}
    for entry in barred:
        maker.add_forms(entry, forms)
    not_alone = {affixes.forbidden_word, affixes.need_affix, affixes.only_in_compound}
    listed = {it.stem for it in entries if it.stem in forms and it.flags.isdisjoint(not_alone)}
    return (forms.keys() - listed) | {entry.stem for entry in barred}


def _converted(lines: dict[str, int], affixes: Affixes) -> dict[str, int]:
    """Spell forms as readers do. One that `ICONV` would turn into another can never be typed."""
    inward, outward = affixes.input_conversion, affixes.output_conversion
    if not inward.replacements and not outward.replacements:
        return lines
    converted: dict[str, int] = {}
    for form, line in lines.items():
        shown = outward(form)
        if inward(form) == form or inward(shown).translate(affixes.ignored) == form:
            converted.setdefault(shown, line)
    return converted


def _too_long(forms: list[str], letters: Letters, max_length: int) -> list[str]:
    found = []
    for start in range(0, len(forms), _BATCH):
        batch = forms[start : start + _BATCH]
        words = letters.normalize("\n".join(batch)).split("\n")
        found += [
            form
            for form, word in zip(batch, words, strict=True)
            if len(word) > max_length and len(letters.split(word)) > max_length
        ]
    return found


class Stem(NamedTuple):
    word: str
    line: int
    # Why it is not a word, or None if it is one.
    objection: str | None


def stems(entries: Iterable[Entry], affixes: Affixes) -> Iterator[Stem]:
    """Each entry in order, with the reason why it is not a word by itself, if there is one."""
    # A stem that needs an affix is a word if one that changes nothing will do, as in French.
    unchanging = replace(
        affixes,
        prefixes=[affix for affix in affixes.prefixes if affix.add == affix.strip],
        suffixes=[affix for affix in affixes.suffixes if affix.add == affix.strip],
    )
    derivation = Derivation(unchanging, Letters())
    forbidden = set()
    for entry in entries:
        if entry.is_name:
            continue
        objection = None
        if affixes.forbidden_word in entry.flags or entry.stem in forbidden:
            # The first of a word's entries decides, so this one bars those that follow.
            forbidden.add(entry.stem)
            objection = "forbidden by the .aff"
        elif affixes.only_in_compound in entry.flags:
            objection = "a word only inside compounds"
        elif affixes.need_affix in entry.flags and not any(
            derivation.forms(entry, len(entry.stem))
        ):
            objection = "not a word without an affix"
        yield Stem(affixes.output_conversion(entry.stem), entry.line, objection)
