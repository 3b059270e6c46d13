"""The page and its files."""

from __future__ import annotations

import html
import json
from importlib import resources
from pathlib import PurePath

from fastapi import FastAPI, Request, Response

from ladderdb._games.publishing.wording import chosen_wording, translation
from ladderdb._ingest.wordlists import builtin
from ladderdb._model.errors import InvalidInputError
from ladderdb.web._responses import HEADERS, WORKSHEET_HEADERS, respond

# Not `mimetypes`: it asks the system, and some systems call a script plain text.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def add_page(app: FastAPI, dictionary: str) -> None:
    """Give each file a route of its own, so that no request's path reaches the file system."""
    static = resources.files(__package__) / "static"
    for prefix, folder in [("/static", static), ("/static/worksheet", static / "worksheet")]:
        for file in folder.iterdir():
            if media_type := _TYPES.get(PurePath(file.name).suffix):
                path, text = f"{prefix}/{file.name}", file.read_text(encoding="utf-8")
                if file.name == "index.html":
                    path, text = "/", text.replace("{dictionary}", html.escape(dictionary))
                headers = WORKSHEET_HEADERS if file.name == "preview.html" else HEADERS
                _add_file(app, path, text.encode(), media_type, headers)
    clues = json.dumps(builtin.clues()).encode()
    _add_file(app, "/static/clues.json", clues, "application/json", HEADERS)
    app.add_route("/static/wording.json", _send_wording, ["GET"], include_in_schema=False)


def _send_wording(request: Request) -> Response:
    """The Play view's texts in a dictionary's language, or in English if we do not have those."""
    try:
        wording, _ = chosen_wording(request.query_params.get("language"))
    except InvalidInputError:
        wording = translation("en")
    return respond(wording.for_game())


def _add_file(
    app: FastAPI, path: str, content: bytes, media_type: str, headers: dict[str, str]
) -> None:
    async def send(request: Request) -> Response:
        return Response(content, headers=headers, media_type=media_type)

    app.add_route(path, send, ["GET"], include_in_schema=False)
