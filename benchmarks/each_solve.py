"""Time each `solve` of a file of pairs on one open database, and print the seconds and ladders.

python each_solve.py CODE DATABASE PAIRS

CODE is the folder of the version of ladderdb to use.
"""

import json
import sys
import time

if __name__ == "__main__":
    code, location, path = sys.argv[1:]
    sys.path.insert(0, code)
    import ladderdb

    words = ladderdb.Database(location).dictionary()
    with open(path, encoding="utf-8") as lines:
        pairs = [line.split() for line in lines]
    # psycopg prepares a statement once it has run a few times.
    for pair in pairs[:30]:
        words.solve(*pair)
    seconds, ladders = [], []
    for pair in pairs:
        began = time.perf_counter()
        ladders.append(words.solve(*pair).words)
        seconds.append(time.perf_counter() - began)
    print(json.dumps({"seconds": seconds, "ladders": ladders}))
