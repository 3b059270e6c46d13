"""Hunspell dictionaries, the spelling checker's format that most languages have.

A dictionary is two files. The `.dic` lists stems, each with flags: `fly/S`. The `.aff` says what
each flag allows: `SFX S y ies y` takes the y off a stem that ends in y, and adds ies. Hunspell
works backwards from a typed word to a stem. We work forwards, and make every word up to a length.
Compounds are never made, and words keep the dictionary's own case.

    affixes = read_affixes(aff_bytes, "fr.aff")  # bytes, since flags need not be text
    entries = list(read_entries(dic_lines, "fr.dic", affixes))
    forms = inflect(entries, affixes, letters, max_length=8)  # each form, and its stem's line

Start at `dictionary.py`, which reads the files. `derivation.py` makes the forms of one stem, and
`inflection.py` those of a whole dictionary.
"""

from ladderdb._ingest.hunspell.dictionary import (
    Affixes,
    Entry,
    no_affixes,
    read_affixes,
    read_entries,
)
from ladderdb._ingest.hunspell.inflection import DEFAULT_MAX_LENGTH, MAX_FORMS, Stem, inflect, stems

__all__ = [
    "DEFAULT_MAX_LENGTH",
    "MAX_FORMS",
    "Affixes",
    "Entry",
    "Stem",
    "inflect",
    "no_affixes",
    "read_affixes",
    "read_entries",
    "stems",
]
