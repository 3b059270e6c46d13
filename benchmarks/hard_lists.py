"""Word lists whose graphs are far denser than an alphabet's. Each is the same at every run.

python benchmarks/hard_lists.py FOLDER

writes each list twice: NAME.txt has a word a line, and NAME.tsv adds made-up frequencies.
"""

import itertools
import random
import sys
from pathlib import Path

_FIRST_CHINESE_LETTER = 0x4E00


def chinese_letters(count=8000):
    """One pattern fits them all, so each word is next to every other."""
    return [chr(_FIRST_CHINESE_LETTER + n) for n in range(count)]


def chinese_pairs(count=60_000):
    """As in real Chinese, a few letters are in over a thousand words, and most are in a few."""
    rng, letters = random.Random(0), chinese_letters(6000)
    weights = list(itertools.accumulate(1 / (rank + 5) for rank in range(len(letters))))
    words = set()
    while len(words) < count:
        words.add("".join(rng.choices(letters, cum_weights=weights, k=2)))
    return sorted(words)


def dna(length=9):
    """No pattern is large, but every word has 27 neighbours and thousands of anagrams."""
    return list(map("".join, itertools.product("acgt", repeat=length)))


def numbers(length=5):
    """Load these with `--allow 0123456789`."""
    return list(map("".join, itertools.product("0123456789", repeat=length)))


LISTS = {
    "chinese-letters": chinese_letters,
    "chinese-pairs": chinese_pairs,
    "dna": dna,
    "numbers": numbers,
}


def with_frequencies(words):
    """Counts that follow Zipf's law, dealt out at random."""
    ranks = random.Random(0).sample(range(1, len(words) + 1), len(words))
    return {word: 10**8 // rank for word, rank in zip(words, ranks, strict=True)}


def write(folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, make in LISTS.items():
        counts = with_frequencies(make())
        plain = "".join(f"{word}\n" for word in counts)
        counted = "".join(f"{word}\t{count}\n" for word, count in counts.items())
        Path(folder, f"{name}.txt").write_text(plain, encoding="utf-8")
        Path(folder, f"{name}.tsv").write_text(f"word\tfrequency\n{counted}", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    write(sys.argv[1])
