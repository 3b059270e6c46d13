"""The command `serve`."""

from typing import Annotated

from typer import Option

from ladderdb._api.database import CACHE_MB
from ladderdb._cli.context import Context
from ladderdb._cli.options import command, new_app
from ladderdb._cli.terminal import note
from ladderdb._model.errors import InvalidInputError

app = new_app()


@command(app, "serve", on=("db", "dict"))
def serve(
    context: Context,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port; 0 for any free one.")
    ] = 8000,
    workers: Annotated[int, Option(metavar="N", min=1, help="How many processes.")] = 1,
    cors_origin: Annotated[
        list[str] | None,
        Option(metavar="ORIGIN", help="A site whose scripts may call the API. Repeatable."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="A name to answer to, as behind a proxy; * for any. Repeatable."
        ),
    ] = None,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="Give up on a request after this long.")
    ] = 5,
    cache_mb: Annotated[
        int, Option(metavar="MB", min=0, help="About how much each worker keeps in memory.")
    ] = CACHE_MB,
    access_log: Annotated[
        bool, Option("--access-log", help="Write a line a request to standard error.")
    ] = False,
    metrics: Annotated[
        bool, Option("--metrics", help="Add /metrics, in Prometheus's format.")
    ] = False,
) -> None:
    """Serve the page and the read-only HTTP API. --dict is what the page opens on."""
    try:
        from ladderdb.web._serving import serve as serve_until_stopped
    except ImportError as error:
        if error.name != "ladderdb.web":
            raise
        raise InvalidInputError(str(error)) from None

    with context.database():
        context.catalog().prepare_to_serve(context.name)
    serve_until_stopped(
        host,
        port,
        workers,
        note,
        db=context.db,
        dictionary=context.name,
        cors_origins=cors_origin or [],
        allow_hosts=allow_host,
        time_limit=time_limit,
        cache_mb=cache_mb,
        access_log=access_log,
        metrics=metrics,
    )
