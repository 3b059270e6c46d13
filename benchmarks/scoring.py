"""What scoring a model's replies costs, and whether reasoning-gym agrees, as a Markdown table.

python benchmarks/scoring.py [PART]...
"""

import json
import random

import ladderdb
from ladderdb._games.judging.replies import reading
from ladderdb._model.letters import Letters

from timing import LADDERDB, agree, at_most, faster, in_turns, process, row, run_parts, timed


def numbered(words, item="{}. **{}**"):
    return "\n".join(item.format(at, word) for at, word in enumerate(words, 1))


DRESSES = [
    lambda words: ", ".join(words),
    lambda words: f"<answer>{','.join(words).upper()}</answer>",
    lambda words: f"The ladder is {' → '.join(words)}.",
    numbered,
]
# None of these can be read at a glance.
AMONG_PROSE = [
    lambda words: f"Here is one way to do it: {' → '.join(words)}. Each step changes one letter.",
    lambda words: f"Sure! Here it is:\n\n{numbered(words, '{}. {} (valid)')}\n\nThat is par.",
]


def short_replies(folder):
    db = ["--db", folder / "english.db"]
    process(LADDERDB, "load", "--builtin", "english", *db)
    wishes = ["--uniform", "--steps", "3-7", "--count", 100_000, "--seed", 1, "--json"]
    puzzles = json.loads(process(LADDERDB, "puzzle", "new", *wishes, *db).output)["puzzles"]
    pairs = folder / "pairs.txt"
    pairs.write_text("".join(f"{it['start']} {it['end']}\n" for it in puzzles))

    def scoring(name, dresses):
        with open(folder / name, "w") as file:
            for at, it in enumerate(puzzles):
                answer = dresses[at % len(dresses)](it["solution"])
                puzzle = {key: it[key] for key in ("start", "end", "steps")}
                print(json.dumps({**puzzle, "model": f"m{at % 3}", "answer": answer}), file=file)
        command = "puzzle", "score", folder / name, "--by", "model", "--json"
        return lambda: process(LADDERDB, *command, *db)

    short, wordy, batch = in_turns(
        3,
        scoring("short.jsonl", DRESSES),
        scoring("wordy.jsonl", AMONG_PROSE),
        lambda: process(LADDERDB, "batch", pairs, *db),
    )
    agree(len(puzzles), *(json.loads(it.output)["optimal"] for it in (short, wordy)))
    at_most("`puzzle score`, 100,000 short replies", short.seconds, "`batch`", batch.seconds, 3)
    at_most("The same ladders among prose", wordy.seconds, "`batch`", batch.seconds)


def at_a_glance(folder):
    """The second reader stays only while it is twice as fast as the first."""
    ladder, puzzle = ["cold", "cord", "card", "ward", "warm"], (Letters(), "cold", "warm")
    texts = [dress(ladder) for dress in DRESSES if "<" not in dress(ladder)] * 3000
    quick, glanced = timed(lambda: [reading._at_a_glance(it, *puzzle) for it in texts])
    slow, read = timed(lambda: [reading._closely(it, None, *puzzle).words for it in texts])
    agree(glanced, read)
    faster("A plain reply, at a glance", quick / len(texts), "read closely", slow / len(texts), 2)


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
        "Answer: 3\n",
        "~~a",
        "| a ",
    ]
    with ladderdb.Database(folder / "long.db", create=True) as db:
        words = db.dictionary("default", create=True)
        words.add(["lead", "load", "goad", "gold"])

        def seconds(reply):
            return timed(lambda: words.verify(reply, start="lead", end="gold", reply=True))[0]

        times = [[seconds(it * (size // len(it))) for size in (10**6, 10**5)] for it in pieces]
    whole, tenth = max(times)
    at_most("The slowest of twelve replies of a megabyte", whole, "a tenth of it", tenth, 15)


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
                        [ladder[at], chance.choice(["THAT", "SO", "X", "BANANA"])],
                        [chance.choice(["THAT", "SO", "X", "BANANA"]), ladder[at]],
                    ]
                )
                reply = f"Perhaps {entry['answer']}.\n<answer>{', '.join(ladder)}</answer>"
                valid = words.verify(reply, start=start, end=end, reply=True).valid
                agree([reply, valid], [reply, gym.score_answer(extract_answer(reply), entry) == 1])
                right, count = right + valid, count + 1
    row(f"{count:,} replies, {right:,} of them right", "", "reasoning-gym", "the same verdicts")


if __name__ == "__main__":
    run_parts([short_replies, at_a_glance, long_replies, beside_reasoning_gym])
