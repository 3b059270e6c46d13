"""The public objects and their docstrings. Each method checks its arguments and delegates."""
