"""Publishing a file of puzzles. Start with `export.py`.

`worksheet.py` makes a page to print, which `sheet_request.py` serves over HTTP. `site.py` makes a
game for any static host, and `earlier_site.py` reads the one that it replaces. Both kinds take
their text, in the players' language, from `wording.py`.
"""
