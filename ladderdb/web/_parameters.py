"""A route's query parameters, as a Pydantic model made from its function and from `Rules`.

Only form and size are checked here. The core checks the rest.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Literal, get_origin
from urllib.parse import parse_qs, urlencode

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._model.rules import RULES, Rule, split_at_commas
from ladderdb.web import _limits


def about(text: str, **limits: Any) -> Any:
    """A parameter's description, and any of `Field`'s limits on it."""
    return Field(description=text, **limits)


def word(text: str, example: str) -> Any:
    # The core refuses an empty word, and says so better.
    return about(text, examples=[example], json_schema_extra={"minLength": 1})


WITH_COMMAS = BeforeValidator(split_at_commas)

Start = Annotated[str, word("The first word.", "cold")]
End = Annotated[str, word("The last word.", "warm")]


def _for_rule(rule: Rule) -> Any:
    choice: Any = Literal[rule.choices]
    kinds = {
        "choice": choice,
        "choices": Annotated[Sequence[choice], Field(max_length=_limits.CHOICES), WITH_COMMAS],
        "words": Annotated[Sequence[str], Field(max_length=_limits.LISTED_WORDS), WITH_COMMAS],
        "tag": str,
        "whole number": Annotated[int, Field(ge=rule.least, le=_limits.NUMBER)],
        "number": Annotated[float, Field(ge=rule.least)],
        "switch": bool,
    }
    return Annotated[kinds[rule.kind], about(rule.help)]


def model_of(function: Callable[..., object], rules: Iterable[str] = ()) -> type[BaseModel]:
    """The parameters of a route: its function's keyword-only arguments, and some rules."""
    fields: dict[str, Any] = {
        name: (it.annotation, ... if it.default is it.empty else it.default)
        for name, it in inspect.signature(function, eval_str=True).parameters.items()
        if it.kind is it.KEYWORD_ONLY
    }
    fields |= {name_of(name): (_for_rule(RULES[name]), None) for name in rules}
    return create_model(function.__name__, __config__=ConfigDict(extra="forbid"), **fields)


def reader(model: type[BaseModel]) -> Callable[[bytes], dict[str, Any]]:
    """What turns a query string into the checked value of each parameter that it gives."""
    lists = {
        name for name, it in model.model_fields.items() if get_origin(it.annotation) is Sequence
    }

    def read(query: bytes) -> dict[str, Any]:
        given: dict[str, Any] = _parsed(query)
        for name in given.keys() & model.model_fields.keys() - lists:
            if len(given[name]) > 1:
                raise InvalidInputError(f"{name} takes one value, not {len(given[name])}.")
            [given[name]] = given[name]
        try:
            checked = model.model_validate(given)
        except ValidationError as error:
            raise _explained(model, error) from None
        return {name: getattr(checked, name) for name in given}

    return read


def _parsed(query: bytes) -> dict[str, list[str]]:
    if len(query) > _limits.QUERY_BYTES:
        raise InvalidInputError(f"The query is over {_limits.QUERY_BYTES:,} bytes. Ask for less.")
    try:
        return parse_qs(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise InvalidInputError("The query is not UTF-8. Percent-encode it as UTF-8.") from None


def _explained(model: type[BaseModel], error: ValidationError) -> InvalidInputError:
    # A misspelt name also leaves the right one missing, and is the better thing to be told.
    fault = min(error.errors(), key=lambda it: it["type"] != "extra_forbidden")
    name, known = str(fault["loc"][0]), model.model_fields
    if fault["type"] == "extra_forbidden":
        said = f"There is no parameter {quoted(name)} here."
        return InvalidInputError(f"{said} This route takes {', '.join(known) or 'none'}.")
    if fault["type"] == "missing":
        return InvalidInputError(f"The parameter {name} is missing. {known[name].description}")
    return InvalidInputError(f"{name} cannot be {quoted(fault['input'])}. {fault['msg']}.")


def name_of(option: str) -> str:
    """The query parameter's name for an argument of the Python API."""
    return "move" if option == "moves" else option


def as_parameter(option: str, value: object) -> str:
    """An option as a query would give it."""
    if value is None:
        return name_of(option)
    if isinstance(value, bool):
        value = str(value).lower()
    return urlencode({name_of(option): value}, doseq=True)
