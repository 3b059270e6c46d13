"""How words get into a dictionary.

Start at `changes/loading.py`, which is a load from beginning to end. It has `wordlists` read the
files, with what `languages` knows of a language and the forms that `hunspell` makes.
"""
