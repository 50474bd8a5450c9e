"""Signing in and out, and the check that every other route of the organiser's passes first."""

import logging
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from starlette.datastructures import FormData

from daywise.store import Store
from daywise.store.attendees.tokens import new_token
from daywise.store.organisers import SESSION_SECONDS
from daywise.web.middleware import client_address
from daywise.web.organiser.context import RequestContext, is_host

BEFORE_A_PROGRAMME = ("setup", "questions")
"""The pages that are of use to an event that has none yet."""
MAX_FIELDS = 20_000  # an activity's details take 20 for each of its showings
log = logging.getLogger(__name__)
router = APIRouter(prefix="/organiser")


def is_organiser(request: Request) -> bool:
    """The host of a site is an organiser of each of its events."""
    context = RequestContext(request)
    return is_host(request) or context.store.organisers.admits(context.token)


def signed_in(request: Request) -> RequestContext:
    """The context of an organiser's request. Anyone else is led to the sign-in page, or refused."""
    context = RequestContext(request)
    if not is_organiser(request):
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            raise HTTPException(303, "Sign in first.", {"Location": context.root + "organiser"})
        raise HTTPException(401, "You are not signed in. Reload the page to sign in.")
    context.event.refresh()  # Another worker may just have made the change that this page is to show.
    return context


SignedIn = Annotated[RequestContext, Depends(signed_in)]


def set_up(context: SignedIn) -> None:
    """Leads from the other pages to the first step, until there is a programme."""
    if not context.has_programme and context.page_name not in BEFORE_A_PROGRAMME:
        raise HTTPException(303, "Choose a programme first.", {"Location": context.root + "organiser/setup"})


def _first_page(context: RequestContext) -> str:
    return "organiser/forecast" if context.published else "organiser/timetable"


async def _read_form(request: Request, _: SignedIn) -> AsyncIterator[FormData]:
    async with request.form(max_files=1, max_fields=MAX_FIELDS) as form:
        yield form


PostedForm = Annotated[FormData, Depends(_read_form)]
"""FastAPI's own form parameters would read an upload before knowing who sends it."""


@router.get("")
def sign_in_page(request: Request) -> Response:
    context = RequestContext(request)
    if is_organiser(request):
        return RedirectResponse(_first_page(context), 303)
    return context.render("sign-in", status=401)


@router.post("")
def sign_in(request: Request, secret: Annotated[str, Form()] = "") -> Response:
    context = RequestContext(request)
    return open_session(request, context.store, secret, context.cookie, context.root + _first_page(context))


def open_session(request: Request, store: Store, secret: str, cookie: str, page: str) -> Response:
    """Leads on to the page with a new session in the cookie, if the secret is the store's."""
    address = client_address(request.scope)
    request.app.state.guesses.take(address)
    token = store.organisers.sign_in(secret.strip())
    if token is None:
        log.warning("A wrong organiser's secret came from %s.", address)
        raise HTTPException(401, "That is not the secret.")
    log.info("An organiser signed in from %s.", address)
    response = RedirectResponse(page, 303)
    secure = request.url.scheme == "https"
    response.set_cookie(cookie, token, SESSION_SECONDS, secure=secure, httponly=True, samesite="strict")
    return response


@router.get("/welcome")
def welcome_page(request: Request, t: str = "") -> Response:
    """Opening the link does not use it up, since a chat program may do so first."""
    context = RequestContext(request)
    if not context.store.organisers.is_link(t):
        return context.render("welcome", status=401, token="")
    return context.render("welcome", token=t, secret=new_token())


@router.post("/welcome")
def set_first_secret(
    request: Request, token: Annotated[str, Form()] = "", secret: Annotated[str, Form()] = ""
) -> Response:
    organisers = RequestContext(request).store.organisers
    if not organisers.is_link(token):
        raise HTTPException(401, "This link has been used, or is too old.")
    organisers.set_first_secret(token, secret.strip())
    return sign_in(request, secret)


@router.post("/sign-out")
def sign_out(context: SignedIn) -> Response:
    context.store.organisers.sign_out(context.token)
    response = RedirectResponse("../organiser", 303)
    response.delete_cookie(context.cookie, httponly=True, samesite="strict")
    return response


@router.get("/static/{name}.{kind}")
def organiser_static(name: Literal["organiser", "setup", "look"], kind: Literal["css", "js"]) -> Response:
    return FileResponse(Path(__file__).with_name("static") / f"{name}.{kind}")
