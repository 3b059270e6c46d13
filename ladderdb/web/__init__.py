"""The read-only HTTP API and the page. Needs the extra `server`.

`_app.py` puts the application together. `_routes.py` and `_game_routes.py` declare the routes, and
`_endpoints.py` takes each request to one. The page's own files are in `static/`.
"""

try:
    import fastapi  # noqa: F401
    import uvicorn  # noqa: F401
except ImportError:
    raise ImportError(
        "Serving needs the extra `server`. In ladderdb's folder, run: pip install '.[server]'",
        name=__name__,
    ) from None

from ladderdb.web._app import create_app

__all__ = ["create_app"]
