"""Which language a request is answered in."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from jinja2 import Environment
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from daywise.web.languages.catalogues import ENGLISH, Language, codes, language

PARAMETER = "lang"
COOKIE = "daywise_language"
ALWAYS_ENGLISH = ("/organiser", "/static/")
MAX_HEADER_LENGTH = 500
_RANGE = re.compile(r"([a-z][a-z0-9-]*)\s*(?:;\s*q=([01](?:\.\d*)?))?")

_code = ContextVar("language", default=ENGLISH)


def current() -> Language:
    """That of the request which is being answered."""
    return language(_code.get())


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """For words that go to someone other than who is asking, or to nobody who is asking now."""
    token = _code.set(code)
    try:
        yield
    finally:
        _code.reset(token)


def preferred(accept_language: str) -> str:
    """The code of the best language for this header. `de-AT` gets `de`, unless it has a catalogue of its own."""
    known = {code.lower(): code for code in codes()}
    ranges = [(tag, float(weight or 1)) for tag, weight in _RANGE.findall(accept_language[:MAX_HEADER_LENGTH].lower())]
    for tag, weight in sorted(ranges, key=lambda pair: -pair[1]):
        code = known.get(tag) or known.get(tag.partition("-")[0])
        if code and weight:
            return code
    return ENGLISH


def _asked_for(request: HTTPConnection) -> str:
    for chosen in (request.query_params.get(PARAMETER), request.cookies.get(COOKIE)):
        if chosen in codes():
            return chosen
    return preferred(request.headers.get("accept-language", ""))


class LanguageMiddleware:
    """Answers in the language of the address, else of the app's switch, else of the browser, and tells caches so."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].removeprefix(scope.get("root_path", "")).startswith(ALWAYS_ENGLISH):
            await self._app(scope, receive, send)
            return
        code = _asked_for(HTTPConnection(scope))

        async def labelled(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("content-language", code)
                headers.add_vary_header("Accept-Language, Cookie")
            await send(message)

        with speaking(code):
            await self._app(scope, receive, labelled)


def translate_templates(templates: Environment) -> None:
    """Gives them `_` and `ngettext`, which work as in the scripts, `language()` and `languages()`."""

    def gettext(text: str, **values: object) -> str:
        return current().pages.gettext(text).format(**values)

    def ngettext(singular: str, plural: str, count: int, **values: object) -> str:
        return current().pages.ngettext(singular, plural, count).format(count=count, **values)

    def languages() -> dict[str, str]:
        return {code: language(code).name for code in codes()}

    templates.globals.update(_=gettext, ngettext=ngettext, language=current, languages=languages)
