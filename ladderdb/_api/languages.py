"""The languages that a load can be asked for."""

from __future__ import annotations

from ladderdb._languages import catalog
from ladderdb._model.reports import LanguageInfo


def languages() -> list[LanguageInfo]:
    """The languages that ladderdb knows of, or that have a Hunspell dictionary here, by code."""
    return catalog.languages()
