"""Helping a player, and judging the answers of players and of language models."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ladderdb._api.games import puzzles
from ladderdb._api.queries import Queryable
from ladderdb._model import validation
from ladderdb._model.progress import Progress, silent
from ladderdb._model.rules import Rules, checked_rules
from ladderdb._search import question
from ladderdb._search.solver import Solver

if TYPE_CHECKING:
    from ladderdb._games.hints import Hint
    from ladderdb._games.judging.scores import Score
    from ladderdb._games.judging.scoring import Replies
    from ladderdb._games.judging.verdicts import Verdict
    from ladderdb._io.writing import Destination


class PlayQueries(Queryable):
    def hint(self, current: str, end: str, *, rules: Rules | None = None) -> Hint:
        """The next word of the best ladder from wherever the player stands."""
        from ladderdb._games import hints

        with self._reading() as index:
            return hints.hint(Solver(index, checked_rules(rules)), current, end)

    def verify(
        self,
        words: str | Iterable[str],
        *,
        start: str | None = None,
        end: str | None = None,
        reply: bool = False,
        rules: Rules | None = None,
    ) -> Verdict:
        """Judge a player's ladder. Of the rules, only `moves` and `avoid` bear on it.

        Commas, arrows or spaces may part its words. With `start` or `end` it must be an answer
        to that puzzle, and even a malformed or empty one gets a verdict, not an error.

        With `reply`, `words` is a language model's whole reply, in which the final answer is
        found. That needs both `start` and `end`.
        """
        from ladderdb._games.judging import verdicts

        validation.switches(reply=reply)
        given = checked_rules(rules)
        bearing = Rules(moves=given.moves, avoid=given.avoid, timeout=given.timeout)
        with self._reading() as index:
            if not reply:
                return verdicts.verify(Solver(index, bearing), words, start, end)
            from ladderdb._games.judging.replies import reading

            return reading.verify(Solver(index, bearing), words, start, end)

    def score(
        self,
        replies: Replies,
        *,
        answer: str = "answer",
        by: str | None = None,
        force: bool = False,
        output: Destination | None = None,
        rules: Rules | None = None,
        progress: Progress | None = None,
    ) -> Score:
        """Judge many replies of a language model as `verify` does, and count the verdicts.

        Of the rules, only `moves` and `avoid` bear on it.

        Args:
            replies: JSON Lines, a JSON array or a table, as a path or an open file; or else
                mappings. Each row has `start`, `end` and a reply.
            answer: The key or column that holds the reply.
            by: A key or column, such as `model`. The score then has `groups`, one for each value.
            force: Score by this dictionary even if a row's `steps` is not its par here.
            output: Where to write each row with its `verdict`: as CSV if the path ends in `.csv`,
                and otherwise as JSON Lines.
        """
        from ladderdb._games.files.guard import check_scores_output
        from ladderdb._games.judging import scoring

        validation.switches(force=force)
        self._refuse_own_file(replies)
        self._refuse_own_file(output)
        with self._reading() as index:
            check_scores_output(index, output, puzzles.clock(), force)
        given = checked_rules(rules)
        bearing = Rules(moves=given.moves, avoid=given.avoid, include_hidden=True)
        return scoring.score(
            self._reading,
            bearing,
            replies,
            answer=answer,
            by=by,
            force=force,
            output=output,
            progress=progress or silent,
        )


def words_to_offer(words: Queryable, word: str, rules: Rules) -> list[str]:
    """The neighbours of a word that a puzzle may show, for someone who is writing a ladder."""
    from ladderdb._games.shown_words import for_players

    with words._reading() as index:
        return question.neighbors(for_players(Solver(index, rules)), word)
