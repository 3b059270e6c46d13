"""Files of puzzles. Start with `model.py`, which says what one holds.

`reading.py` makes that model of each form that a file can have, with `tables.py` for the cells of a
table. `validation.py` checks it against the dictionary. `editing.py` changes it by command, and
`merging.py` by the rows of a table. `clues.py` matches clues to its words, `formats.py` gives
its text, and no write gets past `guard.py`.
"""
