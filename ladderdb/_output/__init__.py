"""The formats that ladderdb writes.

`exports.py` writes words and graphs. Puzzles are published as data, as a worksheet or as a site.
"""
