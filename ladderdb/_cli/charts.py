"""`stats` as a table, with bars on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from ladderdb._api.answers import Answer
from ladderdb._cli.terminal import interactive, styled

_COLUMNS = {
    "words": "words",
    "edges": "edges",
    "components": "components",
    "isolated": "isolated",
    "largest_component": "largest",
}
_BAR = 22
# A length's words: those in its largest component, the others with a neighbour, the isolated.
_SHADES = "█▒·"


def show_stats(stats: Answer) -> Iterator[str]:
    rows = {**stats["by_length"], "all": stats}
    widths = {key: max(len(title), len(f"{stats[key]:,}")) for key, title in _COLUMNS.items()}
    most = max((row["words"] for row in stats["by_length"].values()), default=0)
    yield styled("length" + "".join(f"  {_COLUMNS[k]:>{w}}" for k, w in widths.items()), "faint")
    for length, row in rows.items():
        line = f"{length:>6}" + "".join(f"  {row[key]:>{w},}" for key, w in widths.items())
        yield f"{line}  {_bar(row, most)}" if interactive() and row is not stats else line
    if interactive():
        yield styled(
            "{} largest component  {} other words with a neighbour  {} isolated", "faint"
        ).format(*_SHADES)


def _bar(row: Answer, most: int) -> str:
    linked = row["words"] - row["isolated"]
    ends = [
        round(_BAR * n / most)
        for n in (min(row["largest_component"], linked), linked, row["words"])
    ]
    parts = zip(_SHADES, [0, *ends], ends, strict=False)
    return styled("".join(shade * (end - start) for shade, start, end in parts), "bar")
