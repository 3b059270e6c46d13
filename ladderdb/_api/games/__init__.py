"""The methods of a `Dictionary` and a `Snapshot` that concern games, and their JSON."""
