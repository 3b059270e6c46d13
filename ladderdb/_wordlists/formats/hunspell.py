"""Hunspell dictionaries: the stems of a `.dic`, read as its `.aff` says."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.files import unreadable
from ladderdb._model.messages import option, printable, quoted
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.source.decoding import Text, codec_name

DIC_NAME = re.compile(r"\.dic(?:\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
_LARGEST_AFF = 64 * 2**20
_SETTING = re.compile(
    rb"(?m)^(SET|FLAG|AF|NEEDAFFIX|PSEUDOROOT|ONLYINCOMPOUND|FORBIDDENWORD)[ \t]+(\S+)"
)
_NOT_WORDS = {
    "FORBIDDENWORD": "forbidden by the .aff",
    "NEEDAFFIX": "not a word without an affix",
    "PSEUDOROOT": "not a word without an affix",
    "ONLYINCOMPOUND": "a word only inside compounds",
}
_ENCODING_NAMES = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}
_FIELDS = re.compile(r"\t| \w\w:| #")
_SLASH = re.compile(r"(?<=[^\\])/")


@dataclass
class Affixes:
    """What an `.aff` says about reading its `.dic`."""

    name: str
    declared: str | None = None
    flag_style: str = ""
    aliases: list[str] = field(default_factory=list)
    not_words: dict[str, str] = field(default_factory=dict)

    def encoding(self) -> str | None:
        if self.declared is None:
            return None
        name = codec_name(_ENCODING_NAMES.get(self.declared.lower(), self.declared))
        if name is None:
            raise InvalidInputError(
                f"{self.name} declares the unknown encoding {quoted(self.declared)}. "
                f"Name one with {option('encoding')}."
            )
        return name

    def objection(self, flags: str) -> str | None:
        """Why a stem with these flags is not a word by itself, if it is not."""
        # The first AF line gives their count, so aliases number from 1.
        if flags.isdecimal() and len(flags) < 9 and int(flags) < len(self.aliases):
            flags = self.aliases[int(flags)]
        if self.flag_style == "num":
            each = flags.split(",")
        else:
            each = re.findall(".." if self.flag_style == "long" else ".", flags)
        return next((why for flag, why in self.not_words.items() if flag in each), None)


def affixes_beside(path: str) -> Affixes | None:
    stem = DIC_NAME.sub("", path)
    found = next(filter(os.path.isfile, (f"{stem}.aff", f"{stem}.AFF")), None)
    if stem == path or found is None:
        return None
    affixes = Affixes(printable(found))
    try:
        with open(found, "rb") as file:
            content = file.read(min(os.path.getsize(found), _LARGEST_AFF))
    except OSError as error:
        raise unreadable(affixes.name, error) from None
    settings = _SETTING.findall(content.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n"))
    affixes.declared = next((v.decode("latin-1") for k, v in settings if k == b"SET"), None)
    encoding = codec_name(affixes.declared) or "latin-1"
    for raw_key, raw_value in settings:
        key, value = raw_key.decode(), raw_value.decode(encoding, "replace")
        if key == "FLAG":
            affixes.flag_style = value
        elif key == "AF":
            affixes.aliases.append(value)
        elif key in _NOT_WORDS:
            affixes.not_words[value] = _NOT_WORDS[key]
    return affixes


def read_hunspell(text: Text, into: Collector, affixes: Affixes | None) -> None:
    counted = False
    for first, block in text.blocks():
        stems = []
        for at, line in enumerate(block.split("\n"), first):
            entry = "" if line.startswith(("\t", "#", "/")) else line.strip()
            stem, *flags = _SLASH.split(_FIELDS.split(entry, maxsplit=1)[0], maxsplit=1)
            if stem and not counted:
                counted = True
                stem = "" if stem.split()[0].isdecimal() else stem
            if affixes and flags and (why := affixes.objection(flags[0].partition(" ")[0])):
                into.skip(why, entry, at)
                stem = ""
            stems.append(stem.replace("\\/", "/"))
        into.add(stems, first.__add__)
    into.finish(None)
    into.note(
        "a Hunspell dictionary gives stems only, without plurals and other inflected forms. "
        "Hunspell's unmunch writes a full list."
    )
