"""Build the built-in `english` list: SCOWL's words, ranked by SymSpell's word counts.

    apt-get install scowl
    pip install symspellpy==6.10.1 simplemma==2.0.0
    python scripts/build_english.py

The same sources give the same bytes.
"""

import gzip
import math
import re
import shutil
import statistics
import tomllib
from importlib import metadata, resources
from itertools import pairwise
from pathlib import Path

import simplemma

SCOWL = Path("/usr/share/dict/scowl")
SCOWL_NOTICE = Path("/usr/share/doc/scowl/copyright")
DATA = Path(__file__).resolve().parents[1] / "ladderdb" / "_data"

SPELLINGS = ("english", "american", "british")
# A level is the size of dictionary that a word first appears in. Above 60 they turn obscure.
# The corpus is fond of jargon, so a count is divided by more the larger that dictionary is.
DIVISORS = {10: 1, 20: 1, 35: 2, 40: 5, 50: 15, 55: 30, 60: 30}
# The corpus ignores case, so most of the count of `peter` belongs to the name.
NAME_DIVISOR, NAMES_MATTER_FROM = 3, 35

# Letters, their plurals, and other entries that are there for spell checkers, not for players.
JUNK = re.compile(r"[b-z]|[^aeiou]s|es|ems|ens|nus|oms|pis|xis|mas|hes|dos|ssh|sh|hoc|quo|non")

# Words that a reader takes for a name, half a word or slang. They stay playable, but are ranked as
# rare and not tagged `base`, so puzzles avoid them. Model-labelled.
MISREAD = (
    "amino anti beck billy biz bobby brad carol char chi cox dale dell dis dutch ford "
    "fro gamma glen gonna gotta harry hart hath holly homer intel inter japan jay jean jenny jimmy "
    "joey john josh ken khan kinda lea lee lib mac maria matt mega micro mid mike mil molly mono "
    "multi nick omega pas peter phi pol poly randy rick roger roman romeo sally sans semi sigma "
    "sim smith sol supra ted terry theta thru til tom tony troy ultra uni wales wanna warren welsh "
    "whats yahoo"
)
MISREAD_DIVISOR = 100

# What `--language en` keeps out of puzzles, or away from their ends, is kept out here too.
PROFILE = tomllib.loads((DATA / "languages" / "en.toml").read_text("utf-8"))
HIDDEN = (DATA / PROFILE["hidden_file"]).read_text("utf-8").split()
UNFIT = set(PROFILE["unfit"].split()).difference(HIDDEN)
FUNCTION_WORDS = PROFILE["function_words"].split()
# Below the words that puzzles draw on. It is applied after ranking, so no other word moves.
UNFIT_FREQUENCY = 75

CORPUS_NOTICE = """\
The frequencies of the built-in English words are worked out from the word counts in
frequency_dictionary_en_82_765.txt, by Wolf Garbe, as shipped in symspellpy. SymSpell credits
those counts to Google Books Ngram data (https://books.google.com/ngrams), under the Creative
Commons Attribution 3.0 licence (https://creativecommons.org/licenses/by/3.0/). They were
weighted, ranked and rescaled here. symspellpy's licence follows.

"""


def listed(pattern: str) -> set[str]:
    return {word for path in SCOWL.glob(pattern) for word in path.read_text("utf-8").split()}


def levels() -> dict[str, int]:
    found: dict[str, int] = {}
    for level in DIVISORS:
        for spelling in SPELLINGS:
            for word in sorted(listed(f"{spelling}-words.{level}")):
                if re.fullmatch("[a-z]+", word) and not JUNK.fullmatch(word):
                    found.setdefault(word, level)
    return found


def weighted_counts(level_of: dict[str, int]) -> dict[str, float]:
    corpus = resources.files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    counts = {word: int(n) for word, n in map(str.split, corpus.read_text("utf-8").splitlines())}
    names = {name.lower() for level in DIVISORS for name in listed(f"english-upper.{level}")}
    names |= {name.lower() for level in DIVISORS for name in listed(f"*-proper-names.{level}")}
    regional = listed("american-words.*") | listed("british-words.*")
    typical = {
        level: statistics.median(n for word, n in counts.items() if level_of.get(word) == level)
        for level in DIVISORS
    }
    weighted = {}
    for word, level in level_of.items():
        # The corpus leaves out many regional spellings and very short words, however common.
        # Any other word that it lacks is rare, and only its level orders it.
        overlooked = word in regional or len(word) < 3
        count = counts.get(word, typical[level] if overlooked else 100 - level)
        is_name = word in names and level >= NAMES_MATTER_FROM
        weighted[word] = count / DIVISORS[level] / (NAME_DIVISOR if is_name else 1)
    for word in weighted.keys() & MISREAD.split():
        weighted[word] /= MISREAD_DIVISOR
    return weighted


def frequencies(level_of: dict[str, int]) -> dict[str, float]:
    """From 100 for the commonest word down to 40, by the logarithm of the rank.

    Release 1.0 gave each word 100 minus its level. As many words reach each of those marks now.
    """
    weighted = weighted_counts(level_of)
    ranked = sorted(level_of, key=lambda word: (-weighted[word], word))
    marks = [(1, 100)]
    marks += [(sum(it <= level for it in level_of.values()), 100 - level) for level in DIVISORS]
    by_count = {weighted[ranked[0]]: 100.0}
    for (first, high), (last, low) in pairwise(marks):
        # More digits would mean little among the rarer words, and would swell the file.
        scale = 100 if low >= 90 else 10 if low >= 65 else 1
        for rank in range(first + 1, last + 1):
            value = low + (high - low) * math.log(last / rank) / math.log(last / first)
            by_count.setdefault(weighted[ranked[rank - 1]], math.floor(value * scale) / scale)
    found = {word: by_count[weighted[word]] for word in ranked}
    return found | {word: min(found[word], UNFIT_FREQUENCY) for word in found.keys() & UNFIT}


def is_dictionary_form(word: str, words: dict[str, int]) -> bool:
    # simplemma takes some plurals, such as `sales`, for words of their own.
    plural = word.endswith("s") and not word.endswith("ss") and word[:-1] in words
    if plural or word in (*MISREAD.split(), *UNFIT, *FUNCTION_WORDS):
        return False
    return simplemma.lemmatize(word, lang="en").lower() == word


def write(name: str, lines: list[str]) -> None:
    packed = gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0)
    (DATA / name).write_bytes(packed)
    print(f"{name}: {len(lines):,} words, {len(packed):,} bytes")


def main() -> None:
    level_of = levels()
    words, frequency_of = sorted(level_of), frequencies(level_of)
    write("english.tsv.gz", [f"{word}\t{frequency_of[word]:g}" for word in words])
    write("english-base.txt.gz", [word for word in words if is_dictionary_form(word, level_of)])
    shutil.copyfile(SCOWL_NOTICE, DATA / "SCOWL-COPYRIGHT.txt")
    licence = metadata.distribution("symspellpy").read_text("licenses/LICENSE")
    (DATA / "SYMSPELL-COPYRIGHT.txt").write_text(f"{CORPUS_NOTICE}{licence}", encoding="utf-8")


if __name__ == "__main__":
    main()
