"""The word graph in NumPy arrays, one length at a time.

Start with `graph.py`, which finds the patterns that words share. Loads store that graph,
`analysis.py` studies it, and `index.py` answers a snapshot's reads from it. With the extra `fast`,
`fast.py` compiles the search in `kernel.py`.
"""
