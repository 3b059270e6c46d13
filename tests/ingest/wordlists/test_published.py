"""Lists that other people published, where they are to hand."""

from pathlib import Path

import pytest

from ingest.wordlists.loading import load
from support import need, outside_data

DEBIAN = Path("/usr/share/dict")


@pytest.mark.parametrize(
    ("name", "kind", "entries", "word", "frequency"),
    [
        ("array-of-english-words.json", "json", 2000, "aardvark", None),
        ("bip39-french.bom.txt", "text", 2048, "académie", None),
        ("crossword_wordlist.txt", "csv", 2000, "admiration", 40),
        ("de_DE.dic", "hunspell", 1985, "äbte", None),
        ("diceware-eff.txt", "tsv", 2000, "abacus", None),
        ("dwyl-words_alpha.crlf.txt", "text", 2000, "aah", None),
        ("dwyl-words_dictionary.json", "json", 2000, "aah", None),
        ("freq-el.txt", "counts", 2000, "να", 9569246),
        ("freq-en.txt", "counts", 2000, "you", 28787591),
        ("freq-hi.txt", "counts", 2000, "है", 38292),
        ("freq-th.txt", "counts", 2000, "ใช่", 56039),
        ("freq-tr.txt", "counts", 2000, "çirkin", 11422),
        ("norvig-count_1w.txt", "tsv", 2000, "the", 23135851162),
        ("pl_PL.dic", "hunspell", 1999, "akcent", None),
        ("unigram_freq.csv", "csv", 1999, "about", 1226734006),
        ("word-custom-pt.DIC", "text", 2000, "abstracionístico", None),
    ],
)
def test_every_entry_is_accounted_for(name, kind, entries, word, frequency):
    found, words = load(outside_data(f"formats/{name}"))
    assert words.sources[0].format == kind
    assert words.kept + words.duplicates + sum(skip.count for skip in words.skips) == entries
    assert words.kept > 0.8 * entries
    assert found[word] == frequency
    assert words.with_frequency == (words.kept if frequency else 0)


@pytest.mark.parametrize("name", ["ngerman", "french", "ukrainian"])
def test_debian_lists_are_kept_whole(name):
    need((DEBIAN / name).exists(), f"Debian's w{name} is not installed")
    found, words = load(DEBIAN / name, allow="'-.")
    assert words.skips == ()
    assert found.keys() == set((DEBIAN / name).read_text("utf-8").lower().split())
