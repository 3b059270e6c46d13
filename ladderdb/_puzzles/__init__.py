"""Setting puzzles, keeping files of them true, and judging the play.

Start with `best_puzzles` in `selection.py`. It takes a `request`, ranks the `candidates` that a
search of the `graph` finds, and gives the chosen pairs their `solutions`. A `schedule` does that
for each day. A `file` of puzzles goes through `validation` before any `editing` or `export`.
`play.py` gives hints and verdicts, and needs none of the rest. `replies.py` finds the ladder in a
language model's reply, and `scoring.py` counts the verdicts on many.
"""
