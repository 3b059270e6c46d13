"""The command line: a thin twin of each public method.

`main.py` runs one command. The everyday ones, in `queries.py` and `play.py`, are usually reached
through `short_cut.py`, without Typer. Every command is declared to Typer in `commands/`.
"""
