"""The formats that a dictionary leaves in: `words.py` for its words, `graphs.py` for its graph."""
