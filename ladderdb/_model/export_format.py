"""What the writer and the reader of an export must agree on."""

# Version 2 adds the settings `fold` and `language`, and the keys `tags` and `other_spellings`.
# A dictionary that uses none of them is written as version 1, which every release reads.
# Either may have the key `notices`, which releases before 1.2 pass over.
PLAIN_VERSION = 1
VERSION = 2

# What makes a spreadsheet run a cell, and the apostrophe that we put in front to stop it.
FORMULA_STARTS = ("=", "+", "-", "@", "'")
