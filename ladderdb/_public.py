"""The public names, gathered. The package hands them out on first use."""

from ladderdb._api.database import Database, migrate
from ladderdb._api.dictionary import Dictionary
from ladderdb._api.ladder_length import ladder_length
from ladderdb._api.languages import languages
from ladderdb._api.queries.ladders import Ladders
from ladderdb._api.snapshot import Snapshot
from ladderdb._model.changes import (
    Change,
    ChangeSource,
    History,
    PruneReport,
    UndoReport,
    WordVersion,
)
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
from ladderdb._model.ladder import Ladder
from ladderdb._model.reports import (
    CheckReport,
    DatabaseInfo,
    DictionaryInfo,
    Diff,
    EditReport,
    LanguageInfo,
    LoadReport,
    Migration,
    Skipped,
    SourceReport,
)
from ladderdb._model.results import (
    Figures,
    Hub,
    LadderGraph,
    Puzzle,
    PuzzleChange,
    Schedule,
    Stats,
)
from ladderdb._model.rules import Rules
from ladderdb._model.word_results import Hint, Verdict, Word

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
    "PruneReport",
    "Puzzle",
    "PuzzleChange",
    "Rules",
    "Schedule",
    "SchemaError",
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
