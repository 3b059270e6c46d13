"""The least that any loader does: the words under a unique index, and nothing else.

python bare_insert.py LIST DATABASE
"""

import sqlite3
import sys

from textbook import read

if __name__ == "__main__":
    connection = sqlite3.connect(sys.argv[2])
    connection.execute("CREATE TABLE words (id INTEGER PRIMARY KEY, word TEXT NOT NULL UNIQUE)")
    # In order, which is the index's best case.
    connection.executemany("INSERT INTO words (word) VALUES (?)", zip(sorted(read(sys.argv[1]))))
    connection.commit()
    connection.close()
