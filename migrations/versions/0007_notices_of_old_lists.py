"""Store the notices of the lists that were loaded without any, in the history too.

A list with a language may owe its figures to wordfreq and simplemma. The built-in English is known
by its frequencies, whatever the dictionary is called. Any other list stays of unknown origin.
"""

import json
from importlib.resources import files
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

UNKNOWN = {"A word list": ""}
OF_A_LANGUAGE = {
    **UNKNOWN,
    "wordfreq": """\
Word frequencies that the list lacked are from wordfreq, by Robyn Speer
(https://github.com/rspeer/wordfreq). Its data, and what is derived from it here, is under
CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/). wordfreq draws on:

- the SUBTLEX word lists (US, UK, CH, DE and NL), by Marc Brysbaert and others, which are freely
  available data (http://crr.ugent.be/programs-data/subtitle-frequencies);
- Google Books Ngram Viewer (http://books.google.com/ngrams);
- OpenSubtitles (http://www.opensubtitles.org/), by way of OPUS;
- the Leeds Internet Corpus, of the University of Leeds Centre for Translation Studies;
- Wikipedia and ParaCrawl.""",
    "simplemma": """\
Dictionary forms were told from inflected ones by simplemma, by Adrien Barbaresi
(https://github.com/adbar/simplemma, which credits its sources). Among them are Michal Měchura's
lemmatization lists, under the Open Database License.""",
}
# Some words of the built-in list, with their frequencies in release 1.0 and in release 1.1.
SAMPLES = {"ladder": (80, 85.4), "quartz": (65, 81.7), "word": (90, 92.08), "zebra": (65, 79.5)}


def run(sql: str, **parameters: object) -> Any:
    return op.get_bind().execute(sa.text(sql), parameters)


def upgrade() -> None:
    without = "SELECT id, language FROM ladderdb_dictionaries WHERE notices IS NULL"
    for dictionary, language in run(without).all():
        if notices := OF_A_LANGUAGE if language else of_builtin(dictionary):
            run(
                "UPDATE ladderdb_dictionaries SET notices = :notices WHERE id = :dictionary",
                notices=json.dumps(notices),
                dictionary=dictionary,
            )
    resettled = """
        SELECT dictionary_id, number, settings_before FROM ladderdb_changes
        WHERE settings_before IS NOT NULL
    """
    for dictionary, number, packed in run(resettled).all():
        settings = json.loads(packed)
        if settings["language"] and not settings.get("notices"):
            run(
                "UPDATE ladderdb_changes SET settings_before = :settings "
                "WHERE dictionary_id = :dictionary AND number = :number",
                settings=json.dumps({**settings, "notices": OF_A_LANGUAGE}),
                dictionary=dictionary,
                number=number,
            )


def of_builtin(dictionary: int) -> dict[str, str]:
    """The notices of the built-in English, if this dictionary was made from it."""
    sample = """
        SELECT frequency FROM ladderdb_words
        WHERE dictionary_id = :dictionary AND length = :length AND word = :word
    """
    alike = sum(
        run(sample, dictionary=dictionary, length=len(word), word=word).scalar() in frequencies
        for word, frequencies in SAMPLES.items()
    )
    # One of them may have been edited.
    if alike < len(SAMPLES) - 1:
        return {}
    texts = [
        files("ladderdb").joinpath("_data", name).read_text(encoding="utf-8").strip()
        for name in ("SCOWL-COPYRIGHT.txt", "SYMSPELL-COPYRIGHT.txt")
    ]
    opening = "These notices apply to any words from that list."
    notices = {"ladderdb's built-in English list": "\n\n".join([opening, *texts])}
    other_lists = """
        SELECT count(*) FROM ladderdb_changes
        WHERE dictionary_id = :dictionary AND kind = 'load' AND NOT undone
            AND sources NOT LIKE '[["built-in english"%'
    """
    return notices | UNKNOWN if run(other_lists, dictionary=dictionary).scalar() else notices


def downgrade() -> None:
    """The notices stay, since the revision before reads them too."""
