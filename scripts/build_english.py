"""Build the built-in `english` list from Debian's `scowl` package.

    apt-get install scowl
    python scripts/build_english.py

The same SCOWL gives the same bytes.
"""

import gzip
import re
import shutil
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
NOTICE = Path("/usr/share/doc/scowl/copyright")
DATA = Path(__file__).resolve().parents[1] / "ladderdb" / "_data"

SPELLINGS = ("english", "american", "british")
# A level is the size of dictionary that a word first appears in. Above 60 they turn obscure.
LEVELS = (10, 20, 35, 40, 50, 55, 60)

# Letters, their plurals, and other entries that are there for spell checkers, not for players.
JUNK = re.compile(r"[b-z]|[^aeiou]s|es|ems|ens|nus|oms|pis|xis|mas|hes|dos|ssh|sh|hoc|quo|non")


def frequencies() -> dict[str, int]:
    found: dict[str, int] = {}
    for level in LEVELS:
        for spelling in SPELLINGS:
            for word in (SCOWL / f"{spelling}-words.{level}").read_text(encoding="utf-8").split():
                if re.fullmatch("[a-z]+", word) and not JUNK.fullmatch(word):
                    found.setdefault(word, 100 - level)
    return found


def main() -> None:
    words = frequencies()
    text = "".join(f"{word}\t{words[word]}\n" for word in sorted(words))
    packed = gzip.compress(text.encode(), mtime=0)
    (DATA / "english.tsv.gz").write_bytes(packed)
    shutil.copyfile(NOTICE, DATA / "SCOWL-COPYRIGHT.txt")
    print(f"{len(words):,} words, {len(packed):,} bytes")


if __name__ == "__main__":
    main()
