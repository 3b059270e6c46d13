"""The Typer commands, a module for each family."""
