"""Publishing a file of puzzles. Start with `export.py`.

`worksheet.py` makes a page to print, and `site.py` a game for any static host. Both take their
text, in the players' language, from `wording.py`.
"""
