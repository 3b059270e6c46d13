"""A dictionary's fingerprint depends on its words and letter settings, and on nothing else."""

import hashlib

from ladderdb._games.judging.fingerprint import fingerprint


def of(words):
    with words._reading() as index:
        return fingerprint(index)


def test_it_is_the_hash_that_the_manual_describes(make):
    words = make("żal cold zal Cot cat 𐐨al ｚal")
    text = '[false, null, "", [], ""]\ncat\ncot\nzal\nżal\nｚal\n𐐨al\ncold\n'
    assert of(words) == of(words.snapshot()) == hashlib.sha256(text.encode()).hexdigest()[:16]


def test_it_follows_the_words_and_not_their_marks_or_history(make):
    words = make("cat cot")
    before = of(words)
    words.hide(["cot"])
    assert of(words) == before
    words.add(["cold"])
    assert of(words) != before
    words.remove(["cold"])
    assert of(words) == before


def test_each_letter_setting_changes_it(make):
    settings = {"keep_case": True, "locale": "tr", "allow": "-", "letters": "ch", "fold": "accents"}
    made = [make("cat cot"), *(make("cat cot", **{key: it}) for key, it in settings.items())]
    assert len(set(map(of, made))) == 6
