"""The Typer commands, a module for each family. `_cli/app.py` gathers them.

Each is declared with `command` from `_cli/options.py`, and its docstring is its `--help`.
"""
