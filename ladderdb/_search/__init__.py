"""Finding ladders. Nothing here knows SQL: it reads a dictionary through `index.Index`.

Start with `question.py`, which checks a question's words, has `solver.py` pick a search, and has
`no_ladder.py` explain a failure. The usual search is `bfs.py`, which walks the graph that
`ruled_graph.py` makes of a dictionary and the rules.
"""
