"""`load --language` beside a plain load, and `--inflect` beside `hunspell`, as a Markdown table.

apt-get install hunspell hunspell-fr-classical hunspell-de-de hunspell-es hunspell-ru \\
    hunspell-pl hunspell-tr
pip install -e '.[benchmarks]'
python benchmarks/languages.py [PART]...
"""

import json
import random
import sys
from pathlib import Path

sys.path.append(f"{Path(__file__).parent}/../tests")

import wordfreq

from ladderdb._ingest import hunspell, languages
from ladderdb._ingest.languages import system
from ladderdb._model.letters import Letters

from ingest.hunspell.spelling import accepted
from timing import LADDERDB, agree, at_most, in_turns, process, row, run_parts

SAMPLE, COMMON = 10_000, 20_000


def loading(folder):
    for code in ("fr", "ru"):
        compare_loads(folder, code)


def compare_loads(folder, code):
    def load(name, *arguments):
        (folder / name).unlink(missing_ok=True)
        return process(LADDERDB, "load", *arguments, "--db", folder / name, "--json")

    def by_language():
        return load("language.db", "--language", code)

    by_language()
    plain = folder / "plain.txt"
    plain.write_text(process(LADDERDB, "export", "--db", folder / "language.db").output, "utf-8")
    ours, theirs = in_turns(3, by_language, lambda: load("plain.db", plain))
    agree(*(json.loads(run.output)["words"] for run in (ours, theirs)))
    work = f"`load --language {code}`"
    at_most(f"{work}, whole process", ours.seconds, "its words, plain", theirs.seconds, 4)
    row(f"{work}, memory", f"{ours.peak_mb:.0f} MB", target="600 MB", met=ours.peak_mb < 600)


def inflecting(folder):
    for code in ("fr", "de", "es", "ru", "pl", "tr"):
        language = languages.language(code)
        dic = language.dictionary()
        made = hunspell.inflect(*system.parsed(dic), Letters())
        forms = [form for form in made if form.isalpha()]
        sample = random.Random(0).sample(forms, SAMPLE)
        share(f"{language.name} forms that `hunspell` accepts", accepted(dic, sample), sample, 99.9)
        common = [word for word in wordfreq.top_n_list(code, COMMON) if word.isalpha()]
        wanted = accepted(dic, [word for word in common if len(word) <= 8])
        share(f"Its common {language.name} words that we make", wanted & made.keys(), wanted, 98)


def share(work, part, whole, least):
    percent = 100 * len(part) / len(whole)
    found = f"{len(part):,} of {len(whole):,}"
    row(work, found, result=f"{percent:.2f}%", target=f"{least}%", met=percent >= least)


if __name__ == "__main__":
    run_parts([loading, inflecting])
