"""How much one request may ask for."""

TIME_LIMIT = 5.0

QUERY_BYTES = 16_000
BODY_BYTES = 250_000
ANSWER_BYTES = 2_000_000

RESULTS = 1000
GRAPH_EDGES = 20_000
PUZZLES = 20
STEPS = 1000
CHOICES = 10
VIA_WORDS = 10
LISTED_WORDS = 200
SHEET_PUZZLES = 100
TITLE_CHARACTERS = 200
CLUE_CHARACTERS = 300
# Other whole numbers stay within what every database takes as an integer.
NUMBER = 999_999_999

# Each pool's threads, and how many requests may wait for one. The costly pool has few threads,
# since they share the GIL and more would not get more done.
QUICK_THREADS, QUICK_WAITING = 4, 252
COSTLY_THREADS, COSTLY_WAITING = 2, 8
