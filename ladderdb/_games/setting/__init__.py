"""Choosing puzzles.

Start with `best_puzzles` in `selection.py`. It takes a `Request` from `request.py`, and ranks the
pairs that `candidates.py` finds by searching the graph in `graph.py`. `solutions.py` then solves
the chosen pairs, and `schedule.py` does all that for each day of a calendar.
"""
