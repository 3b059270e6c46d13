"""The tables `ICONV` and `OCONV`, between a dictionary's own spelling and its readers'."""

from __future__ import annotations


class Conversion:
    """Replaces the longest match at each place. `_` ties a pattern to the word's start or end."""

    def __init__(self) -> None:
        self.replacements: dict[str, str] = {}
        self._longest = 0
        self._last_characters: set[str] = set()

    def add(self, pattern: str, replacement: str) -> None:
        if text := pattern.strip("_"):
            self.replacements[pattern] = replacement.replace("_", " ")
            self._longest = max(self._longest, len(text))
            self._last_characters.add(text[-1])

    def __call__(self, word: str) -> str:
        if self._last_characters.isdisjoint(word):
            return word
        pieces, start = [], 0
        while start < len(word):
            piece, start = self._convert_at(word, start)
            pieces.append(piece)
        return "".join(pieces)

    def _convert_at(self, word: str, start: int) -> tuple[str, int]:
        """What to write for the text at `start`, and where that text ends."""
        for end in range(min(len(word), start + self._longest), start, -1):
            text = word[start:end]
            before = "_" if start == 0 else ""
            after = "_" if end == len(word) else ""
            for pattern in (before + text + after, text + after, before + text, text):
                if pattern in self.replacements:
                    return self.replacements[pattern], end
        return word[start], start + 1
