"""Finding ladders. Nothing here knows SQL: it reads a dictionary through `index.Index`."""
