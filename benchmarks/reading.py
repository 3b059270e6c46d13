"""Reading word lists: beside release 1.2, as the input grows, and past the limits.

apt-get install wamerican-insane wpolish
python benchmarks/reading.py [PART]...

The release's code is taken from git, so this needs a clone.
"""

import gzip
import io
import json
import time
from pathlib import Path

import beside_release

from ladderdb import InvalidInputError
from ladderdb._ingest.wordlists import ReadOptions, read
from ladderdb._model.letters import Letters

from timing import LISTS, agree, at_most, row, run_parts

beside_release.RELEASE = "8f72d43"

WRITERS = {
    "text": "\n".join,
    "words": ", ".join,
    "counts": lambda words: "".join(f"{word} {hash(word) % 9999}\n" for word in words),
    "csv": lambda words: "".join(f"{word},{hash(word) % 9999}\n" for word in words),
    "definitions": lambda words: "".join(f"{word}: some meaning\n" for word in words),
    "json": json.dumps,
    "jsonl": lambda words: "\n".join(json.dumps({"word": word}) for word in words),
    "a program": lambda words: f"const WORDS = {json.dumps(words, indent=2)};",
}
PAST_A_LIMIT = {
    "a line without end": lambda: b"cat\n" + b"a" * 2**27,
    "a quote without end": lambda: b'word,count\ncat,1\n"' + b"a\n" * 2**26,
    "nested JSON": lambda: b"[" * 2**24,
    "a gzip bomb": lambda: gzip.compress(b"a" * 255 + (b"\n" + b"a" * 255) * 2**19),
}


def seconds_to_read(content):
    """The processor's time, and whether the content was refused."""
    began = time.process_time()
    try:
        read([io.BytesIO(content)], ReadOptions(), lambda declared: Letters())
    except InvalidInputError:
        return time.process_time() - began, True
    return time.process_time() - began, False


def polish(folder):
    bench = beside_release.Bench(folder)
    now, then = bench.both(3, "polish", "load", LISTS["wpolish"], "--json", anew=True)
    agree(*(json.loads(run.output)["words"] for run in (now, then)))
    at_most("`load` of `wpolish`", now.seconds, "release 1.2", then.seconds, 1.1)
    row("Its memory", f"{now.peak_mb:.0f} MB", "", "", "under 400 MB", now.peak_mb < 400)


def growth(_):
    words = Path(LISTS["insane"]).read_text(encoding="utf-8").lower().split()[:500_000]
    seconds_to_read(b"cat")
    for name, write in WRITERS.items():
        small, large = (seconds_to_read(write(some).encode()) for some in (words[::10], words))
        agree(False, small[1], large[1])
        at_most(f"Reading 500,000 words as {name}", large[0], "a tenth of them", small[0], 15)


def limits(_):
    for name, make in PAST_A_LIMIT.items():
        seconds, refused = seconds_to_read(make())
        row(f"Refusing {name}", f"{seconds:.2f} s", "", "", "refused", refused)


if __name__ == "__main__":
    run_parts([polish, growth, limits])
