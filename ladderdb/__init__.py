"""A word-ladder index that lives in SQL."""

__version__ = "1.0.0"
