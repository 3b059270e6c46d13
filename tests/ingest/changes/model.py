"""A dictionary and its history in plain Python. Nothing here comes from ladderdb."""

import copy
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class Known:
    """What is known of one word. It is listed if it has spellings."""

    spellings: dict = field(default_factory=dict)
    hidden: bool = False
    tags: set = field(default_factory=set)

    @property
    def shown(self):
        def rank(spelling):
            frequency = self.spellings[spelling]
            return frequency is None, -(frequency or 0), spelling

        return min(self.spellings, key=rank)


@dataclass
class Change:
    """It keeps whole copies, where ladderdb keeps differences."""

    before: dict
    after: dict
    undid: int | None = None
    undone: bool = False

    @property
    def touched(self):
        return {w for w in {*self.before, *self.after} if self.before[w] != self.after[w]}


class Model:
    def __init__(self, fold):
        self.fold = fold
        self.words = defaultdict(Known)
        self.changes = {}

    def key(self, spelling):
        if not self.fold:
            return spelling
        return unicodedata.normalize("NFD", spelling).encode("ascii", "ignore").decode()

    @property
    def listed(self):
        return {word: known for word, known in self.words.items() if known.spellings}

    def write(self, edit, undid=None):
        """Give the number of the change that `edit` makes, if it makes one."""
        before = copy.deepcopy(self.words)
        edit()
        change = Change(before, copy.deepcopy(self.words), undid)
        if not change.touched:
            return None
        self.changes[len(self.changes) + 1] = change
        return len(self.changes)

    def add(self, given, *, replace=False, tags=()):
        for known in self.words.values() if replace else ():
            known.spellings = {}
        for spelling, frequency in given.items():
            known = self.words[self.key(spelling)]
            if frequency is not None or spelling not in known.spellings:
                known.spellings[spelling] = frequency
            known.tags.update(tags)

    def set(self, spellings, name, value):
        for spelling in spellings:
            known = self.words[self.key(spelling)]
            setattr(known, name, value(known))

    def newest_in_force(self):
        plain = [n for n, it in self.changes.items() if it.undid is None and not it.undone]
        return max(plain, default=None)

    def origin(self, number):
        undid = self.changes[number].undid
        return number if undid is None else self.origin(undid)

    def is_kept(self, word, number):
        later = [n for n, it in self.changes.items() if n > number and word in it.touched]
        origins = [self.origin(n) for n in later]
        return any(
            not self.changes[it].undone if it > number else origins.count(it) % 2 for it in origins
        )

    def undo(self, number, *, asked_for):
        """Give the new change's number, and the words that were kept."""
        change = self.changes[number]
        kept = {word for word in change.touched if self.is_kept(word, number)}
        back = {word: copy.deepcopy(change.before[word]) for word in change.touched - kept}
        made = self.write(lambda: self.words.update(back), undid=number)
        undone = True
        while number and (made or not kept or not asked_for):
            self.changes[number].undone = undone
            number, undone = self.changes[number].undid, not undone
        return made, kept
