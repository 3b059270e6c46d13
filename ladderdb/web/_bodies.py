"""The shape of each body, for the OpenAPI description only. `_answers` makes the bodies."""

from pydantic import BaseModel

from ladderdb._model.reports import DictionaryInfo
from ladderdb._model.results import Figures


class Problem(BaseModel):
    code: str
    message: str
    word: str = ""
    suggestions: list[str] = []
    dictionaries: list[str] = []
    reason: str = ""


class Error(BaseModel):
    error: Problem


class Health(BaseModel):
    ok: bool


class Dictionaries(BaseModel):
    dictionaries: list[DictionaryInfo]


class About(BaseModel):
    dictionary: str


class Between(About):
    start: str
    end: str


class Ladder(Between):
    steps: int
    words: list[str]
    moves: list[str]
    cost: int
    unlisted: list[str]


class Ladders(Between):
    steps: int
    count: int | None
    truncated: bool
    ladders: list[list[str]]


class Graph(Between):
    steps: int
    count: int
    levels: list[list[str]]
    edges: list[list[str]]


class Count(Between):
    steps: int | None
    count: int


class Neighbors(About):
    word: str
    neighbors: list[str]


class Word(About):
    word: str
    frequency: float | None
    hidden: bool


class Matches(About):
    pattern: str
    words: list[str]
    truncated: bool


class Stats(About):
    words: int
    edges: int
    components: int
    isolated: int
    largest_component: int
    by_length: dict[str, Figures]


class Puzzle(BaseModel):
    start: str
    end: str
    steps: int
    solution: list[str]
    count: int
    difficulty: float


class PuzzleRules(BaseModel):
    unlisted: str
    moves: list[str]
    avoid: list[str]
    top: int | None
    min_frequency: float | None
    include_hidden: bool
    max_steps: int | None
    timeout: None


class Puzzles(About):
    seed: str
    rules: PuzzleRules
    puzzles: list[Puzzle]


class Hint(About):
    next: str | None
    steps_left: int


class Verdict(About):
    valid: bool
    optimal: bool
    steps: int
    shortest_steps: int | None
    position: int | None
    reason: str | None
    message: str
