"""Verdicts on answers.

`verdicts.py` judges a ladder. `replies.py` finds the ladder in a language model's reply, and
`scoring.py` counts the verdicts on many.
"""
