"""The vocabulary that every other package shares. It imports none of them.

Start with `rules.py` (what a ladder may do) and `letters.py` (what a word is). `results.py` and
`reports.py` hold what the public methods return, and `errors.py` what they raise.
"""
