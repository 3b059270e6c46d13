"""Debian's French dictionary, against `hunspell` and wordfreq.

benchmarks/languages.py makes the same comparison for five more languages.
"""

import random

import wordfreq

from ladderdb._ingest import hunspell
from ladderdb._ingest.languages import system
from ladderdb._model.letters import Letters

from ingest.hunspell.spelling import accepted, installed


def test_hunspell_accepts_our_french_and_we_have_its_common_words():
    dic = installed("fr")
    forms = [form for form in hunspell.inflect(*system.parsed(dic), Letters()) if form.isalpha()]
    sample = random.Random(0).sample(forms, 3000)
    assert len(accepted(dic, sample)) >= 0.999 * len(sample)
    common = [word for word in wordfreq.top_n_list("fr", 10_000) if word.isalpha()]
    wanted = accepted(dic, [word for word in common if len(word) <= 8])
    assert len(wanted) > 4000
    assert len(wanted.intersection(forms)) >= 0.98 * len(wanted)
