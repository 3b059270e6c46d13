"""Each change to a dictionary, from the request to its one transaction. Start with `editing.py`.

`editing` adds, removes, hides and tags words, and `loading` reads whole lists for `storing`.
Both use `merging` to combine new words with stored ones. `hand_edits` says where an edit overrules
a load, and `undoing` takes a change back. They decide what is to change, and `_store/writer.py`
writes it.
"""
