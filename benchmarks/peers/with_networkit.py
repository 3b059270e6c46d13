"""Answer a file of pairs with NetworKit, building a graph only for the lengths they use.

python with_networkit.py LIST PAIRS

It is asked only for the steps, which is the quickest question that it answers.
"""

import json
import sys
from collections import defaultdict
from itertools import combinations

import networkit
from textbook import read


def build(words, length):
    """A length's words' numbers, and their graph."""
    listed = sorted(word for word in words if len(word) == length)
    graph = networkit.Graph(len(listed))
    for at in range(length):
        alike = defaultdict(list)
        for number, word in enumerate(listed):
            alike[word[:at] + word[at + 1 :]].append(number)
        for numbers in alike.values():
            for a, b in combinations(numbers, 2):
                graph.addEdge(a, b)
    return {word: n for n, word in enumerate(listed)}, graph


def steps(built, start, end):
    numbers, graph = built
    search = networkit.distance.BidirectionalBFS(graph, numbers[start], numbers[end], False)
    return int(search.run().getDistance())


if __name__ == "__main__":
    words, graphs = read(sys.argv[1]), {}
    with open(sys.argv[2], encoding="utf-8") as pairs:
        for start, end in map(str.split, pairs):
            if len(start) not in graphs:
                graphs[len(start)] = build(words, len(start))
            print(json.dumps({"steps": steps(graphs[len(start)], start, end)}))
