"""The formats that ladderdb writes. Each module can be read alone.

`exports.py` writes words and graphs. Puzzles are written as data by `puzzle_formats.py`, for
printing by `worksheet.py`, and as a game by `site.py`. The last two take their text, in the
players' language, from `wording.py`.
"""
