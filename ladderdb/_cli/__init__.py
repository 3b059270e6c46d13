"""The command line: a thin twin of each public method."""
