"""Every refusal has one shape, with a message that is fit to show."""

import logging
from collections.abc import Iterable, Mapping

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy import exc
from starlette.exceptions import HTTPException

from daywise.programme import ConflictError, DaywiseError
from daywise.programme.messages import sentence
from daywise.service.schemas import Problem
from daywise.store import StaleError
from daywise.store.database import disk_is_full, trouble

log = logging.getLogger(__name__)


def problem(
    status: int, detail: str, activities: Iterable[str] = (), headers: Mapping[str, str] | None = None
) -> Response:
    body: Problem = {"detail": detail.encode(errors="replace").decode(), "activities": list(activities)}
    return Response(orjson.dumps(body), status, headers, "application/json")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:] or first["loc"]))[:200]
        cause = first.get("ctx", {}).get("error")
        return problem(422, sentence(cause) if isinstance(cause, DaywiseError) else f"{place}: {first['msg']}")

    @app.exception_handler(ConflictError)
    async def conflicting(_: Request, error: ConflictError) -> Response:
        return problem(409, sentence(error), error.activities)

    @app.exception_handler(DaywiseError)
    async def invalid(_: Request, error: DaywiseError) -> Response:
        return problem(422, sentence(error))

    @app.exception_handler(StaleError)
    async def stale(*_: object) -> Response:
        return problem(412, "Your plan was changed on another tab or device. Look at it and try again.")

    @app.exception_handler(exc.IntegrityError)
    async def overtaken(*_: object) -> Response:
        return problem(412, "Another request changed the same thing at the same moment. Try again.")

    @app.exception_handler(exc.OperationalError)
    @app.exception_handler(exc.TimeoutError)
    async def unavailable(_: Request, error: Exception) -> Response:
        log.error("The database failed: %s", trouble(error))
        detail = "The server cannot use its database just now. Try again soon."
        if disk_is_full(error):
            detail = "The server's disk is full, so this was not saved. Please tell the organisers."
        return problem(503, detail, headers={"Retry-After": "5"})
