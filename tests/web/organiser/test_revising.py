import ssl
import threading
from dataclasses import replace
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme
from attending import PROGRAMME, levels
from builders import activity, at, programme, showing
from organising import as_csv

from daywise.formats import Upload
from daywise.formats.messages.faults import DownloadFailed
from daywise.programme import Room
from daywise.service.organising.polling import FEED, poll_feed
from daywise.service.organising.reading import read_revision, remember_read_options

BLANK = {"latitude": "", "longitude": "", "floor": "", "building": "", "capacity": ""}
NEWCOMER = activity("new", showing("19:00-20:00", "D"), title="<b>Fireworks</b>")
PIANO = replace(PROGRAMME.activities[0], showings=(showing("12:00-12:50", "B"),))
REVISED = programme(PIANO, *PROGRAMME.activities[2:], NEWCOMER)


def running(organiser):
    return organiser.event.snapshot().programme


def test_an_upload_is_previewed_and_changes_nothing_until_it_is_applied(organiser, join):
    person = join("piano")
    assert organiser.submit("programme", file=as_csv(REVISED)) is None
    assert "1 added 1 cancelled 1 retimed 1 in another room" in organiser.words("preview")
    assert "<b>Fireworks" not in organiser.page("preview")
    assert running(organiser) == PROGRAMME
    organiser.apply()
    assert running(organiser).activity("piano").showings[0].opens == at("12:00")
    assert levels(person.me) == {"piano": "like"} and person.me["changes"][0]["kind"] == "retimed"


def test_a_broken_empty_or_unrelated_file_leaves_the_programme(store, organiser):
    other = programme(*(activity(name, showing("09:00-10:00", day=90)) for name in ("Tax", "Law", "Audit")))
    breaks = b"title,start,end\nLunch break,2027-07-23 12:00,2027-07-23 13:00\n"
    for file in (b"", b"title,start,end\n", b"<schedule><day>", b"\x00\xff\xfe", as_csv(other), breaks):
        assert organiser.submit("programme", file=file).lower().startswith("new.csv: ")
    assert organiser.submit("programme") == "Choose a file first."
    assert store.programmes.revision() == 1 and organiser.get("/organiser/preview").status_code == 303


def test_only_the_draft_that_was_seen_can_be_applied(organiser):
    organiser.submit("programme", file=as_csv(REVISED))
    first = organiser.fields("preview", "draft")
    organiser.submit("programme", file=as_csv(programme(*PROGRAMME.activities[1:])))
    assert "replaced" in organiser.submit("preview", draft=first)
    second = organiser.fields("preview", "draft")
    organiser.event.store.programmes.revise(programme(*PROGRAMME.activities, NEWCOMER))
    assert "has changed" in organiser.submit("preview", draft=second)
    organiser.apply()
    assert "piano" not in running(organiser).ids


def test_edits_survive_revisions_and_restarts(store, organiser):
    organiser.submit("rooms", room="A", **BLANK | {"building": "Hall", "capacity": "1 200", "floor": "ground"})
    organiser.submit("rooms", room="Hotel", **BLANK | {"latitude": "50,8", "longitude": "4.38"})
    organiser.submit("drop-ins", activity=["pots/2", "bread"], minutes=["", "20"])
    renumbered = programme(*(replace(one, id=f"x{k}") for k, one in enumerate(REVISED.activities)))
    organiser.submit("programme", file=as_csv(renumbered))
    organiser.apply()
    store.programmes.adopt(replace(REVISED, rooms=(Room("A", building="Annex", capacity=5),)))
    organiser.event.refresh()
    rooms = {room.name: room for room in running(organiser).rooms}
    assert rooms["A"] == Room("A", floor=0, building="Annex", capacity=1200)
    assert (rooms["Hotel"].latitude, rooms["C"].building) == (50.8, "Barn")
    assert running(organiser).activity("bread").showings[0].duration == timedelta(minutes=20)
    assert not running(organiser).activity("pots/2").showings[0].drop_in
    organiser.submit("drop-ins", forget="")
    assert running(organiser).activity("pots/2").showings[0].drop_in


def test_a_mistyped_or_stale_edit_changes_nothing(store, organiser):
    for typed in ({"capacity": "-4"}, {"capacity": "1.5"}, {"latitude": "50"}, {"latitude": "nan", "longitude": "1"}):
        assert "A" in organiser.submit("rooms", room="A", **BLANK | typed)
    assert "already" in organiser.submit("rooms", adds="", room="a", **BLANK)
    assert "Baking bread" in organiser.submit("drop-ins", activity="bread", minutes="0")
    assert "has changed" in organiser.submit("rooms", revision="7", room="A", **BLANK)
    assert store.programmes.revision() == 1


def test_moves_and_repeats_add_up_and_a_double_booking_is_pointed_out(organiser):
    [piano], [bread] = (organiser.fields(f"programme?q={word}", "showing") for word in ("piano", "bread"))
    organiser.submit("moves", showing=piano, room="A", start="2027-07-24T11:00", repeat="")
    assert "Two things in one room" not in organiser.words("preview")
    organiser.submit("moves", showing=bread, room="B")
    assert "would overlap" in organiser.words("preview")
    assert "more than a week" in organiser.submit("moves", showing=piano, room="A", start="2072-07-24T11:00")
    organiser.apply()
    assert [one.opens for one in running(organiser).activity("piano").showings] == [at("10:00"), at("11:00", 1)]
    assert running(organiser).activity("bread").showings[0].room == "B"


def test_a_revision_is_read_with_the_options_of_the_first_file(store):
    remember_read_options(store, {"columns": {"title": "Wat"}, "rooms": "gone.csv", "drop_in": ["Tea=10"]}, PROGRAMME)
    file = Upload(b"Wat,start,end\nTea,2027-07-23 10:00,2027-07-23 11:00\n", "v2.csv")
    revised = read_revision(store, file, PROGRAMME)
    assert (revised.title, revised.activities[0].showings[0].duration) == ("Test", timedelta(minutes=10))


@pytest.fixture
def publish(tmp_path, monkeypatch, store, organiser):
    """Puts a file on a local HTTPS server, behind a redirect, and has it checked. None stops the server."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            tag = f'"{hash(put.content)}"'
            status = 302 if self.path != "/moved" else 304 if self.headers["If-None-Match"] == tag else 200
            body = put.content if status == 200 else b""
            put.answers.append(status)
            self.send_response_only(status)
            for name, value in {"Location": "/moved", "ETag": tag, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def stop():
        server.shutdown()
        server.server_close()

    def put(content):
        put.content = content or stop()
        FEED.change(store.documents, lambda feed: replace(feed, checked=0))
        poll_feed(store)
        return organiser.words("programme")

    put.answers = []
    put.url = f"https://127.0.0.1:{server.server_port}/feed.csv"
    yield put
    stop()


def swap(organiser):
    ids = [running(organiser).activity(id).showings[0].id for id in ("drums", "bread")]
    assert organiser.submit("moves", showing=ids, room=["A", "B"]) is None
    return organiser.fields("preview", "draft")


def is_swapped(organiser):
    return [running(organiser).activity(id).showings[0].room for id in ("drums", "bread")] == ["A", "B"]


def test_a_swap_that_is_applied_after_a_version_arrived_gives_both(organiser, publish):
    organiser.submit("following", url=publish.url, automatic="on")
    seen = swap(organiser)
    assert "was applied" in publish(as_csv(REVISED))
    assert organiser.submit("preview", draft=seen) is None
    assert is_swapped(organiser) and running(organiser).ids == REVISED.ids


def test_a_version_goes_on_waiting_beside_a_draft_and_an_upload(organiser, publish):
    organiser.submit("following", url=publish.url)
    publish(as_csv(REVISED))
    organiser.submit("preview", draft=swap(organiser), discard="")
    organiser.submit("programme", file=as_csv(programme(*PROGRAMME.activities[1:])))
    assert publish(as_csv(REVISED)).count("A version is waiting") == 2
    organiser.page("preview?of=url")
    organiser.apply()
    assert running(organiser).ids == REVISED.ids


def test_checking_again_undoes_neither_a_move_nor_an_upload_and_nor_does_the_next_version(store, organiser, publish):
    organiser.submit("following", url=publish.url, automatic="on")
    publish(as_csv(PROGRAMME))
    organiser.submit("preview", draft=swap(organiser))
    store.programmes.revise(programme(*PROGRAMME.activities, NEWCOMER))
    revision = store.programmes.revision()
    organiser.submit("following", url=publish.url, automatic="on")
    assert "has not changed" in publish(as_csv(PROGRAMME)) and store.programmes.revision() == revision
    assert publish.answers == [302, 200, 302, 304]
    assert "was applied" in publish(as_csv(REVISED)) and is_swapped(organiser)


def test_a_version_that_books_the_room_of_a_move_waits(organiser, publish):
    organiser.submit("following", url=publish.url, automatic="on")
    organiser.submit("moves", showing=organiser.fields("programme?q=piano", "showing"), room="C")
    organiser.apply()
    rival = activity("rival", showing("10:00-11:00", "C"))
    assert "A version is waiting" in publish(as_csv(programme(*PROGRAMME.activities, rival)))


def test_a_followed_address_waits_for_a_preview(organiser, publish):
    assert "https://" in organiser.submit("following", url="programme.csv")
    organiser.submit("following", url=publish.url)
    assert "A version is waiting" in publish(as_csv(REVISED))
    assert running(organiser) == PROGRAMME
    organiser.submit("preview", draft=organiser.fields("preview", "draft"), discard="")
    assert "A version is waiting" not in publish(as_csv(REVISED))
    organiser.submit("following", url=publish.url)
    assert "A version is waiting" in publish(as_csv(REVISED))


def test_a_followed_address_applies_itself_unless_it_looks_wrong(store, organiser, publish):
    organiser.submit("following", url=publish.url, automatic="on")
    assert "was applied" in publish(as_csv(REVISED))
    assert "new" in running(organiser).ids
    assert "A version is waiting" in publish(as_csv(programme(*REVISED.activities[:4])))
    assert "The file: " in publish(b"<schedule><day>")
    assert "has not changed" in publish(as_csv(programme(*REVISED.activities[:4])))
    assert "cannot be fetched" in publish(None)
    assert store.programmes.revision() == 2


def test_a_feed_that_is_down_is_a_failed_check_and_its_address_stays_out_of_the_log(store, organiser, publish, caplog):
    organiser.submit("following", url=f"{publish.url}?key=hush", automatic="on")
    publish(as_csv(REVISED) + b"no,such,entry\n")
    assert not FEED.get(store.documents).failed
    publish(None)
    feed = FEED.get(store.documents)
    assert feed.failed and isinstance(feed.outcome.cause, DownloadFailed)
    ours = [record.getMessage() for record in caplog.records if record.name.startswith("daywise")]
    assert any("cannot be fetched" in line for line in ours) and not any("hush" in line for line in ours)


def test_a_feeds_outcome_that_is_stored_as_a_sentence_is_shown(store, organiser):
    stored = b'{"url": "http://127.0.0.1/feed.csv", "checked": 1, "outcome": "A new version was applied."}'
    store.documents.put({"following": stored})
    assert "UTC. A new version was applied. Save" in organiser.words("programme")


def test_a_move_can_be_corrected_in_its_draft(organiser):
    [piano] = organiser.fields("programme?q=piano", "showing")
    assert organiser.submit("moves", showing=piano, room="B") is None
    assert "already" in organiser.submit("moves", showing=piano, room="B")
    assert organiser.submit("moves", showing=piano, room="C") is None
    organiser.apply()
    assert [(one.id, one.room) for one in running(organiser).activity("piano").showings] == [(piano, "C")]


@pytest.mark.parametrize(
    ("file", "remedy"),
    [
        (b"title,day,start,end\nTea,Friday,10:00,11:00\n", "full date in the file"),
        (b"title,date,start,end\nTea,23 July,10:00,11:00\n", "full date in the file"),
        (b"title,start,end\nTea,10:00,11:00\n", "full date in the file"),
        (b"title,date,start,end\nTea,03/04/2027,10:00,11:00\n", "write dates as 2027-07-23"),
        (b"Dear all,\nsee the attachment.\n", "head the columns"),
    ],
)
def test_an_upload_is_told_what_to_change_in_the_file_and_of_no_option(organiser, file, remedy):
    refusal = organiser.submit("programme", file=file)
    assert remedy in refusal and "--" not in refusal
