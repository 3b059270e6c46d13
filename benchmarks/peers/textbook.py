"""The usual solver: read the list, and search from one end, trying each letter in each place.

python textbook.py LIST START END
"""

import sys
from collections import deque


def read(path):
    with open(path, encoding="utf-8") as file:
        return {word for word in file.read().lower().split() if word.isalpha()}


def alphabet_of(words, length):
    return sorted(set("".join(word for word in words if len(word) == length)))


def solve(words, alphabet, start, end):
    came_from, queue = {start: None}, deque([start])
    while queue and end not in came_from:
        word = queue.popleft()
        for at in range(len(word)):
            before, after = word[:at], word[at + 1 :]
            for letter in alphabet:
                other = before + letter + after
                if other in words and other not in came_from:
                    came_from[other] = word
                    queue.append(other)
    ladder = [end] if end in came_from else []
    while ladder and came_from[ladder[-1]]:
        ladder.append(came_from[ladder[-1]])
    return ladder[::-1]


if __name__ == "__main__":
    path, start, end = sys.argv[1:]
    listed = read(path)
    print(*solve(listed, alphabet_of(listed, len(start)), start, end))
