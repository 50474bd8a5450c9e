"""Finds every English text that an attendee can read, and brings the catalogues up to date with them."""

from collections.abc import Iterator
from importlib import import_module

from babel.messages import Catalog
from babel.messages import Message as Entry
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

from daywise.programme.messages import Message
from daywise.web.languages.catalogues import FOLDER, MESSAGES, PAGES, catalogue_path, read_catalogue
from daywise.web.languages.placeholders import source_text

EXTRACTORS = [("static/**.js", "javascript"), ("**.html", "jinja2.ext:babel_extract")]
CALLS = {"_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}

ATTENDEES_MODULES = (
    "daywise.formats.messages.stars",
    "daywise.formats.plans.entries",
    "daywise.planning.messages",
    "daywise.programme.faults",
    "daywise.scoring.messages",
    "daywise.service.attending.messages",
    "daywise.service.messages",
    "daywise.service.reminding.messages",
    "daywise.web.messages",
    "daywise.web.validation",
)
"""All their kinds of message are translated."""
ATTENDEES_KINDS = {
    "daywise.store.faults": ("too-many-links", "own-share-link", "too-many-friends"),
    "daywise.formats.messages.faults": (
        "empty-file",
        "not-unicode",
        "file-too-large",
        "too-many-showings",
        "nested-too-deeply",
        "damaged-json",
        "damaged-calendar",
        "unfinished-calendar",
    ),
}
"""The few that an attendee can meet in modules that otherwise speak to organisers."""


def attendees_kinds() -> list[type[Message]]:
    for module in (*ATTENDEES_MODULES, *ATTENDEES_KINDS):
        import_module(module)
    kinds = [kind for module in ATTENDEES_MODULES for kind in Message.kinds.values() if kind.__module__ == module]
    return kinds + [Message.kinds[name] for names in ATTENDEES_KINDS.values() for name in names]


def _messages() -> Iterator[Entry]:
    for kind in attendees_kinds():
        text = source_text(kind.template)
        yield Entry((source_text(kind.singular), text) if kind.singular else text, context=kind.kind)


def _page_texts() -> Iterator[Entry]:
    # Without line numbers, which would change the catalogues with every edit of a script.
    for file, _, text, _, context in extract_from_dir(FOLDER.parent, EXTRACTORS, keywords=CALLS):
        yield Entry(text, context=context, locations=[(file, 0)])


SOURCES = {PAGES: _page_texts, MESSAGES: _messages}


def up_to_date(code: str, domain: str) -> Catalog:
    """The catalogue with exactly today's texts, and the translations that it has for them."""
    catalogue = read_catalogue(code, domain)
    template = Catalog(creation_date=catalogue.creation_date)
    for entry in SOURCES[domain]():
        template[entry.id] = entry
    catalogue.update(template, no_fuzzy_matching=True)
    return catalogue


def write_catalogue(code: str, domain: str, catalogue: Catalog) -> None:
    path = catalogue_path(code, domain)
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)


def untranslated(catalogue: Catalog) -> list[Entry]:
    """With those that are marked as fuzzy, which the app does not use."""
    return [entry for entry in catalogue if entry.id and (entry.fuzzy or not all(forms(entry.string)))]


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """Of an entry's English or its translation: one text, or one for each plural form."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]
