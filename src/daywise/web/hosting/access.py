"""The host signs in as an organiser does, with a secret that is set on a one-time link."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from daywise.service.hosting import Site
from daywise.store.attendees.tokens import new_token
from daywise.web.hosting.rendering import render, root_of, site_of
from daywise.web.organiser.access import open_session, organiser_static

COOKIE = "daywise_host"
router = APIRouter(prefix="/host")
router.add_api_route("/static/{name}.{kind}", organiser_static)


def is_host(request: Request) -> bool:
    return site_of(request).store.organisers.admits(request.cookies.get(COOKIE, ""))


def signed_in(request: Request) -> Site:
    """The site, for its host. Anyone else is led to the sign-in page, or refused."""
    if is_host(request):
        return site_of(request)
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        raise HTTPException(303, "Sign in first.", {"Location": f"{root_of(request)}host"})
    raise HTTPException(401, "You are not signed in. Open /host to sign in.")


HostsSite = Annotated[Site, Depends(signed_in)]


@router.get("")
@router.get("/")
def sign_in_page(request: Request) -> Response:
    if is_host(request):
        return RedirectResponse(f"{root_of(request)}host/events", 303)
    return render(request, "sign-in", status=401)


@router.post("")
def sign_in(request: Request, secret: Annotated[str, Form()] = "") -> Response:
    return open_session(request, site_of(request).store, secret, COOKIE, f"{root_of(request)}host/events")


@router.get("/welcome")
def welcome_page(request: Request, t: str = "") -> Response:
    if not site_of(request).store.organisers.is_link(t):
        return render(request, "welcome", status=401, token="")
    return render(request, "welcome", token=t, secret=new_token())


@router.post("/welcome")
def set_first_secret(
    request: Request, token: Annotated[str, Form()] = "", secret: Annotated[str, Form()] = ""
) -> Response:
    site_of(request).store.organisers.set_first_secret(token, secret.strip())
    return sign_in(request, secret)


@router.get("/site.css")
def styles() -> Response:
    return FileResponse(Path(__file__).with_name("static") / "site.css")


@router.post("/sign-out")
def sign_out(request: Request, site: HostsSite) -> Response:
    site.store.organisers.sign_out(request.cookies[COOKIE])
    response = RedirectResponse(f"{root_of(request)}host", 303)
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")
    return response
