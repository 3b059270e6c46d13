"""What a file's ending says of its content. Whatever ladderdb writes keeps that true."""

from __future__ import annotations

import os
from collections.abc import Mapping

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._model.validation import choice

# Each line is one kind of file, its usual ending first. Any other ending, such as .txt or .bak,
# promises no format, and so fits all of them.
_TEXT = """
    .csv
    .tsv .tab .edgelist
    .json
    .jsonl .ndjson
    .html .htm .xhtml
    .graphml .xml
    .dot .gv
    .gexf
    .gml
    .svg
    .tex
    .md .markdown
    .rtf
    .yaml .yml
    .toml
    .sql
    .js .ts
    .py
"""
# These are not text at all, so no choice of format makes them true.
_BINARY = """
    .xlsx .xls .xlsm .ods .numbers
    .pdf .docx .doc .odt .pages .pptx .ppt .odp .epub .png .jpg .jpeg .gif .webp
    .gz .bz2 .xz .zst .zip .7z .tar .tgz
    .db .sqlite .sqlite3
    .parquet .arrow .feather .pkl .pickle .npy .npz
"""
_KINDS = {it: line.split()[0] for line in (_TEXT + _BINARY).splitlines() for it in line.split()}
# For a kind that people ask for: the kind that ladderdb may write, and the way from that to theirs.
_WAYS = {
    ".xlsx": (".csv", "Any spreadsheet opens a .csv file."),
    ".pdf": (".html", "A browser prints an .html file, or saves it as a PDF."),
    ".rtf": (".html", "A browser prints an .html file, or saves it as a PDF."),
}


def chosen_format(asked: str | None, file: object, formats: Mapping[str, str]) -> str:
    """The format that was asked for, else the first that the file's ending fits.

    `formats` gives each format's usual ending, or "" for one that is not a file.
    """
    ending = os.path.splitext(file)[1].lower() if isinstance(file, str | os.PathLike) else ""
    if asked is not None:
        name = choice("format", asked, formats)
        if ending not in _BINARY.split() or not formats[name]:
            return name
    kind = _KINDS.get(ending)
    for name, usual in formats.items():
        if kind in (None, usual):
            return name
    *others, last = dict.fromkeys(filter(None, formats.values()))
    endings = f"{', '.join(others)} or {last}" if others else last
    instead, way = _WAYS.get(kind or "", (None, ""))
    raise InvalidInputError(
        f"{quoted(file, 200)} would not be a {ending} file, since this writes none. "
        f"Give a name that ends in {endings}." + (f" {way}" if instead in formats.values() else "")
    )
