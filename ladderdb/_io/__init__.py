"""Reading and writing users' files. Nothing here knows of words or puzzles.

`source.py` opens a file as text. `table.py` gives the rows of a table, and `records.py` the values
of JSON. `writing.py` writes a file whole or not at all.
"""
