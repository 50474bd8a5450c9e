"""The server answers in the language that is asked for."""

from datetime import date, datetime, time

import pytest
from attending import revise
from builders import showing
from icalendar import Calendar

from daywise.planning import messages
from daywise.scoring.messages import MatchesInterests
from daywise.web.languages import language
from daywise.web.languages.choice import preferred
from daywise.web.messages import BodyTooLarge, DayLabel

GERMAN = {"Accept-Language": "de-DE,de;q=0.9,en;q=0.8"}
FRENCH = {"Accept-Language": "fr"}
SATURDAY = date(2027, 7, 3)


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("", "en"),
        ("*", "en"),
        ("de-AT", "de"),
        ("FR-ca, en;q=0.5", "fr"),
        ("nl, en;q=0.7, de;q=0.8", "de"),
        ("en-US,en;q=0.9,de;q=0.8", "en"),
        ("de;q=0, nl", "en"),
        ("de;q=soon,,;;", "de"),
    ],
)
def test_the_browsers_best_known_language_is_taken(header, code):
    assert preferred(header) == code


@pytest.mark.parametrize(
    ("message", "english", "german", "french"),
    [
        (messages.Minutes(1), "1 minute", "1 Minute", "1 minute"),
        (messages.Minutes(0), "0 minutes", "0 Minuten", "0 minute"),
        (DayLabel(SATURDAY), "Sat 3 Jul", "Sa., 3. Juli", "sam. 3 juil."),
        (messages.OverPrice(7.5), "costs 7.5,", "kostet 7,5 ", "coûte 7,5,"),
        (BodyTooLarge(2048), "2,048 KB", "2.048 KB", "2 048 Ko"),
        (MatchesInterests(("a", "{b}")), "'a' and '{b}'", "„a“ und „{b}“", "« a » et « {b} »"),
        (
            messages.OnDays((SATURDAY, date(2027, 7, 4), date(2027, 7, 10)), messages.Full()),
            "on Saturday, Sunday: is full",
            "am Samstag und Sonntag: ist voll",
            "samedi et dimanche : n’a plus",
        ),
        (
            messages.MustGoAt("X", datetime(2027, 7, 3, 9), datetime(2027, 7, 3, 14)),
            "'X' (Sat 09:00–14:00)",
            "„X“ (Sa., 09:00–14:00)",
            "« X » (sam. 09:00–14:00)",
        ),
        (
            messages.WishEased(messages.Incompatible((messages.YourBreak(time(12), time(13), 30),), False)),
            "These cannot all be kept, given the walks: your break 12:00-13:00/30. The plan",
            "zu schaffen: Pause (30 Min. zwischen 12:00 und 13:00). Der Plan",
            "Compte tenu des trajets, impossible de tout garder : votre pause",
        ),
    ],
)
def test_plurals_dates_numbers_and_lists_follow_the_locale(message, english, german, french):
    for code, expected in (("en", english), ("de", german), ("fr", french)):
        assert expected in " ".join(language(code).phrase(message).split())


def test_the_address_comes_before_the_switch_and_that_before_the_browser(visitor):
    page = visitor.get("/", headers=GERMAN)
    assert '<html lang="de"' in page.text
    assert "Diese App braucht JavaScript." in page.text
    assert {"Accept-Language", "Cookie"} <= set(page.headers["vary"].split(", "))
    assert visitor.get("/manifest.webmanifest", headers=GERMAN).json()["lang"] == "de"
    assert visitor.get("/worker.js", headers=GERMAN).text != visitor.get("/worker.js").text
    visitor.cookies["daywise_language"] = "fr"
    assert '<html lang="fr"' in visitor.get("/", headers=GERMAN).text
    assert '<html lang="en-GB"' in visitor.get("/?lang=en", headers=GERMAN).text
    assert '<html lang="fr"' in visitor.get("/?lang=xx", headers=GERMAN).text


def test_one_stored_plan_is_shown_in_whichever_language_asks(event, join):
    kim = join(wishes={"breaks": [{"name": "Lunch", "since": "12:00", "until": "14:00", "minutes": 30}]})
    kim.pick(piano="must", comets="like")
    revise(event, piano=showing("10:00-10:50", "C"))

    def words(headers):
        me = kim.get("/api/me", headers=headers).json()
        plan = me["plan"]
        return (
            plan["visits"][0]["reason"],
            plan["missed"][0]["reason"],
            plan["breaks"][0]["title"],
            me["changes"][0]["text"],
        )

    english = words({})
    assert words(GERMAN) == ("ein Muss", "überschneidet sich mit „Jazz piano“", "Mittagessen", "Jetzt in C statt in A.")
    assert words(FRENCH)[0] == "un incontournable"
    assert words({}) == english == ("a must-go", "clashes with “Jazz piano”", "Lunch", "Now in C, not A.")


def test_refusals_are_translated(join):
    kim = join()

    def refusal(path, **request):
        return kim.post(f"/api/{path}", **{"headers": GERMAN, **request}).json()["detail"]

    assert refusal("me/late", json={"minutes": "bald"}) == "„minutes“ muss eine ganze Zahl sein."
    assert refusal("me/stars", content=b"hello").startswith("Unbekanntes Format")
    clash = refusal("me/picks", json={"picks": [{"activity": id, "level": "must"} for id in ("piano", "comets")]})
    assert "nicht alles davon zu schaffen" in clash
    assert refusal("me/plan", headers={**GERMAN, "Sec-Fetch-Site": "cross-site"}).startswith("Eine andere Website")


def test_a_calendar_feed_keeps_the_language_that_it_was_made_in(join, visitor):
    kim = join(picks=[{"activity": "piano"}])
    german = kim.post("/api/me/links/calendar", headers=GERMAN).json()["url"]
    english = kim.post("/api/me/links/calendar").json()["url"]
    for url, name, reason in ((german, "Mein Plan", "Warum: dein Favorit"), (english, "My plan", "Why: you liked it")):
        calendar = Calendar.from_ical(visitor.get(url, headers=FRENCH).content)
        assert calendar["x-wr-calname"].startswith(name)
        assert calendar.events[0]["description"].startswith(reason)
    assert "Pourquoi" in kim.get("/api/me/plan.ics", headers=FRENCH).text
