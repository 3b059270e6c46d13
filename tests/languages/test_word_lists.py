"""The lists in each language's file, which keep puzzles fit to print."""

import gzip
import unicodedata
from collections import Counter

import pytest

from ladderdb._languages import catalog
from ladderdb._wordlists import builtin

PUBLISHED = ["de", "el", "en", "es", "fr", "he", "it", "nl", "pl", "pt", "ru", "sv", "tr", "uk"]
LISTS = ["misread", "unfit", "inflected", "function_words", "hidden", "hidden_forms", "harmless"]


@pytest.mark.parametrize("code", PUBLISHED)
def test_each_list_is_spelled_as_a_dictionary_spells_and_repeats_nothing(code):
    profile = catalog.profile(code)
    assert profile.has_hidden_words and profile.unfit and profile.function_words
    for key in LISTS:
        words = getattr(profile, key).split()
        assert [it for it in words if it != unicodedata.normalize("NFC", it.lower())] == []
        assert [word for word, uses in Counter(words).items() if uses > 1] == []
        # A Latin `a` in a Russian word looks right, and matches nothing.
        scripts = {unicodedata.name(it).split()[0] for it in "".join(words) if it.isalpha()}
        assert len(scripts) <= 1


@pytest.mark.parametrize("word", ["nude", "thong", "fanny"])
def test_english_hides_what_a_newspaper_would_not_print(word):
    assert word in builtin.hidden_words()


def test_the_built_in_english_was_built_from_the_present_lists():
    profile = catalog.profile("en")
    assert builtin.base_words() & {*profile.unfit.split(), *profile.function_words.split()} == set()
    lines = gzip.decompress(builtin.word_list("english").read_bytes()).decode().splitlines()
    frequency = dict(map(str.split, lines))
    assert [word for word in profile.unfit.split() if float(frequency.get(word, 0)) > 75] == []
