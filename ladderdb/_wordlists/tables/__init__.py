"""Lists with columns: which holds the words, and which their frequencies."""
