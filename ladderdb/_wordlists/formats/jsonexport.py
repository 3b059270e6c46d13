"""ladderdb's own JSON export, which brings its settings and hidden marks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from ladderdb._model import checks
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.export_format import VERSION
from ladderdb._model.letters import Letters
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.formats.jsonitems import add_records
from ladderdb._wordlists.formats.jsonscan import Items, Scanner
from ladderdb._wordlists.source.decoding import Text

_SETTING_TYPES = {
    "keep_case": bool,
    "locale": str,
    "allow": str,
    "letters": list,
    "fold": str,
    "language": str,
}


def is_export(text: Text) -> bool:
    return bool(re.match(r"\s*\{", text.head) and re.search(r'"ladderdb_export"\s*:', text.head))


def read_export(text: Text, name: str, start: Callable[[Letters], Collector]) -> Collector:
    """Read an export into the collector that `start` gives for its settings."""
    scanner = Scanner(text.pieces(), name)
    head: dict[str, Any] = {}
    batches = _records(scanner, head, name)
    first = list(islice(batches, 1))
    into = start(_letters(head["settings"], name))
    into.set_language(dict(head["settings"]).get("language"))
    add_records(chain(first, batches), into, "word", "frequency", certain=True)
    key = "hidden"
    try:
        into.hidden.update(map(into.letters.word, head.get("hidden", ())))
        key = "tags"
        for tag, words in head.get("tags", ()):
            into.tags.setdefault(checks.tag_name(tag), set()).update(map(into.letters.word, words))
    except InvalidInputError as error:
        raise InvalidInputError(f"{name} has a bad entry under '{key}'. {error}") from None
    return into


def _records(scanner: Scanner, head: dict[str, Any], name: str) -> Iterator[Items]:
    """The entries, once `head` has the settings. All else goes to `head` as it is met."""
    early = []
    for key in scanner.each_key():
        if key in head:
            raise _damaged(name, "a key is repeated")
        head[key] = None
        if key == "ladderdb_export":
            _check_version(scanner.value(), name)
        elif key == "settings":
            head[key] = scanner.value()
        elif key in ("hidden", "words", "other_spellings") and scanner.peek() != "[":
            raise _damaged(name, f"'{key}' is not an array")
        elif key == "hidden":
            head[key] = _array(scanner)
        elif key == "tags":
            head[key] = [(tag, _array(scanner)) for tag in scanner.each_key()]
        elif key not in ("words", "other_spellings"):
            scanner.skip()
        elif "settings" in head and "ladderdb_export" in head:
            yield from scanner.batches()
        else:
            # Some program has reordered the keys. The words can wait if they fit in memory.
            early.append(scanner.fork())
            scanner.value()
    scanner.expect("")
    if not head.keys() >= {"ladderdb_export", "settings", "words"}:
        raise _damaged(name, "it lacks 'ladderdb_export', 'settings' or 'words'")
    for waiting in early:
        yield from waiting.batches()


def _array(scanner: Scanner) -> list[object]:
    return [word for words, _ in scanner.batches() for word in words]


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
