"""The flags that `puzzle new` and `puzzle schedule` share."""

from typing import Annotated

from typer import Option

LengthRange = Annotated[
    str | None, Option(metavar="N[-M]", help="Only ends of so many letters, or a range.")
]
Seed = Annotated[str | None, Option(metavar="TEXT", help="The same seed gives the same puzzles.")]
Unique = Annotated[bool, Option("--unique", help="Only puzzles with one solution.")]
Ends = Annotated[str | None, Option(metavar="TAG", help="Both ends carry this tag.")]
Exclude = Annotated[
    list[str] | None, Option(metavar="FILE", help="Use no pair of this file. Repeat it for more.")
]
