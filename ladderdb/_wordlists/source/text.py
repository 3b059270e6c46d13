"""A source's text, a block at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._wordlists import limits
from ladderdb._wordlists.source.decoding import not_decodable


class Text:
    """Text with one kind of line break, whose start can be looked at first.

    `encoding` is the one that it was decoded from, or None if it came as text.
    """

    def __init__(self, pieces: Iterator[str], name: str, encoding: str | None = None) -> None:
        self.name = name
        self.encoding = encoding
        self._rest = pieces
        self.head = ""
        self.complete = False
        while len(self.head) < limits.BLOCK and not self.complete:
            piece = next(self._rest, None)
            self.complete = piece is None
            self.head += piece or ""
        self.head = self.head.lstrip("\ufeff")
        if self.complete:
            self.head = self.head.removesuffix("\x1a")  # how DOS ended a file

    def refuse_bad_bytes(self, piece: str, first_line: int = 1) -> None:
        if self.encoding is None:
            return
        try:
            piece.encode()
        except UnicodeEncodeError as error:
            above = piece.count("\n", 0, error.start)
            line = piece.split("\n", above + 1)[above].encode(errors="replace").decode()
            where = f"line {first_line + above} reads {quoted(line, 30)}"
            raise not_decodable(self.name, self.encoding, where) from None

    def pieces(self, *, bad_bytes_too: bool = False) -> Iterator[str]:
        """All the text, cut anywhere."""
        line = 1
        for piece in chain([self.head], self._rest):
            if not bad_bytes_too:
                self.refuse_bad_bytes(piece, line)
                line += piece.count("\n")
            yield piece

    def blocks(
        self, breaks: str = "\n", *, bad_bytes_too: bool = False
    ) -> Iterator[tuple[int, str]]:
        """All the text, cut at any of `breaks`, each block with the number of its first line."""
        line, carried = 1, ""
        for piece in self.pieces(bad_bytes_too=bad_bytes_too):
            first = min((at for at in map(piece.find, breaks) if at >= 0), default=len(piece))
            if len(carried) + first > limits.MAX_LINE:
                raise InvalidInputError(
                    f"{self.name} has over {limits.MAX_LINE:,} characters on line {line}. Put each "
                    f"word on a line. Only {option('format', 'words')} and "
                    f"{option('format', 'json')} read longer ones, with no word that long."
                )
            # Cut inside a line only when need be: half a comment would pass for words.
            last = piece.rfind("\n") if "\n" in piece else max(map(piece.rfind, breaks))
            if last < 0:
                carried += piece
                continue
            block, carried = carried + piece[:last], piece[last + 1 :]
            yield line, block
            line += block.count("\n") + (piece[last] == "\n")
        if carried:
            yield line, carried

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(block.split("\n") for _, block in self.blocks())
