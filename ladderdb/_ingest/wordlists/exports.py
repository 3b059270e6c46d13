"""Reading ladderdb's own JSON export, which brings a dictionary's settings and marks with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from ladderdb._exports.words import VERSION
from ladderdb._ingest.wordlists import notices
from ladderdb._ingest.wordlists.collector import Collector
from ladderdb._ingest.wordlists.json import line_of, record_cells
from ladderdb._ingest.wordlists.rows import read_pairs
from ladderdb._io.records import json_fields
from ladderdb._io.source import Text
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import quoted

_SETTING_TYPES = {
    "keep_case": bool,
    "locale": str,
    "allow": str,
    "letters": list,
    "fold": str,
    "language": str,
}
_ENTRY_KEYS = ("words", "other_spellings")
_EDITS = ("added", "removed", "unhidden")


def is_export(text: Text) -> bool:
    return bool(re.match(r"\s*\{", text.head) and re.search(r'"ladderdb_export"\s*:', text.head))


def read_export(text: Text, start: Callable[[Letters], Collector]) -> Collector:
    """Read an export into the collector that `start` gives for its settings."""
    name = text.name
    rest: dict[str, Any] = {}
    entries = _entries(json_fields(text, _ENTRY_KEYS), rest, name)
    first = list(islice(entries, 1))
    into = start(_letters(rest["settings"], name))
    into.find_line = partial(line_of, text.head)
    rows = ((0, record_cells(it, ("word", "frequency"), "word")) for it in chain(first, entries))
    read_pairs(rows, into, counted=True)
    words, language = into.words, dict(rest["settings"]).get("language")
    words.language = language or words.language
    words.hidden |= _marked(rest.get("hidden", []), "hidden", into)
    stored = _notices(rest.get("notices", ()), name) or _notices_implied(language)
    words.notices = notices.combined(words.notices, stored)
    for tag, tagged in _object(rest, "tags", name):
        try:
            checked = validation.tag_name(tag)
        except InvalidInputError as error:
            raise into.error(f"has a bad name under 'tags'. {error}") from None
        words.tags.setdefault(checked, set()).update(_marked(tagged, checked, into))
    if "edits" in rest:
        words.edits = words.edits or {}
        for kind, edited in _object(rest, "edits", name):
            if kind not in _EDITS:
                raise _damaged(name, f"{quoted(kind)} is no kind of edit")
            words.edits.setdefault(kind, set()).update(_marked(edited, kind, into))
    return into


def _entries(fields: Iterator[tuple[str, Any]], rest: dict[str, Any], name: str) -> Iterator[Any]:
    """Yield the export's words, and put its other fields in `rest`.

    Words that come before the settings are held back, since they cannot be read without them.
    """
    early: list[Any] = []
    for key, value in fields:
        if key in rest:
            raise _damaged(name, "a key is repeated")
        rest[key] = value
        if key == "ladderdb_export":
            _check_version(value, name)
        elif key in _ENTRY_KEYS:
            if not isinstance(value, Iterator):
                raise _damaged(name, f"'{key}' is not an array")
            if "settings" in rest and "ladderdb_export" in rest:
                yield from value
            else:  # some program has reordered the keys
                early += value
    if not rest.keys() >= {"ladderdb_export", "settings", "words"}:
        raise _damaged(name, "it lacks 'ladderdb_export', 'settings' or 'words'")
    yield from early


def _object(fields: dict[str, Any], key: str, name: str) -> tuple[tuple[str, Any], ...]:
    if not isinstance(pairs := fields.get(key, ()), tuple):
        raise _damaged(name, f"'{key}' is not an object")
    return pairs


def _notices_implied(language: str | None) -> dict[str, str]:
    """The notices of an export that has none. With a language, it had what that brings."""
    return {notices.UNKNOWN: "", **(notices.WORDFREQ | notices.SIMPLEMMA if language else {})}


def _marked(words: object, key: str, into: Collector) -> set[str]:
    if not isinstance(words, list):
        raise _damaged(into.name, f"{quoted(key)} is not an array")
    try:
        return set(map(into.letters.word, words))
    except InvalidInputError as error:
        raise into.error(f"has a bad entry under {quoted(key)}. {error}") from None


def _notices(pairs: object, name: str) -> dict[str, str]:
    if not isinstance(pairs, tuple) or not all(
        isinstance(text, str) and not re.search("[\ud800-\udfff]", source + text)
        for source, text in pairs
    ):
        raise _damaged(name, "'notices' is not an object of texts")
    return dict(pairs)


def _damaged(name: str, problem: str) -> InvalidInputError:
    return InvalidInputError(f"{name} is a damaged ladderdb export: {problem}. Export it again.")


def _check_version(version: object, name: str) -> None:
    if not isinstance(version, float) or not version.is_integer() or version < 1:
        raise _damaged(name, "'ladderdb_export' is not a version number")
    if version > VERSION:
        raise InvalidInputError(
            f"{name} was exported by a newer ladderdb (export format {version:.0f}; this release "
            f"reads {VERSION}). Upgrade ladderdb, or export it as CSV."
        )


def _letters(settings: object, name: str) -> Letters:
    if not isinstance(settings, tuple):
        raise _damaged(name, "'settings' is not an object")
    given = dict(settings)
    for key, kind in _SETTING_TYPES.items():
        if given.get(key) is not None and not isinstance(given[key], kind):
            raise _damaged(name, f"the setting '{key}' has the wrong type")
    try:
        return Letters().overridden(
            keep_case=given.get("keep_case"),
            locale=given.get("locale"),
            allow=given.get("allow"),
            sequences=given.get("letters"),
            fold=given.get("fold"),
        )
    except InvalidInputError as error:
        raise InvalidInputError(f"{name} has bad settings. {error}") from None
