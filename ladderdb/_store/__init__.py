"""The index in SQL, on SQLite or PostgreSQL. Start with `schema.py`, then `store.py`.

A query goes from `store` to `sql_index`, which runs the SQL of `statements` on a plain driver
connection from `connections`. It imports neither SQLAlchemy nor Alembic, which take longer to
import than a ladder takes to find. `backend` lists what differs between `sqlite` and `postgres`.

A write goes through `writer`, on SQLAlchemy, and is recorded in the `history`. `incremental` and
`bulk` keep the index true to the words. `check` and `backups` look after a whole database. Only
the Alembic revisions in `migrations/` change the schema.
"""
