"""Setting puzzles, and judging the play."""
