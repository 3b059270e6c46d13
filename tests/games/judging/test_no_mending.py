"""However a ladder is written, the reader neither mends a wrong one nor misses a right one."""

import json
import random
import string
from itertools import pairwise

import networkx as nx
import pytest

import ladderdb

# Raise this by hand after a change to the reader.
SEEDS = range(1)
LADDERS_A_SEED = 1500


def along(between):
    return lambda words, first: between.join(words)


def down(item, between="\n"):
    return lambda words, first: between.join(
        item.format(n=n, word=word) for n, word in enumerate(words, first)
    )


def steps(item, between="\n"):
    return lambda words, first: between.join(
        item.format(n=n, a=a, b=b) for n, (a, b) in enumerate(pairwise(words), first)
    )


def headed(heading, style):
    return lambda words, first: heading + style(words, first)


JOINERS = [",", ", ", " -> ", "→", " ⇒ ", " - ", "-", "，", "、", "; ", " | ", " / ", " ", " to "]
ALONG = [along(it) for it in [*JOINERS, r" \to ", ", then "]]
# On a line of two words, a dash or a bar may as well set off a note.
NO_NOTES = [along(it) for it in JOINERS if it not in (" - ", " | ")]
DOWN = [
    down("{word}"),
    down("{word}", "\n↓\n"),
    down("{word}", ",\n"),
    down("{word}", "\r\n\r\n"),
    down("- {word}"),
    down("* {word} (one letter)"),
    down("{word} - a new letter"),
    down("{n}. {word}"),
    down("{n}) {word}: as before", "\n\n"),
    down("{n}. {word}\n   - one letter differs"),
    down("**Step {n}:** {word}"),
    down("{n}\ufe0f\u20e3 {word}"),
    down("| {n} | {word} | e → o |"),
    down("<li>{word}</li>", ""),
]
# These cannot stand for only a part of a ladder.
WHOLE = [
    down("{n}. {word}", " "),
    headed("| Step | Word |\n|---|---|\n", down("| {n} | {word} |")),
    headed("| From | To |\n| --- | --- |\n", steps("| {a} | {b} |")),
    steps("{a} → {b}"),
    steps("{a} → {b}", ", "),
    steps("- {a} -> {b} (one letter)"),
    steps("{n}. Change {a} to {b}"),
    lambda words, first: json.dumps(words, ensure_ascii=False).replace("\\u001b", "\x1b"),
]
WORD_DRESSES = ["{}", "**{}**", "`{}`", "“{}”", "'{}'", "*{}*", "<b>{}</b>", "\x1b[1;32m{}\x1b[0m"]
MARKS = [
    "<answer>{}</answer>",
    "<answer>\n{}\n</answer>",
    "Answer: {}",
    "**Final answer:**\n\n{}",
    "\\boxed{{{}}}",
]
FRAMES = ["{}", "{}.", "```\n{}\n```", "Ladder:\n{}"]
SENTENCES = ["The ladder is {}", "{} is my answer", "So, {}, which is the shortest."]
BEFORE = ["", "Sure, here it is.\n\n", "<think>RIGHT</think>", "[THINK]Answer: RIGHT[/THINK]"]
AFTER = [
    "",
    "<end_of_turn>",
    "<|im_end|>\n<|im_start|>assistant\nAnswer: RIGHT",
    "\n\nEach step, you see, changes one letter.",
    "\n\nThat goes from START to END.",
    "\n\nSTART → END ✓",
    "\n\nAnswer: 3 steps",
]


def written(ladder, right, chance):
    """A ladder in one style or a mix of two, in a reply; and whether the reply marks it."""
    case = chance.choice([str.lower, str.upper, str.title])
    dress = chance.choice(WORD_DRESSES)
    words = [dress.format(case(word)) for word in ladder]
    cut = chance.randrange(1, len(words))
    kind, frames = chance.choice(["one", "one", "along", "down"]), FRAMES + SENTENCES
    if kind == "one":
        body = chance.choice(ALONG + DOWN + WHOLE)(words, 1)
    elif kind == "along":
        one, other = chance.sample(ALONG, 2)
        body = one(words[:cut], 1) + chance.choice(JOINERS) + other(words[cut:], cut + 1)
    else:
        one, other = chance.sample(NO_NOTES + DOWN, 2)
        body, frames = f"{one(words[:cut], 1)}\n{other(words[cut:], cut + 1)}", FRAMES
    if "\n" in body and not body.startswith(words[0]):
        frames = FRAMES  # a table or a list has lines of its own
    is_marked = chance.random() < 0.4
    frame = chance.choice(MARKS if is_marked else frames)
    around = chance.choice(BEFORE) + "{}" + chance.choice(AFTER)
    for name, text in {"RIGHT": ", ".join(right), "START": right[0], "END": right[-1]}.items():
        around = around.replace(name, text)
    return around.format(frame.format(body)), is_marked


def with_a_fault(right, graph, chance):
    """The ladder with a word added, dropped, misspelt or out of order. Half are at an end."""
    ladder, last = list(right), len(right) - 1
    at = chance.choice([0, last, chance.randint(0, last), chance.randint(0, last)])
    word, letter = ladder[at], chance.choice(string.ascii_lowercase)
    place = chance.randrange(len(word))
    kind = chance.choice(["added", "added", "dropped", "misspelt", "moved"])
    if kind == "added":
        other = "".join(chance.choices("qxzjv", k=len(word)))
        extra = chance.choice([chance.choice(sorted(graph[word])), word + "s", other, word])
        ladder.insert(at + (at == last), extra)
    elif kind == "dropped":
        del ladder[at]
    elif kind == "misspelt":
        ladder[at] = word[:place] + chance.choice(["", letter, word[place] * 2]) + word[place + 1 :]
    else:
        ladder.insert(chance.randint(0, last), ladder.pop(at))
    return ladder


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    """Words of three to five letters, and the large parts of their graph."""
    with ladderdb.Database(tmp_path_factory.mktemp("english") / "words.db", create=True) as db:
        words = db.dictionary("english", create=True)
        words.load(builtin="english")
        snapshot = words.snapshot()
    graphs = []
    for length in (3, 4, 5):
        listed = snapshot.match("?" * length, rules=ladderdb.Rules(top=5000))
        fitting = {}
        for word in listed:
            for at in range(length):
                fitting.setdefault((word[:at], word[at + 1 :]), []).append(word)
        graph = nx.Graph(
            (a, b) for group in fitting.values() for a in group for b in group if a < b
        )
        graphs.append(graph.subgraph(max(nx.connected_components(graph), key=len)).copy())
    return snapshot, graphs


def cases(english, seed):
    """A right ladder, the one that was written, the reply, and whether that has a mark."""
    words, graphs = english
    chance = random.Random(seed)
    nodes = [sorted(graph) for graph in graphs]
    for _ in range(LADDERS_A_SEED):
        which = chance.randrange(len(graphs))
        right = nx.shortest_path(graphs[which], *chance.sample(nodes[which], 2))
        right = right[: chance.randint(4, 8)]
        if len(right) < 4:
            continue
        wrong = with_a_fault(right, graphs[which], chance)
        yield right, right, *written(right, right, chance)
        if not words.verify(wrong, start=right[0], end=right[-1]).valid:
            yield right, wrong, *written(wrong, right, chance)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ladder_with_a_fault_is_never_valid_and_one_without_always_is(english, seed):
    reasons = set()
    for right, ladder, reply, is_marked in cases(english, seed):
        verdict = english[0].verify(reply, start=right[0], end=right[-1], reply=True)
        reasons.add(verdict.reason)
        if ladder is right:
            assert (list(verdict.words), verdict.valid) == (right, True), reply
            assert verdict.marked == is_marked, reply
        else:
            assert not verdict.valid, reply
    assert reasons >= {None, "unknown_word", "no_move", "wrong_start", "wrong_end"}
