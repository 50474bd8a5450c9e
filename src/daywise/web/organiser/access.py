"""Signing in and out, and the check that every other route of the organiser's passes first."""

import logging
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from starlette.datastructures import FormData

from daywise.store.organisers import SESSION_SECONDS
from daywise.web.middleware import client_address
from daywise.web.organiser.context import Desk

log = logging.getLogger(__name__)
router = APIRouter(prefix="/organiser")


def signed_in(request: Request) -> Desk:
    desk = Desk(request)
    if not desk.store.organisers.admits(desk.token):
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            raise HTTPException(303, "Sign in first.", {"Location": desk.root + "organiser"})
        raise HTTPException(401, "You are not signed in. Open /organiser to sign in.")
    desk.event.refresh()  # Another worker may just have made the change that this page is to show.
    return desk


Organising = Annotated[Desk, Depends(signed_in)]


async def _form(request: Request, _: Organising) -> AsyncIterator[FormData]:
    async with request.form(max_files=1) as form:
        yield form


Posted = Annotated[FormData, Depends(_form)]
"""FastAPI's own form parameters would read an upload before knowing who sends it."""


@router.get("")
def entrance(request: Request) -> Response:
    desk = Desk(request)
    if desk.store.organisers.admits(desk.token):
        return RedirectResponse("organiser/forecast", 303)
    return desk.page("sign-in", status=401)


@router.post("")
def sign_in(request: Request, secret: Annotated[str, Form()] = "") -> Response:
    request.app.state.guesses.take(client_address(request.scope))
    desk = Desk(request)
    if (token := desk.store.organisers.sign_in(secret.strip())) is None:
        log.warning("A wrong organiser's secret came from %s.", client_address(request.scope))
        raise HTTPException(401, "That is not the secret.")
    log.info("An organiser signed in from %s.", client_address(request.scope))
    response, secure = RedirectResponse("organiser/forecast", 303), request.url.scheme == "https"
    response.set_cookie(desk.cookie, token, SESSION_SECONDS, secure=secure, httponly=True, samesite="strict")
    return response


@router.post("/sign-out")
def sign_out(desk: Organising) -> Response:
    desk.store.organisers.sign_out(desk.token)
    response = RedirectResponse("../organiser", 303)
    response.delete_cookie(desk.cookie, httponly=True, samesite="strict")
    return response


@router.get("/static/organiser.{kind}")
def organiser_static(kind: Literal["css", "js"]) -> Response:
    return FileResponse(Path(__file__).with_name("static") / f"organiser.{kind}")
