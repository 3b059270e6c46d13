"""What scoring a model's replies costs, and whether reasoning-gym agrees, as a Markdown table.

python benchmarks/scoring.py [PART]...
"""

import json
import random

import ladderdb

from timing import LADDERDB, agree, at_most, in_turns, process, row, run_parts, timed

DRESSES = [
    lambda words: ", ".join(words),
    lambda words: f"<answer>{','.join(words).upper()}</answer>",
    lambda words: f"The ladder is {' → '.join(words)}.",
    lambda words: "\n".join(f"{at}. **{word}**" for at, word in enumerate(words, 1)),
]


def short_replies(folder):
    db = ["--db", folder / "english.db"]
    process(LADDERDB, "load", "--builtin", "english", *db)
    wishes = ["--uniform", "--steps", "3-7", "--count", 100_000, "--seed", 1, "--json"]
    puzzles = json.loads(process(LADDERDB, "puzzle", "new", *wishes, *db).output)["puzzles"]
    pairs, replies = folder / "pairs.txt", folder / "replies.jsonl"
    pairs.write_text("".join(f"{it['start']} {it['end']}\n" for it in puzzles))
    with open(replies, "w") as file:
        for at, it in enumerate(puzzles):
            answer = DRESSES[at % len(DRESSES)](it["solution"])
            print(json.dumps({"start": it["start"], "end": it["end"], "answer": answer}), file=file)
    ours, batch = in_turns(
        3,
        lambda: process(LADDERDB, "puzzle", "score", replies, "--json", *db),
        lambda: process(LADDERDB, "batch", pairs, *db),
    )
    agree(json.loads(ours.output)["optimal"], len(puzzles))
    at_most("`puzzle score`, 100,000 replies", ours.seconds, "`batch`", batch.seconds, 3)


def long_replies(folder):
    pieces = [
        "hmm ",
        "lead, ",
        "lead → load\n",
        "(",
        "1. a\n",
        "<think>",
        "Answer:",
        "\\boxed{",
        "'",
    ]
    with ladderdb.Database(folder / "long.db", create=True) as db:
        words = db.dictionary("default", create=True)
        words.add(["lead", "load", "goad", "gold"])

        def seconds(reply):
            return timed(lambda: words.verify(reply, start="lead", end="gold", reply=True))[0]

        times = [[seconds(it * (size // len(it))) for size in (10**6, 10**5)] for it in pieces]
    whole, tenth = max(times)
    at_most("The slowest of nine replies of a megabyte", whole, "a tenth of it", tenth, 15)


def beside_reasoning_gym(folder):
    import reasoning_gym
    from reasoning_gym.utils import extract_answer

    chance, right, count = random.Random(0), 0, 0
    gym = reasoning_gym.create_dataset("word_ladder", size=300, seed=1)
    listed = sorted(word for words in gym.word_sets.values() for word in words)
    with ladderdb.Database(folder / "gym.db", create=True) as db:
        words = db.dictionary("default", create=True)
        words.load(listed)
        for entry in gym:
            start, end = entry["metadata"]["start_word"], entry["metadata"]["end_word"]
            for _ in range(20):
                ladder = entry["answer"].split(",")
                at = chance.randrange(len(ladder))
                near = [it.upper() for it in words.neighbors(ladder[at])]
                ladder[at : at + 1] = chance.choice(
                    [
                        [ladder[at]],
                        [],
                        [ladder[at]] * 2,
                        [chance.choice(near)],
                        [ladder[at], chance.choice(near), ladder[at]],
                        ["Q" + ladder[at][1:]],
                    ]
                )
                reply = f"Perhaps {entry['answer']}.\n<answer>{', '.join(ladder)}</answer>"
                valid = words.verify(reply, start=start, end=end, reply=True).valid
                agree([reply, valid], [reply, gym.score_answer(extract_answer(reply), entry) == 1])
                right, count = right + valid, count + 1
    row(f"{count:,} replies, {right:,} of them right", "", "reasoning-gym", "the same verdicts")


if __name__ == "__main__":
    run_parts([short_replies, long_replies, beside_reasoning_gym])
