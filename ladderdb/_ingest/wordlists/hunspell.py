"""Hunspell dictionaries: the stems of a `.dic`, or the forms that its `.aff` makes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from ladderdb._ingest import hunspell
from ladderdb._ingest.hunspell import Affixes, Entry
from ladderdb._ingest.wordlists.collector import Collector
from ladderdb._io.opening import opened
from ladderdb._io.source import Text
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted, option, printable
from ladderdb._model.progress import Progress

DIC_NAME = re.compile(r"\.dic(?:\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
_LARGEST_AFF = 64 * 2**20


def affixes_beside(path: str, encoding: str | None) -> Affixes | None:
    stem = DIC_NAME.sub("", path)
    found = next(filter(os.path.isfile, (f"{stem}.aff", f"{stem}.AFF")), None)
    if stem == path or found is None:
        return None
    with opened(found) as file:
        content = file.read(min(os.path.getsize(found), _LARGEST_AFF))
    # An .aff is never in a wide encoding, even if someone has saved its .dic in one.
    wide = encoding is not None and encoding.startswith(("utf-16", "utf-32"))
    return hunspell.read_affixes(content, printable(found), None if wide else encoding)


def cannot_inflect(path: str | None) -> InvalidInputError:
    if path and DIC_NAME.search(path):
        return InvalidInputError(
            f"{option('inflect')} needs the affix file {printable(DIC_NAME.sub('.aff', path))}. "
            "Put it beside the .dic that it came with."
        )
    return InvalidInputError(
        f"{option('inflect')} takes the path of a Hunspell .dic with its .aff beside it, and "
        f"{printable(path or 'what was given')} is not one. Load that without {option('inflect')}."
    )


def read_stems(text: Text, into: Collector, affixes: Affixes | None) -> None:
    rules = affixes or hunspell.no_affixes()

    def words() -> Iterator[tuple[int, str]]:
        for stem in hunspell.stems(_chosen(text, rules, into), rules):
            if stem.objection:
                into.skip(stem.objection, stem.word, stem.line)
            else:
                yield stem.line, stem.word

    into.add_each(words())
    cure = (
        option("inflect", True)
        if affixes
        else f"With its .aff beside it, {option('inflect', True)}"
    )
    into.note(
        "a Hunspell dictionary gives stems only, without plurals and other inflected forms. "
        f"{cure} adds them."
    )


def read_forms(text: Text, into: Collector, affixes: Affixes, progress: Progress) -> None:
    longest = into.options.max_length or hunspell.DEFAULT_MAX_LENGTH
    entries = list(_chosen(text, affixes, into))
    forms = hunspell.inflect(entries, affixes, into.letters, longest, progress)
    into.add_each((line, form) for form, line in forms.items())
    if affixes.slip:
        into.note(affixes.slip)
    into.note(
        f"{counted(len(entries), 'stem')} gave their forms of up to {counted(longest, 'letter')}. "
        f"Longer ones were not made; {option('max_length')} sets the limit."
    )


def _chosen(text: Text, affixes: Affixes, into: Collector) -> Iterable[Entry]:
    entries, choose = _entries(text, affixes), into.options.choose_entries
    return choose(list(entries), affixes, into.skip) if choose else entries


def _entries(text: Text, affixes: Affixes) -> Iterator[Entry]:
    """Parse a `.dic`. Its text is encoded again, because flags are read as bytes."""
    if text.encoding == affixes.encoding:
        blocks = (block for _, block in text.blocks())
        encoded = (block.encode(affixes.encoding, "surrogateescape") for block in blocks)
        lines = (line for block in encoded for line in block.split(b"\n"))
        return hunspell.read_entries(lines, text.name, affixes)
    # The .dic was saved again in another encoding, and its flags must still match the .aff's.
    parts = (line.partition("/") for line in text.lines())
    lines = (
        (stem + slash).encode(errors="replace") + flags.encode(affixes.encoding, "replace")
        for stem, slash, flags in parts
    )
    return hunspell.read_entries(lines, text.name, affixes, "utf-8")
