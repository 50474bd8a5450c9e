"""Gives every refusal its status and one shape, with a message that is fit to show."""

import logging
from collections.abc import Iterable, Mapping

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict  # Pydantic reads the standard one only from Python 3.12

from daywise.programme import ConflictError, DaywiseError
from daywise.programme.messages import Message
from daywise.service.errors import GoneError, NotFoundError, SignedOutError
from daywise.store import StaleError
from daywise.store.database import disk_is_full, trouble
from daywise.web.messages import ConcurrentWrite, DatabaseUnavailable, ServerDiskFull, StaleVersion
from daywise.web.validation import invalid_field
from daywise.web.wording import full_sentence

MAX_FIELD_NAME = 200
"""The name of an unknown field is the client's own text, and is echoed."""
RETRY_SECONDS = 5

log = logging.getLogger(__name__)


class Problem(TypedDict):
    """Why a request was refused. `activities` names the must-gos of a conflict."""

    detail: str
    activities: list[str]


def refusal(error: HTTPException) -> Response:
    """The answer to an exception whose `detail` is a message, or words already."""
    detail: Message | str = error.detail
    words = full_sentence(detail) if isinstance(detail, Message) else detail
    return problem(error.status_code, words, headers=error.headers)


def handle_errors(app: FastAPI) -> None:
    """Adds a handler for every error that is not a bug."""

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return refusal(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, DaywiseError):
            return problem(422, full_sentence(cause.message))
        source, *path = first["loc"]
        field = ".".join(map(str, path or [source]))[:MAX_FIELD_NAME]
        return problem(422, full_sentence(invalid_field(field, first["type"], first.get("ctx", {}))))

    @app.exception_handler(SignedOutError)
    async def signed_out(_: Request, error: SignedOutError) -> Response:
        return problem(401, full_sentence(error.message), headers={"WWW-Authenticate": "Bearer"})

    @app.exception_handler(NotFoundError)
    async def not_found(_: Request, error: NotFoundError) -> Response:
        return problem(410 if isinstance(error, GoneError) else 404, full_sentence(error.message))

    @app.exception_handler(ConflictError)
    async def conflicting(_: Request, error: ConflictError) -> Response:
        return problem(409, full_sentence(error.message), error.activities)

    @app.exception_handler(DaywiseError)
    async def invalid(_: Request, error: DaywiseError) -> Response:
        return problem(422, full_sentence(error.message))

    @app.exception_handler(StaleError)
    async def stale(*_: object) -> Response:
        return problem(412, full_sentence(StaleVersion()))

    @app.exception_handler(exc.IntegrityError)
    async def overtaken(*_: object) -> Response:
        return problem(412, full_sentence(ConcurrentWrite()))

    @app.exception_handler(exc.OperationalError)
    @app.exception_handler(exc.TimeoutError)
    async def unavailable(_: Request, error: Exception) -> Response:
        log.error("The database failed: %s", trouble(error))
        message = ServerDiskFull() if disk_is_full(error) else DatabaseUnavailable()
        return problem(503, full_sentence(message), headers={"Retry-After": str(RETRY_SECONDS)})

    @app.exception_handler(MemoryError)
    async def exhausted(*_: object) -> Response:
        log.error("A request needed more memory than this process may have.")
        return problem(503, "The server has too little memory for this.")


def problem(
    status: int,
    detail: str,
    activities: Iterable[str] = (),
    headers: Mapping[str, str] | None = None,
    **more: object,
) -> Response:
    """A refusal, with any `more` fields."""
    # The detail may quote the request, in which JSON allows half a surrogate pair.
    body = Problem(detail=detail.encode(errors="replace").decode(), activities=list(activities))
    return Response(orjson.dumps({**body, **more}), status, headers, "application/json")
