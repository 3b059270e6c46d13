"""The public objects and their docstrings. Each method checks its arguments and delegates.

Start with `database.py` and `dictionary.py`. A `Dictionary` and a `Snapshot` share the queries in
`queries.py`, `graphs.py`, `puzzles.py`, `puzzle_export.py` and `play.py`, joined in `snapshot.py`.
`answers.py` makes the JSON for the command line and for HTTP.

A method whose work is not a search imports the package that does it. So `import ladderdb` and a
`solve` load neither NumPy nor SQLAlchemy.
"""
