"""Languages, as a Markdown table: their loads, their forms, and dense Hebrew beside French.

apt-get install hunspell hunspell-fr-classical hunspell-de-de hunspell-es hunspell-ru \\
    hunspell-pl hunspell-tr hunspell-he
pip install -e '.[benchmarks]'
python benchmarks/languages.py [PART]...
"""

import json
import random
import sys
from functools import partial
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

sys.path.append(f"{Path(__file__).parent}/../tests")

import wordfreq
from serving import serving

from ladderdb._ingest import hunspell, languages
from ladderdb._ingest.languages import system
from ladderdb._model.letters import Letters

from ingest.hunspell.spelling import accepted
from timing import LADDERDB, Run, agree, at_most, in_turns, process, row, run_parts, timed

SAMPLE, COMMON = 10_000, 20_000
SPELLING_WORDS = {
    "he": "ילד בית ספר שולחן כיסא חלון דלת מחברת עיפרון מורה תלמיד כיתה שמש ירח כוכב מים פרח כלב "
    "חתול ציפור",
    "fr": "chat chien maison école livre table porte fleur arbre soleil lune pain lait rouge vert "
    "jaune main pied tête mer",
}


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


def dense(folder):
    """Each job is the first request to a new server, which fails it after its usual 5 s."""
    for code in SPELLING_WORDS:
        process(LADDERDB, "load", "--language", code, "--db", folder / f"{code}.db")

    def cold(code, route, query):
        if "featuring" in query:
            query = query | {"featuring": SPELLING_WORDS[code].replace(" ", ",")}
        with serving(folder / f"{code}.db", 1) as port:
            address = f"http://127.0.0.1:{port}/api/v1/dictionaries/default/{route}"
            seconds, answer = timed(partial(answer_to, f"{address}?{urlencode(query)}"))
        return Run(seconds, 0, answer)

    jobs = {
        f"the daily puzzle of {steps} steps": ("puzzle/new", {"steps": steps, "date": "2027-01-01"})
        for steps in ("3-4", "4-6", "7-9")
    }
    sheet = {"featuring": "", "steps": "3-6", "count": 20, "seed": 1}
    jobs["a worksheet of 20 words"] = "puzzle/new", sheet
    jobs["`graph longest`"] = "graph/longest", {}
    for name, job in jobs.items():
        hebrew, french = in_turns(3, *(partial(cold, code, *job) for code in ("he", "fr")))
        work = f"Hebrew on a cold server: {name}"
        if error := json.loads(hebrew.output).get("error") or json.loads(french.output).get(
            "error"
        ):
            row(work, error["message"], target="an answer", met=False)
        else:
            at_most(work, hebrew.seconds, "French", french.seconds, 5)


def answer_to(address):
    try:
        return urlopen(address).read().decode()
    except HTTPError as error:
        return error.read().decode()


if __name__ == "__main__":
    run_parts([loading, inflecting, dense])
