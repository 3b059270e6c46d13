"""All the forms of a dictionary's stems, up to a length."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, NoReturn

from ladderdb._hunspell.derivation import Derivation
from ladderdb._hunspell.dictionary import Affixes, Entry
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
    derivation = Derivation(affixes, letters)
    if _exceeds(derivation, entries, max_length, int(max_forms * _MARGIN)):
        _refuse(derivation, entries, affixes, max_length, max_forms)
    lines: dict[str, int] = {}
    task = f"Inflecting by {affixes.name}"
    for start in range(0, len(entries), _BATCH):
        progress(task, start, len(entries))
        for entry in entries[start : start + _BATCH]:
            if affixes.forbidden_word not in entry.flags:
                for form in derivation.forms(entry, max_length):
                    lines.setdefault(form, entry.line)
                if len(lines) > max_forms:
                    _refuse(derivation, entries, affixes, max_length, max_forms)
    progress(task, len(entries), len(entries))
    for form in _forbidden(derivation, entries, affixes, max_length):
        lines.pop(form, None)
    lines = _converted(lines, affixes)
    for form in _too_long(list(lines), letters, max_length):
        del lines[form]
    lines.pop("", None)
    return lines


def _forbidden(
    derivation: Derivation, entries: Sequence[Entry], affixes: Affixes, max_length: int
) -> set[str]:
    """Words whose first entry forbids them, and such of their forms as are not listed as words."""
    marked = {entry.stem for entry in entries if affixes.forbidden_word in entry.flags}
    if not marked:
        return set()
    first = {entry.stem: entry for entry in reversed(entries) if entry.stem in marked}
    barred = [entry for entry in first.values() if affixes.forbidden_word in entry.flags]
    forms = {form for entry in barred for form in derivation.forms(entry, max_length)}
    not_alone = {affixes.forbidden_word, affixes.need_affix, affixes.only_in_compound}
    listed = {it.stem for it in entries if it.stem in forms and it.flags.isdisjoint(not_alone)}
    return (forms - listed) | {entry.stem for entry in barred}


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


def _exceeds(derivation: Derivation, entries: Sequence[Entry], max_length: int, limit: int) -> bool:
    """Estimate from a sample of stems whether there are over `limit` forms."""
    stride = max(1, min(_SAMPLE_STRIDE, len(entries) // _SAMPLE_SIZE))
    found: set[str] = set()
    for entry in entries[::stride]:
        forms = derivation.forms(entry, max_length)
        # In batches, because one Hungarian stem has millions.
        while batch := list(islice(forms, _BATCH)):
            found.update(batch)
            if len(found) * stride > limit:
                return True
    return False


def _refuse(
    derivation: Derivation,
    entries: Sequence[Entry],
    affixes: Affixes,
    max_length: int,
    max_forms: int,
) -> NoReturn:
    longest, limit = min(max_length, MAX_LETTERS) - 1, int(max_forms / _MARGIN)
    shorter = 1
    while shorter < longest and not _exceeds(derivation, entries, shorter + 1, limit):
        shorter += 1
    raise InvalidInputError(
        f"{affixes.name} makes over {max_forms:,} forms of up to {max_length} letters, which is "
        f"the limit. Give {option('max_length', shorter)}."
    )


class Stem(NamedTuple):
    word: str
    line: int
    # Why it is not a word, or None if it is one.
    objection: str | None


def stems(entries: Iterable[Entry], affixes: Affixes) -> Iterator[Stem]:
    """Judge each entry, in order."""
    # A stem that needs an affix is a word if one that changes nothing will do, as in French.
    unchanging = replace(
        affixes,
        prefixes=[affix for affix in affixes.prefixes if affix.add == affix.strip],
        suffixes=[affix for affix in affixes.suffixes if affix.add == affix.strip],
    )
    derivation = Derivation(unchanging, Letters())
    forbidden = set()
    for entry in entries:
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
