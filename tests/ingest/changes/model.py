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
    # What was last said by hand: True by `add`, and False by `remove`.
    wanted: bool | None = None
    unhidden: bool = False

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

    def load(self, given, *, replace=False, discard=False, tags=(), hidden=()):
        for known in self.words.values():
            if discard:
                known.wanted, known.unhidden = None, False
            if replace and not known.wanted:
                known.spellings = {}
        self.merge({it: n for it, n in given.items() if self.of(it).wanted is not False})
        self.set(given, "tags", lambda it: it.tags | set(tags))
        self.set(hidden, "hidden", lambda it: not it.unhidden)

    def overruled(self, given, *, replace, hidden):
        """The words on which an edit would overrule a load."""
        keys = set(map(self.key, given))
        return {
            word
            for word, it in self.words.items()
            if (it.wanted is False and word in keys)
            or (it.wanted and replace and word not in keys)
            or (it.unhidden and word in map(self.key, hidden))
        }

    def add(self, given):
        self.merge(given)
        self.set(given, "wanted", lambda _: True)

    def remove(self, spellings):
        self.set(spellings, "spellings", lambda _: {})
        self.set(spellings, "wanted", lambda _: False)

    def hide(self, spellings, hide):
        self.set(spellings, "hidden", lambda _: hide)
        self.set(spellings, "unhidden", lambda _: not hide)

    def merge(self, given):
        for spelling, frequency in given.items():
            known = self.of(spelling)
            if frequency is not None or spelling not in known.spellings:
                known.spellings[spelling] = frequency

    def of(self, spelling):
        return self.words[self.key(spelling)]

    def refold(self, fold):
        """Carry the marks and edits over to other letter settings. A replace must follow."""
        old, self.words = self.words, defaultdict(Known)
        self.fold = fold
        for word, known in old.items():
            new = self.of(known.shown if known.spellings else word)
            new.hidden |= known.hidden
            new.unhidden = (new.unhidden or known.unhidden) and not new.hidden
            new.tags |= known.tags
            if known.wanted is False and not new.wanted:
                new.wanted = False
            if known.wanted:
                self.add(known.spellings)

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
