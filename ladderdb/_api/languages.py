"""The languages that a load can be asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ladderdb._model.on_demand import OnDemand
from ladderdb._model.reports import LanguageInfo

if TYPE_CHECKING:
    from ladderdb._languages import catalog
else:
    catalog = OnDemand("ladderdb._languages.catalog")


def languages() -> list[LanguageInfo]:
    """The languages that ladderdb knows of, or that have a Hunspell dictionary here, by code."""
    return catalog.languages()
