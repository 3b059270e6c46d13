"""The rules that the built-in clues keep, as far as a program can check them."""

import gzip
import re
from collections import Counter

import pytest

from ladderdb._ingest.wordlists.builtin import clues, hidden_words, word_list

CLUES = clues()


def words_in(clue):
    return set(re.findall("[a-z]+", clue.lower()))


def regular_forms(word):
    stems = {word, word + word[-1], word.removesuffix("e"), re.sub("y$", "i", word)}
    endings = ("es", "ed", "ing", "er", "est", "y", "ly", "ful", "less")
    return {word, word + "s", "un" + word} | {stem + end for stem in stems for end in endings}


def patterns(word):
    return [f"{word[:at]}_{word[at + 1 :]}" for at in range(len(word))]


def test_the_file_is_sorted_and_has_one_clue_a_word():
    lines = word_list("english").with_name("english-clues.tsv").read_text("utf-8").splitlines()
    assert [line.split("\t")[0] for line in lines] == sorted(CLUES)
    assert len(CLUES) > 2000


def test_each_word_is_short_listed_not_hidden_and_has_a_neighbour():
    lines = gzip.decompress(word_list("english").read_bytes()).decode().splitlines()
    short = {word for word, _ in map(str.split, lines) if 3 <= len(word) <= 5}
    offered = short - set(hidden_words())
    sharing = Counter(pattern for word in offered for pattern in patterns(word))
    linked = {word for word in offered if any(sharing[it] > 1 for it in patterns(word))}
    assert CLUES.keys() - linked == set()


def test_each_clue_is_one_short_plain_phrase_with_at_most_one_gap():
    plain = re.compile(r"""(___|[A-Z"])[A-Za-z0-9 ,:'"?!()_-]{1,55}""")
    assert [clue for clue in CLUES.values() if not plain.fullmatch(clue)] == []
    assert [clue for clue in CLUES.values() if re.findall("_+", clue) not in ([], ["___"])] == []


def test_no_two_words_share_a_clue():
    assert [clue for clue, uses in Counter(CLUES.values()).items() if uses > 1] == []


def test_no_clue_holds_a_hidden_word():
    assert words_in(" ".join(CLUES.values())) & set(hidden_words()) == set()


def test_no_clue_holds_its_word_or_a_regular_form_of_it():
    giving_away = [
        word
        for word, clue in CLUES.items()
        if any(it in regular_forms(word) or word in regular_forms(it) for it in words_in(clue))
    ]
    assert giving_away == []


def test_no_clue_holds_an_irregular_form_of_its_word():
    simplemma = pytest.importorskip("simplemma")

    def lemma(word):
        return simplemma.lemmatize(word, lang="en").lower()

    assert [word for word, clue in CLUES.items() if lemma(word) in map(lemma, words_in(clue))] == []
