"""Time each `solve` of a file of pairs on one open database, and print the seconds and ladders.

python each_solve.py CODE DATABASE PAIRS [session]

CODE is the folder of the version of ladderdb to use. With `session`, DATABASE is SQLAlchemy's URL,
and each `solve` has a new session and a new `Database`, as a request would.
"""

import json
import sys
import time

if __name__ == "__main__":
    code, location, path, *in_sessions = sys.argv[1:]
    sys.path.insert(0, code)
    import ladderdb

    if in_sessions:
        from sqlalchemy import create_engine
        from sqlalchemy.orm import Session

        engine = create_engine(location)

        def solve(start, end):
            with Session(engine) as session:
                return ladderdb.Database(session).dictionary().solve(start, end)

    else:
        solve = ladderdb.Database(location).dictionary().solve
    with open(path, encoding="utf-8") as lines:
        pairs = [line.split() for line in lines]
    # psycopg prepares a statement once it has run a few times.
    for pair in pairs[:30]:
        solve(*pair)
    seconds, ladders = [], []
    for pair in pairs:
        began = time.perf_counter()
        ladders.append(solve(*pair).words)
        seconds.append(time.perf_counter() - began)
    print(json.dumps({"seconds": seconds, "ladders": ladders}))
