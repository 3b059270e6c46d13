"""Finding ladders. Nothing here knows SQL: it reads a dictionary through `index.Index`.

Start with `solver.py`, which checks a question's words and picks a search. The usual one is
`bfs.py`, which walks the graph that `ruled_graph.py` makes of a dictionary and the rules.
"""
