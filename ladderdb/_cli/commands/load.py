"""The commands `load`, `export` and `languages`."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from difflib import get_close_matches
from typing import Annotated

from typer import Argument, Option

import ladderdb
from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.catalog import DEFAULT
from ladderdb._cli import completion
from ladderdb._cli.context import Context
from ladderdb._cli.options import DryRun, Message, Output, command, new_app
from ladderdb._cli.terminal import note, progress_bar, styled
from ladderdb._ingest.languages import corpus
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted, printable, quoted
from ladderdb._model.reports import LoadReport, Skipped, SourceReport

app = new_app()


@command(app, "load")
def load(
    context: Context,
    files: Annotated[
        list[str] | None,
        Argument(metavar="FILE...", help="Word lists; - is standard input.", show_default=False),
    ] = None,
    builtin: Annotated[str | None, Option(metavar="english", help="Load our own list.")] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Load as players of that language expect.")
    ] = None,
    tag: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Also tag every word of these files.",
            autocompletion=completion.tags,
        ),
    ] = None,
    message: Message = None,
    replace: Annotated[bool, Option("--replace", help="Swap atomically, not merge.")] = False,
    dry_run: DryRun = False,
    changes: Annotated[
        str | None, Option(metavar="FILE", help="Write a CSV of what happens to each word.")
    ] = None,
    discard_edits: Annotated[
        bool, Option("--discard-edits", help="Forget what was added, removed or unhidden by hand.")
    ] = False,
    strict: Annotated[bool, Option("--strict", help="Fail if any entry is skipped.")] = False,
    format: Annotated[
        str | None,
        Option(
            metavar="F", help="text, csv, tsv, json, jsonl, hunspell, words, counts, definitions."
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="WORD[,FREQUENCY]", help="By name or number from 1; repeatable."),
    ] = None,
    encoding: Annotated[str | None, Option(metavar="E", help="Such as latin-1.")] = None,
    ranked: Annotated[bool, Option("--ranked", help="The list runs commonest first.")] = False,
    skip_capitalized: Annotated[
        bool | None,
        Option(
            "--skip-capitalized/--no-skip-capitalized", help="Leave names out.", show_default=False
        ),
    ] = None,
    extract: Annotated[
        str | None, Option(metavar="REGEX", help="Take each match as a word; group 2 is its count.")
    ] = None,
    max_length: Annotated[int | None, Option(metavar="N", help="Leave out longer words.")] = None,
    inflect: Annotated[
        bool | None,
        Option(
            "--inflect/--no-inflect", help="Expand a Hunspell .dic by its .aff.", show_default=False
        ),
    ] = None,
    frequencies_only: Annotated[
        bool, Option("--frequencies-only", help="Only set frequencies of words already there.")
    ] = False,
    keep_case: Annotated[
        bool | None,
        Option("--keep-case/--no-keep-case", help="Tell a from A.", show_default=False),
    ] = None,
    locale: Annotated[str | None, Option(metavar="tr", help="Turkish dotless i.")] = None,
    allow: Annotated[
        list[str] | None, Option(metavar="CHARS", help="Further characters that count as letters.")
    ] = None,
    letters: Annotated[
        list[str] | None, Option(metavar="ch,ll", help="Sequences that count as one letter.")
    ] = None,
    fold: Annotated[
        str | None,
        Option(
            metavar="RULES",
            help="Spellings to read alike: accents, harakat, jamo, kana, or pairs such as œ=oe.",
        ),
    ] = None,
) -> None:
    """Load word lists into a dictionary, all or nothing.

    The format is told from the content. The last five load flags are stored with the dictionary,
    and later loads inherit them. For a language's other defaults, give --language each time.
    """
    if changes == "-" and context.as_json:
        raise InvalidInputError("The changes are not JSON. Give --changes a file, or no --json.")
    context.only_looks = dry_run
    if frequencies_only:
        words = context.catalog().for_editing(context.name)
    else:
        words = context.catalog().for_loading(context.name, merges=not (replace or builtin))
    with progress_bar(shown=not ("-" in (files or ()) and sys.stdin.isatty())) as progress:
        report = words.load(
            *(sys.stdin.buffer if file == "-" else file for file in files or ()),
            builtin=builtin,
            language=language,
            tag=tag or (),
            message=message,
            replace=replace,
            dry_run=dry_run,
            changes=sys.stdout if changes == "-" else changes,
            discard_edits=discard_edits,
            strict=strict,
            frequencies_only=frequencies_only,
            format=format,
            column=column,
            encoding=encoding,
            ranked=ranked,
            skip_capitalized=skip_capitalized,
            extract=extract,
            max_length=max_length,
            inflect=inflect,
            keep_case=keep_case,
            locale=locale,
            allow="".join(allow) if allow else None,
            letters=",".join(letters) if letters else None,
            fold=fold,
            progress=progress,
        )
    context.answer(answers.about(words, report), lambda _: map(printable, _summary(report)))
    if report.created and not dry_run:
        note_creation(context, report.dictionary, anyway=False)


def note_creation(context: Context, name: str, *, anyway: bool) -> None:
    """Say that a dictionary is new, if its name may be a slip for another's, or `anyway`."""
    others = {it.lower(): it for it in context.catalog().names() if it != name}
    made = f"Made a new dictionary, {quoted(name)}."
    if name == DEFAULT:
        note(f"{made} Queries that name no dictionary will now use 'default'.")
    elif like := get_close_matches(name.lower(), others, n=1):
        note(f"{made} If you meant {quoted(others[like[0]])}, `drop` this one.")
    elif anyway:
        note(made)


def how_read(sources: Sequence[SourceReport]) -> Iterator[str]:
    for source in sources:
        yield f"Read {source.name} ({source.format}, {source.encoding})"


def why_skipped(skip: Skipped, sources: Sequence[SourceReport]) -> str:
    where = [skip.source] if len(sources) > 1 else []
    where += [f"line {skip.line}"] if skip.line else []
    example = f"{quoted(skip.example)} ({', '.join(where)})" if where else quoted(skip.example)
    return f"{skip.reason}: {skip.count:,}, such as {example}"


def _summary(report: LoadReport) -> Iterator[str]:
    yield from how_read(report.sources)
    kept = f"{report.kept:>11,} kept"
    yield f"{kept}, {report.with_frequency:,} with a frequency" if report.with_frequency else kept
    yield f"{report.duplicates:>11,} duplicates"
    yield f"{report.skipped:>11,} skipped"
    for skip in report.skips:
        cure = f"; keep with {skip.flag}" if skip.flag else ""
        yield f"{'':>12}{why_skipped(skip, report.sources)}{cure}"
    if report.capitalized:
        advice = "; if they are names, --skip-capitalized leaves them out"
        yield f"{report.capitalized:>11,} capitalised{advice}"
    yield from report.notes
    change = f"{report.added:,} new"
    if report.removed:
        change += f", {report.removed:,} removed"
    size = f"{counted(report.words, 'word')} ({change})"
    if report.dry_run:
        yield f"Nothing was stored. {quoted(report.dictionary)} would have {size}."
    else:
        yield f"{quoted(report.dictionary)} has {size}."


@command(app, "export")
def export(
    context: Context,
    output: Output = None,
    format: Annotated[
        str | None, Option(metavar="text|csv|json", help="Else told from the file's ending.")
    ] = None,
) -> None:
    """Write a dictionary's words. JSON loads back whole."""
    words = context.dictionary()
    if output in (None, "-"):
        if context.as_json and format not in (None, "json"):
            raise InvalidInputError("That format is not JSON. Add -o FILE, or leave out --json.")
        words.export(sys.stdout, format=format or ("json" if context.as_json else None))
    else:
        count = words.export(str(output), format=format)
        summary = f"Wrote {counted(count, 'word')} to {printable(str(output))}."
        context.answer(answers.about(words, words=count, path=output), lambda _: [summary])


_COLUMNS = {"installed": "Installed", "frequencies": "Frequencies", "hidden_words": "Hidden words"}


@command(app, "languages", on=("db", "json"))
def languages(context: Context) -> None:
    """List the languages that `load --language` knows, and what there is for each."""
    context.answer({"languages": [asdict(it) for it in ladderdb.languages()]}, _show)


def _show(answer: Answer) -> Iterator[str]:
    width = max(len(info["name"]) for info in answer["languages"])
    yield styled(f"Code  {'Name':<{width}}  {'  '.join(_COLUMNS.values())}", "faint")
    for info in answer["languages"]:
        cells = [("yes" if info[key] else "-").ljust(len(title)) for key, title in _COLUMNS.items()]
        yield f"{info['code']:<4}  {info['name']:<{width}}  {'  '.join(cells)}".rstrip()
    if not corpus.is_installed():
        note(f"Loading a language needs the extra `languages`. {corpus.INSTALL}")
