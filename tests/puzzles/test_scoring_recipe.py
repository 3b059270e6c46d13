"""The manual's program for scoring answers, run as its reader would run it."""

import json
import re
import subprocess
import sys
from pathlib import Path

from support import ROOT


def test_the_recipe_scores_answers_in_processes_that_start_afresh(load):
    load("cat cot cog dog cut")
    answers = ["cat -> cot -> cog -> dog", "CAT, CUT, COT, COG, DOG", "cat", None]
    rows = [json.dumps({"start": "cat", "end": "dog", "answer": it}) for it in answers]
    Path("answers.jsonl").write_text("\n".join(rows))
    page = (ROOT / "docs" / "scoring.md").read_text(encoding="utf-8")
    [program] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    # As on macOS and Windows, where the snapshot has to be pickled.
    spawning = "import multiprocessing\nmultiprocessing.set_start_method('spawn', force=True)\n"
    Path("score.py").write_text(spawning + program)
    done = subprocess.run([sys.executable, "score.py"], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("valid: 0.5\noptimal: 0.25\n", "")
