"""What people and models write between the words of a ladder."""

from __future__ import annotations

import re
from functools import lru_cache

from ladderdb._model.letters import Letters

# Each comes before those that are part of it.
ARROWS = ("-->", "->", "==>", "=>", *"→⟶⇒➔➜←›»＞▶►>")
SEMICOLONS = ";；؛、､"
COMMAS = ",，،፣"
BARS = "|｜"
# A dash parts words only with a space on each side, since a word may hold a hyphen.
DASHES = "-–—―"


def split_ladder(text: str, letters: Letters) -> list[str]:
    """The words of a ladder that someone typed. A sign that counts as a letter parts nothing."""
    return [word for part in _between(letters).split(text) if (word := part.strip())]


def split_cell(text: str) -> list[str]:
    """The same where the letters are not known. Spaces part the words if nothing else does."""
    phrases = Letters(allow=" ")
    return split_ladder(text, phrases if _between(phrases).search(text) else Letters())


@lru_cache(maxsize=8)
def _between(letters: Letters) -> re.Pattern[str]:
    def parts_words(sign: str) -> bool:
        return bool(letters.strays(letters.normalize(f"a{sign}a")))

    signs = filter(parts_words, (*ARROWS, *SEMICOLONS, *COMMAS, *BARS, *"\t\r\n"))
    spaces = [] if any(map(str.isspace, letters.allow)) or not parts_words(" ") else [r"\s"]
    dashes = (rf"(?<!\S){re.escape(it)}(?!\S)" for it in DASHES if parts_words(f" {it} "))
    return re.compile("|".join([*map(re.escape, signs), *spaces, *dashes]))
