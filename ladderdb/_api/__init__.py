"""The public objects and their docstrings. Each method checks its arguments and delegates.

Start with `database.py` and `dictionary.py`. A `Dictionary` and a `Snapshot` share the queries in
`queries.py`, `graphs.py` and `games/`, which `snapshot.py` joins. `answers.py` makes the JSON for
the command line and for HTTP.

A method whose work is not a search imports the package that does it. So a `solve` from the shell
loads neither NumPy nor SQLAlchemy.
"""
