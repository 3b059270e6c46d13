"""Each change to a dictionary, from the request to its one transaction."""
