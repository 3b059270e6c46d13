"""Choosing puzzles.

Start with `preferences.py`, which puts pairs of words in the order that docs/puzzles.md gives.
`selection.py` is the way in: it takes the first of those pairs, or hands the `Request` to
`daily.py`, `featuring.py` or `uniform.py`. `schedule.py` fills the days of a calendar, and
`solutions.py` makes a puzzle of each chosen pair.

Beneath them, `candidates.py` finds the pairs of the right par. It searches the moves of `graph.py`
between the words of `board.py`.
"""
