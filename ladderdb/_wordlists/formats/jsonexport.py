"""ladderdb's own JSON export, which brings its settings, hidden marks and tags."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.export_format import VERSION
from ladderdb._model.letters import Letters
from ladderdb._model.messages import quoted
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import Batch, Collector
from ladderdb._wordlists.formats.jsonitems import add_records
from ladderdb._wordlists.formats.jsonparsing import invalid, parse
from ladderdb._wordlists.formats.jsonstream import StreamedObject
from ladderdb._wordlists.source.text import Text

_SETTING_TYPES = {
    "keep_case": bool,
    "locale": str,
    "allow": str,
    "letters": list,
    "fold": str,
    "language": str,
}
_ENTRY_KEYS = ("words", "other_spellings")

# A key of the export with its value, which for an array of entries is its batches.
Field = tuple[str, Any]


def is_export(text: Text) -> bool:
    return bool(re.match(r"\s*\{", text.head) and re.search(r'"ladderdb_export"\s*:', text.head))


def read_export(text: Text, start: Callable[[Letters], Collector]) -> Collector:
    """Read an export into the collector that `start` gives for its settings."""
    name = text.name
    rest: dict[str, Any] = {}
    batches = _entries(_fields(text), rest, name)
    first = list(islice(batches, 1))
    into = start(_letters(rest["settings"], name))
    into.set_language(dict(rest["settings"]).get("language"))
    add_records(chain(first, batches), into, "word", "frequency", certain=True)
    into.hidden.update(_marked(rest.get("hidden", []), "hidden", into))
    if not isinstance(tags := rest.get("tags", ()), tuple):
        raise _damaged(name, "'tags' is not an object")
    for tag, words in tags:
        try:
            checked = validation.tag_name(tag)
        except InvalidInputError as error:
            raise into.error(f"has a bad name under 'tags'. {error}") from None
        into.tags.setdefault(checked, set()).update(_marked(words, checked, into))
    return into


def _fields(text: Text) -> Iterator[Field]:
    """Only a large export is streamed, as ijson refuses what an edit may leave, such as NaN."""
    pieces = text.pieces()
    start = list(islice(pieces, limits.STREAM_JSON_OVER // limits.BLOCK))
    if (more := next(pieces, None)) is not None:
        yield from StreamedObject(chain(start, [more], pieces), text.name).fields(_ENTRY_KEYS)
        return
    export, *others = islice(parse("".join(start), text.name), 2)
    if others:
        raise invalid(text.name, others[0].line(), "expecting the end")
    for at, (key, value) in enumerate(export.value):
        batched = key in _ENTRY_KEYS and isinstance(value, list)
        yield key, export.item(at).batches() if batched else value


def _entries(fields: Iterator[Field], rest: dict[str, Any], name: str) -> Iterator[Batch]:
    """The entries, none before the settings are known. The other fields are put in `rest`."""
    early: list[Batch] = []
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


def _marked(words: object, key: str, into: Collector) -> set[str]:
    if not isinstance(words, list):
        raise _damaged(into.name, f"{quoted(key)} is not an array")
    try:
        return set(map(into.letters.word, words))
    except InvalidInputError as error:
        raise into.error(f"has a bad entry under {quoted(key)}. {error}") from None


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
