"""The public names, gathered. The package hands them out on first use."""

from ladderdb._api.database import Database, migrate
from ladderdb._api.dictionary import Dictionary, languages
from ladderdb._api.ladder_length import ladder_length
from ladderdb._api.queries import Ladders
from ladderdb._api.snapshot import Snapshot
from ladderdb._games.hints import Hint
from ladderdb._games.judging.scores import GroupScore, ParScore, Score
from ladderdb._games.judging.verdicts import Verdict
from ladderdb._games.puzzles import Puzzle, PuzzleChange, Schedule
from ladderdb._model.errors import (
    GaveUpError,
    InvalidInputError,
    LadderDBError,
    NoLadderError,
    NotFoundError,
    SchemaError,
    StorageError,
    UnknownWordError,
)
from ladderdb._model.reports import (
    Change,
    ChangeSource,
    CheckReport,
    DatabaseInfo,
    DictionaryInfo,
    Diff,
    EditReport,
    Figures,
    History,
    Hub,
    LanguageInfo,
    LoadReport,
    Migration,
    PruneReport,
    Skipped,
    SourceReport,
    Stats,
    UndoReport,
    WordVersion,
)
from ladderdb._model.results import Ladder, LadderGraph, Word
from ladderdb._model.rules import Rules

__all__ = [
    "Change",
    "ChangeSource",
    "CheckReport",
    "Database",
    "DatabaseInfo",
    "Dictionary",
    "DictionaryInfo",
    "Diff",
    "EditReport",
    "Figures",
    "GaveUpError",
    "GroupScore",
    "Hint",
    "History",
    "Hub",
    "InvalidInputError",
    "Ladder",
    "LadderDBError",
    "LadderGraph",
    "Ladders",
    "LanguageInfo",
    "LoadReport",
    "Migration",
    "NoLadderError",
    "NotFoundError",
    "ParScore",
    "PruneReport",
    "Puzzle",
    "PuzzleChange",
    "Rules",
    "Schedule",
    "SchemaError",
    "Score",
    "Skipped",
    "Snapshot",
    "SourceReport",
    "Stats",
    "StorageError",
    "UndoReport",
    "UnknownWordError",
    "Verdict",
    "Word",
    "WordVersion",
    "ladder_length",
    "languages",
    "migrate",
]
