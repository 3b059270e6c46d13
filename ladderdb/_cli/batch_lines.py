"""The line of JSON for a ladder that `batch` has found."""

from __future__ import annotations

from dataclasses import replace

from ladderdb._api import answers
from ladderdb._api.snapshot import Queries
from ladderdb._cli.terminal import to_json
from ladderdb._model.ladder import Ladder

# These stand for the braces of a format's fields. No name or word can hold a surrogate.
_OPEN, _CLOSE = "\ud800", "\ud801"
_MOST_FORMS = 1000


class LadderLines:
    """Encoding a ladder takes as long as finding it, so each shape of one is encoded only once."""

    def __init__(self, words: Queries) -> None:
        self._words = words
        self._forms: dict[tuple[str, ...], str] = {}

    def line(self, ladder: Ladder) -> str:
        letters = "".join(ladder.words)
        if ladder.unlisted or '"' in letters or "\\" in letters:
            return self._encoded(ladder)
        form = self._forms.get(ladder.moves) or self._new_form(ladder)
        return form.format(*ladder.words)

    def _encoded(self, ladder: Ladder) -> str:
        return to_json(answers.ladder(self._words, ladder)) + "\n"

    def _new_form(self, ladder: Ladder) -> str:
        fields = tuple(f"{_OPEN}{at}{_CLOSE}" for at in range(len(ladder.words)))
        line = self._encoded(replace(ladder, words=fields))
        form = line.replace("{", "{{").replace("}", "}}").replace(_OPEN, "{").replace(_CLOSE, "}")
        if len(self._forms) < _MOST_FORMS:
            self._forms[ladder.moves] = form
        return form
