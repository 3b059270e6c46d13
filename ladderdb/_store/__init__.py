"""All the SQL.

Queries go through `store`, `reads` and a backend, on a plain driver connection, and import
neither SQLAlchemy nor Alembic: those take longer to import than a ladder takes to find.
The schema and every write are SQLAlchemy's, and every schema change is Alembic's.
"""
