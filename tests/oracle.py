"""The right answers, by NetworkX and brute force. Nothing here comes from ladderdb."""

import itertools
import math
from collections import Counter

import networkx as nx


def move(a, b):
    if len(a) == len(b):
        if sum(x != y for x, y in zip(a, b, strict=True)) == 1:
            return "change"
        return "anagram" if a != b and Counter(a) == Counter(b) else None
    short, long = sorted((a, b), key=len)
    return "resize" if any(long[:i] + long[i + 1 :] == short for i in range(len(long))) else None


def graph(words, moves=("change",)):
    found = nx.Graph()
    found.add_nodes_from(words)
    found.add_edges_from(p for p in itertools.combinations(found, 2) if move(*p) in moves)
    return found


def usable(frequencies, hidden, rules):
    """The words that the rules let a ladder pass through."""
    rank = {word: -math.inf if f is None else f for word, f in frequencies.items()}
    floor = -math.inf if rules.min_frequency is None else rules.min_frequency
    if rules.top:
        floor = max(floor, sorted(rank.values(), reverse=True)[: rules.top][-1])
    return {
        word
        for word in frequencies
        if rank[word] >= floor
        and word not in rules.avoid
        and (rules.include_hidden or word not in hidden)
    }


def shortest(words_graph, start, end, max_steps=None):
    """Every shortest ladder, in order."""
    if not nx.has_path(words_graph, start, end):
        return []
    ladders = sorted(map(tuple, nx.all_shortest_paths(words_graph, start, end)))
    return ladders if max_steps is None or len(ladders[0]) - 1 <= max_steps else []


def commonest(ladders, frequencies):
    def rarest_first(ladder):
        return sorted(-math.inf if frequencies[w] is None else frequencies[w] for w in ladder[1:-1])

    best = max(map(rarest_first, ladders))
    return min(ladder for ladder in ladders if rarest_first(ladder) == best)


def figures(words_graph):
    sizes = [len(component) for component in nx.connected_components(words_graph)]
    return {
        "words": len(words_graph),
        "edges": words_graph.number_of_edges(),
        "components": len(sizes),
        "isolated": nx.number_of_isolates(words_graph),
        "largest_component": max(sizes, default=0),
    }


def random_word(rng, alphabet="abcé", lengths=(3, 4)):
    return "".join(rng.choices(alphabet, k=rng.choice(lengths)))


def random_words(rng, count, alphabet="abcé", lengths=(3, 4)):
    return sorted({random_word(rng, alphabet, lengths) for _ in range(count)})


def random_frequencies(rng, words):
    """With many ties, and some words without one."""
    return {word: rng.choice([None, -1, 0, 2.5, 3, 3, 7, 7, 7, 2**40]) for word in words}
