"""How much one source may hold. The manual states the same figures."""

MAX_BYTES = 2**30
MAX_ENTRIES = 50_000_000
# Also bounds one record of CSV or JSON, which may span lines.
MAX_LINE = 2**20
# Of the rows of JSON Lines, in which programs may log long texts.
MAX_JSON_LINE = 2**26
# Of a workbook, counting each sheet from A1 to its last filled row and column.
MAX_CELLS = 20_000_000
MAX_JSON_DEPTH = 100
# Real lists compress some tens of times. A file that unpacks to more than this many times its size
# is refused as a decompression bomb, unless it stays below ANY_RATIO_BELOW bytes.
MAX_PACKING_RATIO = 500
ANY_RATIO_BELOW = 16 * 2**20

# Not limits: how much is handled at once, and how many rows detection looks at.
BLOCK = 2**18
BATCH = 5000
SAMPLE = 1000
# `records.json_fields` reads a larger object as a stream, and does not hold it whole.
STREAM_JSON_OVER = 8 * 2**20
