"""Answer a file of pairs with igraph, building a graph only for the lengths they use.

python with_igraph.py LIST PAIRS
"""

import json
import sys
from collections import defaultdict
from itertools import combinations

import igraph
from textbook import read


def build(words, length):
    """A length's words in order, their numbers, and their graph."""
    listed = sorted(word for word in words if len(word) == length)
    edges = []
    for at in range(length):
        alike = defaultdict(list)
        for number, word in enumerate(listed):
            alike[word[:at] + word[at + 1 :]].append(number)
        for numbers in alike.values():
            edges.extend(combinations(numbers, 2))
    return listed, {word: n for n, word in enumerate(listed)}, igraph.Graph(len(listed), edges)


def solve(built, start, end):
    listed, numbers, graph = built
    return [listed[n] for n in graph.get_shortest_path(numbers[start], numbers[end])]


if __name__ == "__main__":
    words, graphs = read(sys.argv[1]), {}
    with open(sys.argv[2], encoding="utf-8") as pairs:
        for start, end in map(str.split, pairs):
            if len(start) not in graphs:
                graphs[len(start)] = build(words, len(start))
            ladder = solve(graphs[len(start)], start, end)
            print(json.dumps({"steps": len(ladder) - 1, "words": ladder}))
