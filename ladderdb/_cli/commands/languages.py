"""The languages that `load --language` knows."""

from collections.abc import Iterator
from dataclasses import asdict

import ladderdb
from ladderdb._api.answers import Answer
from ladderdb._cli.context import Context
from ladderdb._cli.options import command, new_app
from ladderdb._cli.terminal import note, styled
from ladderdb._languages import corpus

app = new_app()

_COLUMNS = {"installed": "Installed", "frequencies": "Frequencies", "hidden_words": "Hidden words"}


@command(app, "languages", on=("db", "json"))
def languages(context: Context) -> None:
    """List the languages that `load --language` knows, and what there is for each."""
    context.answer({"languages": [asdict(it) for it in ladderdb.languages()]}, _show)


def _show(answer: Answer) -> Iterator[str]:
    width = max(len(info["name"]) for info in answer["languages"])
    yield styled(f"Code  {'Name':<{width}}  {'  '.join(_COLUMNS.values())}", "faint")
    for info in answer["languages"]:
        cells = [("yes" if info[key] else "-").ljust(len(title)) for key, title in _COLUMNS.items()]
        yield f"{info['code']:<4}  {info['name']:<{width}}  {'  '.join(cells)}".rstrip()
    if not corpus.is_installed():
        note(f"Loading a language needs the extra `languages`. {corpus.INSTALL}")
