"""Ladders in many scripts, and the settings that say what a letter is."""

import random
import unicodedata

import pytest

import ladderdb
from ladderdb import Rules

import oracle


@pytest.mark.parametrize(
    ("listed", "settings", "typed", "ladder"),
    [
        ("Haus Laus laut", {}, "haus LAUT", "haus laus laut"),
        ("schon schön maße masse made", {}, "maße made", "maße made"),
        ("żal bal ból", {}, "ŻAL bo\u0301l", "żal bal ból"),
        ("кіт кит кут", {}, "КІТ кут", "кіт кут"),
        ("м’яч м'яз", {"allow": "'"}, "мʼяч М’ЯЗ", "м'яч м'яз"),
        ("ΟΔΟΣ ολος", {}, "οδος ΟΛΟΣ", "οδος ολος"),
        ("kır kir", {"locale": "tr"}, "KIR KİR", "kır kir"),
        ("பால் கல்", {}, "பால் கல்", "பால் கல்"),
        ("काम नाम नमी", {}, "काम नमी", None),
        ("काम कम नम", {}, "काम नम", "काम नम"),
        ("น้ำ ทำ ที่นี่ ที่นา", {}, "น้ำ ทำ", "น้ำ ทำ"),
        ("中国 中文 英文", {}, "中国 英文", "中国 中文 英文"),
        ("AACC AACG ATCG", {"keep_case": True}, "AACC ATCG", "AACC AACG ATCG"),
        ("Tim tim tin", {"keep_case": True}, "Tim tin", "Tim tim tin"),
        ("chad mad", {"letters": "ch"}, "CHAD mad", "chad mad"),
        ("a*c ab* abc", {"allow": "*"}, "a*c ab*", "a*c abc ab*"),
        ('a"b a\\b', {"allow": '"\\'}, 'a"b a\\b', 'a"b a\\b'),
    ],
)
def test_ladders(make, listed, settings, typed, ladder):
    words = make(listed, **settings)
    for source in (words, words.snapshot()):
        found = [str(it) for it in source.solve_all(*typed.split(), rules=Rules(unlisted="none"))]
        assert found == ([ladder] if ladder else [])


def test_lengths_count_letters(make):
    assert list(make("பால் கல்").stats().by_length) == [2]
    assert make("schon schön maße masse made").stats().words == 5


def test_a_letter_that_pairs_up_with_its_neighbor_makes_another_word(make):
    words = make("abc bc xbc", letters=["ab", "bc"])
    assert words.neighbors("ybc") == ["xbc"]
    assert words.neighbors("bc", rules=Rules(moves=["resize"])) == ["xbc"]


def test_letters_of_several_characters_behave_as_single_ones(make):
    rng = random.Random(5)
    spelling = {"a": "a", "b": "ch", "c": "q\u0301", "d": "கி"}
    plain = oracle.random_words(rng, 90, "abcd")

    def spelled(word):
        return unicodedata.normalize("NFC", "".join(spelling[letter] for letter in word))

    words = make(list(map(spelled, plain[5:])), letters="ch")
    words.add(map(spelled, plain[:5]))
    for moves in (["change"], ["resize"], ["anagram"]):
        graph = oracle.graph(plain, moves)
        for word in plain:
            expected = sorted(map(spelled, graph[word]))
            assert words.neighbors(spelled(word), rules=Rules(moves=moves)) == expected


def test_a_pattern_with_thousands_of_words_is_stored_once(make, db):
    han = [chr(code) for code in range(0x4E00, 0x4E00 + 5000)]
    words = make([*han, *(f"中{it}" for it in han[:100]), "英丁"])
    assert words.stats(length=1).edges == 5000 * 4999 // 2
    assert len(words.neighbors("一")) == 4999
    assert str(words.solve("中一", "英丁")) == "中一 中丁 英丁"
    assert words.solve("龍", "一").steps == 1
    assert db.info().size < 3_000_000


def test_settings_are_inherited_and_other_ones_refused(make):
    words = make("kır", locale="tr")
    words.load(["KIZ"])
    words.add(["KIL"])
    assert words.neighbors("KIR") == ["kıl", "kız"]
    with pytest.raises(ladderdb.InvalidInputError, match=r"locale='tr'.*replace=True"):
        words.load(["kar"], keep_case=True)
    assert "kar" not in words
    words.load(["KIR"], replace=True, locale="")
    assert words.lookup("KIR").word == "kir"


@pytest.mark.parametrize(
    "settings",
    [{"locale": "de"}, {"allow": "\n"}, {"allow": ["-"]}, {"letters": "c"}, {"letters": 3}],
)
def test_bad_settings_are_refused(make, settings):
    with pytest.raises(ladderdb.InvalidInputError, match=r"locale|allow|letters"):
        make("cat", **settings)


@pytest.mark.parametrize(
    "word", ["", " ", "c\0t", "c\x1bt", "c\udcfft", "c\nt", "a" * 256, 7, None]
)
def test_what_could_never_be_a_word_is_refused(make, word):
    words = make("cat")
    with pytest.raises(ladderdb.InvalidInputError) as error:
        words.solve(word, "cat")
    assert str(error.value).isprintable()
    assert word not in words
