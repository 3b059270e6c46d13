"""The routes under `puzzle/`, and the shapes of their bodies."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

import ladderdb
from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.dictionary import Dictionary
from ladderdb._api.games import answers as game_answers
from ladderdb._api.games.play import words_to_offer
from ladderdb._model.rules import ALL_RULES, Rules
from ladderdb.web import _limits
from ladderdb.web._bodies import answer_with, body, keys_of, list_of
from ladderdb.web._endpoints import FOR_THE_PAGE, Endpoints
from ladderdb.web._parameters import WITH_COMMAS, End, about, word

endpoints = Endpoints()

_RANGE = "^[0-9]{1,9}(-[0-9]{1,9})?$"
Words = Annotated[Sequence[str], Field(max_length=_limits.LISTED_WORDS)]

# An answer gives the rules once, not with each puzzle. A new puzzle is never pinned or authored.
_PUZZLE = {
    key: kind
    for key, kind in keys_of(ladderdb.Puzzle).items()
    if key not in ("rules", "pinned", "authored")
}
Puzzles = answer_with(
    "Puzzles",
    seed=str,
    fingerprint=str,
    unique=bool,
    featuring=(list[str], []),
    unused=(list[str], []),
    rules=body("PuzzleRules", **keys_of(Rules)),
    puzzles=list_of(body("Puzzle", **_PUZZLE)),
)


@endpoints.route("puzzle/new", Puzzles, ALL_RULES, costly=True)
def puzzle_new(
    words: Dictionary,
    rules: Rules,
    *,
    steps: Annotated[
        str | None,
        about(
            "The par, or a range of pars. Needed unless both ends are given.",
            json_schema_extra={"pattern": _RANGE},
            examples=["4-6"],
        ),
    ] = None,
    length: Annotated[
        str | None,
        about(
            "The letters in a word, or a range of such numbers.",
            json_schema_extra={"pattern": _RANGE},
        ),
    ] = None,
    date: Annotated[
        str | None, about("Give this day's one puzzle.", json_schema_extra={"format": "date"})
    ] = None,
    count: Annotated[
        int | None,
        about("How many puzzles: else one, or enough for featuring.", ge=1, le=_limits.PUZZLES),
    ] = None,
    seed: Annotated[str | None, about("The same seed gives the same puzzles.")] = None,
    start: Annotated[str | None, about("Begin with this word.")] = None,
    end: Annotated[str | None, about("End on this word.")] = None,
    featuring: Annotated[Words, about("Put these words at the ends."), WITH_COMMAS] = (),
    ends: Annotated[str | None, about("Both ends carry this tag.")] = None,
    unique: Annotated[bool, about("Only puzzles with one solution.")] = False,
) -> Answer:
    """Choose puzzles, each with its par and a solution."""
    return game_answers.puzzles(
        words,
        rules,
        seed,
        steps=steps,
        length=length,
        date=date,
        count=count,
        start=start,
        end=end,
        featuring=None if featuring == () else featuring,
        ends=ends,
        unique=unique,
    )


@endpoints.route("puzzle/hint", answer_with("Hint", ladderdb.Hint), ALL_RULES)
def puzzle_hint(
    words: Dictionary,
    rules: Rules,
    *,
    current: Annotated[str, word("Where the player stands.", "cold")],
    end: End,
) -> Answer:
    """Give the next word from wherever the player stands."""
    return answers.about(words, words.hint(current, end, rules=rules))


@endpoints.route("puzzle/verify", answer_with("Verdict", ladderdb.Verdict), ALL_RULES)
def puzzle_verify(
    words: Dictionary,
    rules: Rules,
    *,
    word: Annotated[Words, about("The ladder's words, in order.")] = (),
    start: Annotated[str | None, about("The word that it must begin with.")] = None,
    end: Annotated[str | None, about("The word that it must end on.")] = None,
) -> Answer:
    """Judge a player's ladder."""
    return answers.about(words, words.verify(word, start=start, end=end, rules=rules))


@endpoints.route(f"{FOR_THE_PAGE}/choices", None, ("moves",))
def choices(words: Dictionary, rules: Rules, *, word: str) -> Answer:
    """List the words that a teacher is offered for the next rung."""
    return {"words": words_to_offer(words, word, rules)}


class SheetPuzzle(BaseModel):
    start: str
    end: str
    steps: int | None = None
    solution: Words = ()
    authored: bool = False


class Sheet(BaseModel):
    """A file of puzzles. Like any, it may have further keys, or be CSV."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"title": "Week 1", "puzzles": [{"start": "cat", "end": "dog"}]}]
        }
    )

    puzzles: list[SheetPuzzle] = Field(min_length=1, max_length=_limits.SHEET_PUZZLES)
    rules: dict[str, Any] = Field({}, description="As puzzle/new gives them.")
    title: str | None = Field(None, max_length=_limits.TITLE_CHARACTERS)
    clued: bool = Field(False, description="Give the first word, and clues to the rest.")
    clues: dict[str, Annotated[str, Field(max_length=_limits.CLUE_CHARACTERS)]] = Field(
        {}, description="From word to clue."
    )


@endpoints.route("puzzle/worksheet", None, costly=True, takes=Sheet)
def puzzle_worksheet(words: Dictionary, sheet: bytes) -> str:
    """Draw a file of puzzles as a worksheet to print. Nothing is stored."""
    return game_answers.requested_worksheet(
        words,
        sheet,
        most_puzzles=_limits.SHEET_PUZZLES,
        most_words=_limits.LISTED_WORDS,
        most_title=_limits.TITLE_CHARACTERS,
        most_clue=_limits.CLUE_CHARACTERS,
    )
