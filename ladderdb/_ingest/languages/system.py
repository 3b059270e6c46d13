"""The Hunspell dictionaries that are installed on this computer."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ladderdb._ingest.hunspell import Affixes, Entry, read_affixes, read_entries
from ladderdb._io.opening import opened
from ladderdb._model.messages import printable

_FOLDERS = (
    "~/.local/share/hunspell",
    "/usr/local/share/hunspell",
    "/usr/share/hunspell",
    "/usr/share/myspell",
    "/usr/share/myspell/dicts",
    "~/Library/Spelling",
    "/Library/Spelling",
)
CODE = re.compile(r"([a-z]{2,3})((?:[-_][a-z0-9]{2,12})*)", re.IGNORECASE | re.ASCII)


def standard_code(code: str) -> str | None:
    """`pt_BR` for `pt-br`, or None for what is not a language's code."""
    if not CODE.fullmatch(code):
        return None
    main, *rest = code.lower().replace("-", "_").split("_")
    return "_".join([main, *(part.upper() if len(part) == 2 else part for part in rest)])


def installed() -> list[dict[str, Path]]:
    """For each folder in the order of search, its dictionaries by their codes."""
    folders = [*os.environ.get("DICPATH", "").split(os.pathsep), *_FOLDERS]
    return [_dictionaries_in(Path(os.path.expanduser(folder))) for folder in folders if folder]


def _dictionaries_in(folder: Path) -> dict[str, Path]:
    return {
        code: path
        for path in sorted(folder.glob("*.dic"))
        if (code := standard_code(path.stem)) and os.path.isfile(path.with_suffix(".aff"))
    }


def find(code: str, preferred: str) -> Path | None:
    """The dictionary for a code. One without a region takes any region's, `preferred` first."""
    for found in installed():
        usual = [] if "_" in code else [preferred, f"{code}_{code.upper()}"]
        for name in (code, *usual, *(name for name in found if name.startswith(f"{code}_"))):
            if name in found:
                return found[name]
    return None


def parsed(dic: Path) -> tuple[list[Entry], Affixes]:
    aff = str(dic.with_suffix(".aff"))
    with opened(aff) as file:
        affixes = read_affixes(file.read(), printable(aff))
    with opened(str(dic)) as file:
        return list(read_entries(file, printable(str(dic)), affixes)), affixes
