"""Every text that an attendee can read is translated, and every translation can be filled in."""

import re
import typing
from dataclasses import fields
from datetime import UTC, date, datetime, time
from string import Formatter

import pytest
from babel.messages import Catalog

from daywise.programme.messages import Message, Text
from daywise.web.assets import STATIC
from daywise.web.languages import codes, language
from daywise.web.languages.catalogues import PAGES, read_catalogue
from daywise.web.languages.sources import SOURCES, attendees_kinds, forms, untranslated

REMEDY = "run `python -m daywise.web.languages`, and translate what it lists"
SAMPLES = {
    str: "x",
    int: 2,
    float: 1.5,
    bool: True,
    date: date(2027, 7, 3),
    time: time(9, 5),
    datetime: datetime(2027, 7, 3, 9, 5, tzinfo=UTC),
    Message: Text("x"),
}
each_language = pytest.mark.parametrize("code", codes()[1:])
each_domain = pytest.mark.parametrize("domain", SOURCES)


@pytest.fixture(scope="module")
def english():
    return {domain: list(source()) for domain, source in SOURCES.items()}


def keys(entries):
    return {(entry.context, entry.id) for entry in entries if entry.id}


def placeholders(text):
    return {tuple(placeholder) for _, *placeholder in Formatter().parse(text) if placeholder[0] is not None}


def mismatched(catalogue):
    entries = (entry for entry in catalogue if entry.id)
    return [
        (entry.id, text)
        for entry in entries
        for text in filter(None, forms(entry.string))
        if placeholders(text) != placeholders(forms(entry.id)[-1])
    ]


def sample(hint):
    if typing.get_origin(hint) is tuple:
        return (sample(typing.get_args(hint)[0]),) * 2
    return SAMPLES[hint]


def test_german_and_french_are_shipped():
    assert {"en", "de", "fr"} <= set(codes())


@each_language
@each_domain
def test_a_catalogue_has_exactly_todays_texts_and_translates_them_all(english, code, domain):
    catalogue = read_catalogue(code, domain)
    assert keys(catalogue) == keys(english[domain]), REMEDY
    assert [entry.id for entry in untranslated(catalogue)] == [], REMEDY


@each_language
@each_domain
def test_translations_have_the_placeholders_of_their_english(code, domain):
    assert mismatched(read_catalogue(code, domain)) == []


def test_the_checks_find_faults():
    catalogue = Catalog(locale="de")
    catalogue.add("Empty", "")
    catalogue.add("Unsure", "Unsicher", flags=["fuzzy"])
    catalogue.add(("{count} day", "{count} days"), ("{count} Tag", ""))
    catalogue.add("In {room}", "In {raum}")
    catalogue.add("At {time}", "Um {time}")
    assert [forms(entry.id)[0] for entry in untranslated(catalogue)] == ["Empty", "Unsure", "{count} day"]
    assert mismatched(catalogue) == [("In {room}", "In {raum}")]


@pytest.mark.parametrize("code", codes())
def test_every_kind_of_message_can_be_said(code):
    for kind in attendees_kinds():
        message = kind(*(sample(field.type) for field in fields(kind)))
        assert re.fullmatch(r"[^{}%]+", language(code).phrase(message)), kind


def test_babel_finds_every_call_in_the_scripts(english):
    sources = [path.read_text() for path in (STATIC / "js").rglob("*.js")]
    calls = [call for source in sources for call in re.findall(r"\b(?:_|[np]gettext)\(\s*[\"'`]", source)]
    found = [entry for entry in english[PAGES] if entry.locations[0][0].endswith(".js")]
    assert len(found) == len(calls) > 300
