"""Verdicts on answers.

`verdicts.py` judges a ladder. `replies/` finds the ladder in a language model's reply, and
`scoring.py` judges a file of many, which `tally.py` counts.
"""
