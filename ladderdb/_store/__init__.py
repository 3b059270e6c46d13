"""The index in SQL, on SQLite or PostgreSQL. Start with `schema.py`, then `store.py`.

Every location becomes a connection inside a transaction: `locations` picks the way, and `engines`
has those that go through SQLAlchemy. `backend` lists what differs between `sqlite` and `postgres`.

A query goes from `store` to `sql_index`, which runs the SQL of `statements` on a `Reader` from
`connections`. A write goes through `writer`, and is recorded in the `history`. `incremental` and
`bulk` keep the index true to the words. `check` and `backups` look after a whole database. Only
the Alembic revisions in `migrations/` change the schema, by way of `upgrades`.
"""
