"""Each change to a dictionary, from the request to its one transaction.

Importing any of these modules imports SQLAlchemy, which queries do without.
"""
