"""Hunspell dictionaries: reading an `.aff` and its `.dic`, and making the words they describe.

    affixes = read_affixes(aff_bytes, "fr.aff", encoding=None)  # or no_affixes(encoding)
    entries = list(read_entries(dic_lines, "fr.dic", affixes))

    for stem in stems(entries, affixes):
        stem.word, stem.line, stem.objection  # the objection is None for a word by itself

    forms = inflect(entries, affixes, letters, max_length=8)  # each form, and its stem's line

Both files are taken as bytes, because flags need not be text in the file's encoding.
`affixes.encoding` is the codec in use: the one given, else the file's `SET`, else UTF-8.
Words come back in the dictionary's own case. Compounds are never made.
"""

from ladderdb._hunspell.dictionary import Affixes, Entry, no_affixes, read_affixes, read_entries
from ladderdb._hunspell.inflection import DEFAULT_MAX_LENGTH, MAX_FORMS, Stem, inflect, stems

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
