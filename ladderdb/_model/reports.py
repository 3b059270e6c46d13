"""What the calls on a whole dictionary or database return: loads, edits, history and figures."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class SourceReport:
    """How one file was read."""

    name: str
    format: str
    encoding: str


@dataclass(frozen=True, kw_only=True)
class Skipped:
    """The entries left out for one reason, with the first of them.

    `flag` is the command-line flags that would keep them, or `None` if there are none.
    """

    reason: str
    count: int
    example: str
    source: str
    line: int | None
    flag: str | None


@dataclass(frozen=True, kw_only=True)
class LoadReport:
    """What a load read and stored.

    `words` is the dictionary's size afterwards, `kept` the distinct words read, and `added`
    those of them that were new to it. `removed` counts the words that a replace left out.
    `edits_kept` counts the words on which a hand edit overruled the files. `change` is its number
    in the history, or `None` if it stored nothing new.
    """

    dictionary: str
    words: int
    added: int
    removed: int
    kept: int
    duplicates: int
    skipped: int
    capitalized: int
    with_frequency: int
    created: bool
    dry_run: bool
    sources: tuple[SourceReport, ...]
    skips: tuple[Skipped, ...]
    notes: tuple[str, ...]
    edits_kept: int = 0
    change: int | None = None


@dataclass(frozen=True, kw_only=True)
class EditReport:
    """What an edit did.

    `words` is the dictionary's size afterwards. `absent` holds the words given that it does
    not list. `change` is the edit's number in the history, or `None` if it stored nothing new.
    With `all_forms`, `forms` holds every listed form of the words.
    """

    dictionary: str
    words: int
    changed: int
    absent: tuple[str, ...]
    change: int | None = None
    forms: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class DictionaryInfo:
    """A dictionary's name, size and settings. `tags` counts the listed words of each tag."""

    name: str
    words: int
    frequencies: bool
    keep_case: bool
    locale: str | None
    allow: str
    letters: tuple[str, ...]
    fold: str = ""
    language: str | None = None
    tags: Mapping[str, int] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class Diff:
    """The words that only the second dictionary has, and those that only the first has."""

    added: tuple[str, ...]
    removed: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class DatabaseInfo:
    """Where a database is, what runs it, and how much it holds. `size` is in bytes."""

    location: str
    backend: str
    version: str
    schema: str
    size: int
    dictionaries: int
    words: int


@dataclass(frozen=True, kw_only=True)
class CheckReport:
    """What is wrong with a database, as sentences that each name the cure."""

    ok: bool
    problems: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Migration:
    """The schema revision before (`None` for a new database) and after."""

    was: str | None
    now: str


@dataclass(frozen=True, kw_only=True)
class LanguageInfo:
    """`installed` says whether this computer has a Hunspell dictionary for the language."""

    code: str
    name: str
    installed: bool
    frequencies: bool
    hidden_words: bool


@dataclass(frozen=True, kw_only=True)
class ChangeSource:
    """A file that a change read, and the SHA-256 of its bytes."""

    name: str
    sha256: str | None


@dataclass(frozen=True, kw_only=True)
class WordVersion:
    """A word as it was at one time. One that is not `listed` had only a hidden mark or tags."""

    word: str
    listed: bool
    frequency: float | None
    hidden: bool
    tags: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Change:
    """One write to a dictionary.

    `kind` is the name of its command, and `time` is ISO 8601 in UTC. `updated` counts the words
    whose spelling, frequency, mark, tags or hand edit changed. For an undo, `undid` is the change
    that it took back. `before` and `after` are given in the history of one word, and are `None`
    where the dictionary knew nothing of it.
    """

    number: int
    time: str
    kind: str
    user: str
    message: str | None
    sources: tuple[ChangeSource, ...]
    added: int
    removed: int
    updated: int
    undid: int | None
    undone: bool
    before: WordVersion | None = None
    after: WordVersion | None = None


@dataclass(frozen=True, kw_only=True)
class History:
    """Changes, newest first. `older_than_history` says that the word was listed before them."""

    changes: tuple[Change, ...]
    truncated: bool
    older_than_history: bool


@dataclass(frozen=True, kw_only=True)
class UndoReport:
    """What an undo did. `kept` holds the words that a later change has touched, which stayed."""

    undid: int
    change: int | None
    added: int
    removed: int
    updated: int
    kept: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class PruneReport:
    """How many changes were forgotten, in all dictionaries together."""

    forgotten: int


@dataclass(frozen=True, kw_only=True)
class Figures:
    """The size and connectedness of a word graph. An isolated word is also a component."""

    words: int
    edges: int
    components: int
    isolated: int
    largest_component: int


@dataclass(frozen=True, kw_only=True)
class Stats(Figures):
    """The figures of a dictionary, and of each word length in it."""

    by_length: Mapping[int, Figures]


@dataclass(frozen=True, kw_only=True)
class Hub:
    """A word and how many neighbours it has."""

    word: str
    degree: int
