"""Files of puzzles.

`file.py` reads one, `validation.py` checks it against the dictionary, `editing.py` changes it, and
`formats.py` writes it.
"""
