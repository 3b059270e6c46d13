"""The text that players and pupils read, in their language.

`_data/wording/` has a TOML file for each language, and `en.toml` explains the format. A
translation is laid over English, and a user's own file over that. The worksheet is worded here;
the game gets its entries as JSON, and fills them in in the browser.
"""

from __future__ import annotations

import datetime
import difflib
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from babel.numbers import format_decimal

from ladderdb._io.opening import opened
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import first_few, option, printable, quoted

# A sentence, or for a counted entry a sentence for each plural category.
Entry = str | Mapping[str, str]

FOLDER = Path(__file__).parents[2] / "_data" / "wording"
_TABLES = ("game", "sheet")
_PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
# A language, perhaps with a script and a region. Browsers raise an error at a malformed tag, so
# whatever follows those, as in the dictionary de_DE_frami, is dropped.
_TAG = re.compile(
    r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?(?:[-_][a-z0-9]+)*", re.I | re.A
)
_MOST_BYTES = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Wording:
    """Every entry, in one language. `language` is a BCP 47 tag; `direction` is `ltr` or `rtl`."""

    language: str
    direction: str
    game: Mapping[str, Entry]
    sheet: Mapping[str, Entry]

    def for_game(self) -> dict[str, object]:
        """What the browser needs, ready to be written as JSON."""
        parts = ("language", "locale", "direction", "game")
        return {part: getattr(self, part) for part in parts}

    @property
    def locale(self) -> str:
        """The tag that decides how dates and numbers are written. Our English is British."""
        return "en-GB" if self.language == "en" else self.language

    def filled(self, entry: Entry, **values: object) -> str:
        """An entry as plain text, with its placeholders filled in. `count` chooses the plural."""
        if isinstance(count := values.get("count"), int):
            values["count"] = format_decimal(count, locale=self._babel or "en")
            if not isinstance(entry, str):
                category = (self._babel or Locale("en")).plural_form(count)
                entry = entry.get(category, entry["other"])
        return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), str(entry))

    def date(self, day: str) -> str:
        """A day given as YYYY-MM-DD, as the language writes it."""
        if self._babel is None:
            return day
        return format_date(datetime.date.fromisoformat(day), "long", self._babel)

    @cached_property
    def _babel(self) -> Locale | None:
        return _known_locale(self.locale)


def translations() -> list[str]:
    """The codes of the languages that have a file, English among them."""
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def translation(code: str) -> Wording:
    """The wording of one of `translations()`."""
    document = tomllib.loads((FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
    return Wording(**document) if code == "en" else _laid_over(translation("en"), document)


def chosen_wording(
    language: str | None, own: Mapping[str, Any] | None = None
) -> tuple[Wording, list[str]]:
    """The wording of a language such as `fr` or `pt_BR`, and notes on what had to stay English.

    `own` is a user's file, from `read_wording`. Its entries overrule ours.
    """
    own = own or {}
    tag = language_tag(language or "en")
    code = tag.partition("-")[0]
    if code in translations():
        # The region stays, since it bears on dates.
        return _laid_over(replace(translation(code), language=tag), own), []
    english = translation("en")
    if not own:
        note = (
            f"There is no translation into {quoted(tag)}, so the text is English. "
            f"{option('wording')} takes one of your own."
        )
        return english, [note]
    left = [
        f"{table}.{key}"
        for table in _TABLES
        for key in getattr(english, table)
        if key not in own.get(table, {})
    ]
    note = (
        f"There is no translation into {quoted(tag)}, so the entries that {option('wording')} "
        f"lacks are English: {first_few(left, 5)}."
    )
    return _laid_over(english, {"language": tag, **own}), [note] if left else []


def language_tag(code: object) -> str:
    """A code such as `pt_br` as a BCP 47 tag: `pt-BR`."""
    if not (found := isinstance(code, str) and _TAG.fullmatch(code)):
        raise InvalidInputError(
            f"{quoted(code)} is not the code of a language. Give one such as fr or pt-BR."
        )
    language, script, region = found.groups("")
    return "-".join(filter(None, [language.lower(), script.title(), region.upper()]))


def read_wording(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A user's file, checked against the English one. It may leave out any entry."""
    name = quoted(os.fsdecode(path), 500)
    with opened(path) as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise InvalidInputError(f"{name} is too large to be a file of wording. Check the path.")
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
        _check(document)
    except UnicodeError:
        raise InvalidInputError(f"{name} is not UTF-8. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidInputError(
            f"{name} is not TOML: {printable(str(error))}. "
            'Write each entry as key = "text", in straight quotes, under [game] or [sheet].'
        ) from None
    except InvalidInputError as fault:
        raise InvalidInputError(f"In {name}: {fault}") from None
    return document


def placeholders(entry: Entry) -> set[str]:
    """The names in braces, in any form of an entry."""
    forms = [entry] if isinstance(entry, str) else entry.values()
    return {name for form in forms for name in _PLACEHOLDER.findall(form)}


def _check(document: Mapping[str, Any]) -> None:
    english = translation("en")
    if not any(document.values()):
        raise InvalidInputError('There are no entries. Write some, such as [sheet] name = "Pupil".')
    for key, value in document.items():
        if key == "language":
            language_tag(value)
        elif key == "direction":
            if value not in ("ltr", "rtl"):
                raise InvalidInputError(f'The direction is "ltr" or "rtl", not {quoted(value)}.')
        elif key in _TABLES and isinstance(value, dict):
            for name, entry in value.items():
                _check_entry(key, name, entry, getattr(english, key))
        else:
            raise InvalidInputError(
                f"{quoted(key)} cannot stand at the top. Only language and direction do; "
                "entries go under a line [game] or [sheet]."
            )


def _check_entry(table: str, key: str, entry: object, english: Mapping[str, Entry]) -> None:
    if key not in english:
        raise InvalidInputError(f"[{table}] has no entry {quoted(key)}. {_nearest(key, english)}")
    name, model = f"{table}.{key}", english[key]
    is_counted = not isinstance(model, str)
    forms: dict[str, Any] = entry if is_counted and isinstance(entry, dict) else {"other": entry}
    if not all(isinstance(form, str) and form.strip() for form in forms.values()):
        raise InvalidInputError(f"{name} must be some text, in quotes.")
    if "other" not in forms or forms.keys() - _PLURAL_CATEGORIES:
        raise InvalidInputError(
            f"{name} must have the plural form other, and may have zero, one, two, few and many. "
            f"It has {quoted(', '.join(forms))}."
        )
    allowed = placeholders(model) | ({"count"} if is_counted else set())
    if wrong := sorted(placeholders(forms) - allowed):
        known = ", ".join(f"{{{it}}}" for it in sorted(allowed))
        raise InvalidInputError(
            f"{name} has no placeholder {quoted('{' + wrong[0] + '}')}. "
            + (f"Use {known}, untranslated." if known else "Leave it out.")
        )


def _nearest(key: str, keys: Iterable[str]) -> str:
    close = difflib.get_close_matches(key, list(keys), n=1)
    return f"Did you mean {close[0]}?" if close else f"The entries are in {FOLDER / 'en.toml'}."


def _laid_over(under: Wording, document: Mapping[str, Any]) -> Wording:
    language, direction = under.language, under.direction
    if "language" in document:
        language = language_tag(document["language"])
        if locale := _known_locale(language):
            direction = locale.text_direction
    return Wording(
        language=language,
        direction=document.get("direction", direction),
        game={**under.game, **document.get("game", {})},
        sheet={**under.sheet, **document.get("sheet", {})},
    )


def _known_locale(tag: str) -> Locale | None:
    """Babel's data for a tag, or else for its language alone. A rare language has none."""
    for name in (tag, tag.partition("-")[0]):
        try:
            return Locale.parse(name, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
    return None
