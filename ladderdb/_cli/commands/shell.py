"""shell: type pairs, get ladders."""

import os
import shlex
import sys
from collections.abc import Iterator
from functools import partial

import typer

from ladderdb._cli import terminal
from ladderdb._cli.commands import queries
from ladderdb._cli.context import Context
from ladderdb._cli.options import command, flags_of, new_app, run_app
from ladderdb._model.errors import InvalidInputError, LadderDBError
from ladderdb._model.messages import quoted
from ladderdb._model.rules import ALL_RULES, WORD_RULES, Rules

app = new_app()

HELP = """\
cold warm            a shortest ladder; any flag of `solve` may follow
cold                 its neighbours
:count cold warm     likewise :solve-all, :solve-graph, :lookup and :match
:rules --top 5000    rules for every later line; :rules alone clears them
:help  :quit         Tab completes words, and the arrow keys go through history"""

# Each command, and which of the rules set by `:rules` apply to it.
_COMMANDS = {
    **dict.fromkeys(("solve", "solve-all", "solve-graph", "count", "neighbors"), ALL_RULES),
    "match": WORD_RULES,
    "lookup": (),
    "rules": (),
}


@command(app, "shell", ALL_RULES)
def shell(context: Context, rules: Rules) -> None:
    """Type pairs, get ladders."""
    dictionary = context.dictionary()
    where = [f"--dict={dictionary.name}"]
    where += ["--json"] if context.as_json else []
    where += [] if context.db is None else [f"--db={context.db}"]
    session = _Session(where, rules)
    for line in _lines(context, dictionary.name):
        if line.strip() in (":quit", ":q", "quit", "exit"):
            break
        try:
            session.run(_split(line))
        except LadderDBError as error:
            terminal.fail(error, as_json=context.as_json)
        except KeyboardInterrupt:
            terminal.note("Interrupted.")
        sys.stdout.flush()


class _Session:
    """Runs each line as the command that it is short for."""

    def __init__(self, where: list[str], standing: Rules) -> None:
        self._where = where
        self._standing = standing
        self._app = new_app()
        self._app.add_typer(queries.app)
        command(self._app, "rules", ALL_RULES)(self._set_rules)
        self._commands = typer.main.get_command(self._app)

    def _set_rules(self, context: Context, rules: Rules) -> None:
        self._standing = rules
        terminal.note(f"Rules: {' '.join(flags_of(rules, ALL_RULES)) or 'the classic ones'}")

    def run(self, typed: list[str]) -> None:
        if not typed:
            return
        if typed in ([":help"], ["help"], ["?"]):
            terminal.say([HELP])
            return
        if typed[0].startswith(":"):
            name = typed.pop(0)[1:]
        else:
            name = "solve" if typed[1:] and not typed[1].startswith("--") else "neighbors"
        if name not in _COMMANDS:
            raise InvalidInputError(f"There is no command {quoted(':' + name)}. Try :help.")
        standing = flags_of(self._standing, _COMMANDS[name])
        run_app(self._commands, [name, *self._where, *standing, *typed])


def _split(line: str) -> list[str]:
    """As a shell would, except that an apostrophe is part of a word."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.commenters = True, '"', ""
    try:
        return list(lexer)
    except ValueError:
        raise InvalidInputError('That line ends inside " or after \\. Type it again.') from None


def _lines(context: Context, name: str) -> Iterator[str]:
    if not (sys.stdin.isatty() and terminal.interactive()):
        return (os.fsdecode(line) for line in sys.stdin.buffer)
    from ladderdb._cli import prompt

    terminal.note(f"Type two words, or :help. The dictionary is {quoted(name)}.")
    complete = partial(context.catalog().completions, name)
    return prompt.typed_lines(complete, [f":{it}" for it in (*_COMMANDS, "help", "quit")])
