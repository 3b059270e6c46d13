"""The word graph in arrays, one length at a time."""
