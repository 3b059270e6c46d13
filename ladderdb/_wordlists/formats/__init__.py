"""Telling a list's format, and a reader for each format that is not a table."""
