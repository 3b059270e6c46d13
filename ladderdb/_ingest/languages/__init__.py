"""Loading words as the players of a language expect them.

What is particular to a language is in its file under `_data/languages/`. The words come from the
user's lists or the system's Hunspell dictionary, their frequencies from wordfreq, and their
dictionary forms from simplemma. Those two are imported only when they are needed.

Start at `read` in `loading.py`. `catalog.py` reads the languages' files, and `hiding.py` finds
the words to hide. `corpus.py` wraps wordfreq and simplemma, and `system.py` finds the installed
Hunspell dictionaries.
"""

from ladderdb._ingest.languages.catalog import Language, language

__all__ = ["Language", "language"]
