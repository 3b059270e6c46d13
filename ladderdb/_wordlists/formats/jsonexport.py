"""ladderdb's own JSON export, which brings its settings and hidden marks."""

from __future__ import annotations

import re
from collections.abc import Callable

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.formats.jsonitems import add_records
from ladderdb._wordlists.formats.jsonscan import Scanner
from ladderdb._wordlists.source.decoding import Text

VERSION = 1
_SETTING_TYPES = {"keep_case": bool, "locale": str, "allow": str, "letters": list}


def is_export(text: Text) -> bool:
    return bool(re.match(r"\s*\{", text.head) and re.search(r'"ladderdb_export"\s*:', text.head))


def read_export(text: Text, name: str, start: Callable[[Letters], Collector]) -> Collector:
    """Read an export into the collector that `start` gives for its settings."""
    scanner = Scanner(text.pieces(), name)
    seen: set[str] = set()
    hidden: list[object] = []
    letters = into = early = None
    for key in scanner.each_key():
        if key in seen:
            raise _damaged(name, "a key is repeated")
        seen.add(key)
        if key == "ladderdb_export":
            _check_version(scanner.value(), name)
        elif key == "settings":
            letters = _letters(scanner.value(), name)
        elif key in ("hidden", "words") and scanner.peek() != "[":
            raise _damaged(name, f"'{key}' is not an array")
        elif key == "hidden":
            hidden = [word for words, _ in scanner.batches() for word in words]
        elif key == "words" and letters and "ladderdb_export" in seen:
            into = _read_words(scanner, start(letters))
        elif key == "words":
            # Some program has reordered the keys. The words can wait if they fit in memory.
            early = scanner.fork()
            scanner.value()
        else:
            scanner.skip()
    scanner.expect("")
    if early and letters and "ladderdb_export" in seen:
        into = _read_words(early, start(letters))
    if into is None:
        raise _damaged(name, "it lacks 'ladderdb_export', 'settings' or 'words'")
    try:
        into.hidden.update(map(into.letters.word, hidden))
    except InvalidInputError as error:
        raise InvalidInputError(f"{name} has a bad entry under 'hidden'. {error}") from None
    return into


def _read_words(scanner: Scanner, into: Collector) -> Collector:
    add_records(scanner.batches(), into, "word", "frequency", certain=True)
    return into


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
        )
    except InvalidInputError as error:
        raise InvalidInputError(f"{name} has bad settings. {error}") from None
