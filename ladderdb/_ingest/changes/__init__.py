"""Each change to a dictionary, from the request to its one transaction. Start with `editing.py`.

`editing` adds, removes, hides and tags words, `loading` stores whole lists, and both use `merging`
to combine new words with stored ones. `undoing` takes a change back. They decide what is to
change, and `_store/writer.py` writes it. All import SQLAlchemy, which queries do without.
"""
