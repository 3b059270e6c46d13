"""Write out the forms of each language's words to hide, into `ladderdb/_data/offensive/`.

pip install '.[languages]'
apt-get install hunspell-fr-classical hunspell-it ...
python scripts/build_offensive.py [CODE]...

A language's file lists stems. Inflecting them takes seconds, Hunspell's dictionary and simplemma,
and puzzles must avoid the same words on every machine, at once. So run this after editing a list.
"""

import sys
import textwrap
from dataclasses import replace

from ladderdb._ingest.languages import catalog, hiding, system
from ladderdb._model.letters import Letters

# The longest forms that `load --language` makes, unless the language's file says.
USUAL_LENGTH = 8


def build(language):
    # Hunspell's own marks are not our list, and they take in harmless words.
    profile = replace(language.profile, hidden_if_nosuggest="")
    if not (dictionary := language.nearest_dictionary()):
        sys.exit(f"Install {profile.package}.")
    by_affixes = hiding.offensive_forms(profile, *system.parsed(dictionary))
    forms = hiding.marks(profile, by_affixes, language.lemmas(), Letters())
    longest = profile.max_length or USUAL_LENGTH
    words = {it for it in forms if len(it) <= longest and it.isalpha()}
    words |= hiding.marks(profile, (), None, Letters())
    path = catalog.DATA / "offensive" / f"{language.code}.txt"
    path.write_text(textwrap.fill(" ".join(sorted(words)), 100) + "\n", "utf-8", newline="\n")
    print(f"{language.name}: {len(words):,} words")


if __name__ == "__main__":
    for language in map(catalog.language, sys.argv[1:] or sorted(catalog.known_codes())):
        if language.profile.hidden:
            build(language)
