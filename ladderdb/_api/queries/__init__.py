"""The queries that a `Dictionary` and a `Snapshot` share, one file an area."""
