"""The app's static files, in a folder that is named after their content so that browsers can keep them for good."""

import hashlib
from functools import cache
from pathlib import Path

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

STATIC = Path(__file__).with_name("static")


@cache
def asset_names() -> tuple[str, ...]:
    """Every static file's path below `assets_path`, in the order in which style sheets must load."""
    return tuple(path.relative_to(STATIC).as_posix() for path in sorted(STATIC.rglob("*")) if path.is_file())


@cache
def assets_path() -> str:
    """The folder's address, relative to the app's root."""
    content = b"".join((STATIC / name).read_bytes() for name in asset_names())
    return "static/" + hashlib.sha256(content).hexdigest()[:10]


class Assets(StaticFiles):
    """To be mounted at `/static/{version}`.

    A page from another release, as during an upgrade, gets today's files but may not keep them.
    """

    def __init__(self) -> None:
        super().__init__(directory=STATIC)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if assets_path() == f"static/{scope['path_params']['version']}":
            response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response
