"""Choosing puzzles, checking and editing files of them, and judging players' answers.

A puzzle is two words, its ends, and its par: the fewest steps between them over every word that a
player may type, hidden and rare ones too. The solution that is shown must also keep to the rules.

Start with `best_puzzles` in `selection.py`. It takes a `Request` from `request.py`, and ranks the
pairs that `candidates.py` finds by searching the graph in `graph.py`. `solutions.py` then solves
the chosen pairs, and `schedule.py` does all that for each day of a calendar.

`file.py` reads a file of puzzles, and `validation.py` checks it against the dictionary. Then
`editing.py` can change it, or `export.py` publish it with the clues from `clues.py`.

`play.py` gives hints and verdicts, and needs none of the rest. `replies.py` finds the ladder in a
language model's reply, and `scoring.py` counts the verdicts on many.
"""
