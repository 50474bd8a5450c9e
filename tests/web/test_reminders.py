"""Reminders, against a stand-in push service on loopback that decrypts them as a browser would."""

import json
import re
import secrets
import threading
from base64 import urlsafe_b64decode, urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
import pytest
from attending import Person, revise, set_clock
from builders import at, showing
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from icalendar import Calendar
from py_vapid import Vapid

from daywise.formats.plans.ical import lead_time
from daywise.service.reminding import push
from daywise.service.reminding.messages import LeaveNow
from daywise.service.worker import BackgroundWorker
from daywise.store import backup, restore
from daywise.web.languages import language
from daywise.web.wording import phrase_in

KNOWN_SERVICES = push.KNOWN_SERVICES


class PushService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Inbox)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.auth = secrets.token_bytes(16)
        self.status = 201
        self.requests = []

    def subscription(self):
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": point, "auth": self.auth}
        keys = {name: urlsafe_b64encode(key).decode().rstrip("=") for name, key in keys.items()}
        return {"endpoint": f"{self.url}/phone", "expirationTime": None, "keys": keys}

    def read(self):
        """The titles and bodies that have come since the last call."""
        opened = [http_ece.decrypt(body, private_key=self.key, auth_secret=self.auth) for _, body in self.requests]
        self.requests.clear()
        return [(message["title"], message["body"]) for message in map(json.loads, opened)]


class Inbox(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.headers, self.rfile.read(int(self.headers["content-length"]))))
        self.send_response(self.server.status)
        self.send_header("location", "/elsewhere")
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch):
    with PushService() as service:
        monkeypatch.setattr(push, "KNOWN_SERVICES", re.compile(re.escape(service.url) + "/.*"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()
        yield service
        service.shutdown()


@pytest.fixture
def me(app, service):
    """Piano at 10:00 in A, drums at 11:00 in B three minutes away, and the choir at 14:00 in B."""
    person = Person(app, picks=[{"activity": id} for id in ("piano", "drums", "choir")])
    person.ok("PUT", "/api/me/reminders", **service.subscription())
    return person


@pytest.fixture
def sent(event, service):
    """What one turn of a new worker sends at a time of the first day."""

    def turn(clock):
        set_clock(event, clock)
        BackgroundWorker(event.store, shift=event.shift).remind()
        return service.read()

    return turn


LEAVE = ("Leave now for B", "“Jazz drums” starts at 11:00")


def test_a_reminder_comes_at_the_time_to_leave_and_only_once(me, sent):
    assert sent("09:50") == []
    assert sent("09:55") == [("Next, at 10:00", "Jazz piano, A")]
    assert sent("10:56") == []
    assert sent("10:57") == [LEAVE]
    me.pick(brass="like")
    assert sent("10:58") == []


def test_it_is_worded_in_the_language_of_the_browser(me, event, service):
    assert me.put("/api/me/reminders", json=service.subscription(), headers={"Accept-Language": "de-AT"}).is_success
    set_clock(event, "10:57")
    BackgroundWorker(event.store, shift=event.shift, word=phrase_in).remind()
    [(title, body)] = service.read()
    assert title == language("de").phrase(LeaveNow("B")) != LEAVE[0]
    assert "Jazz drums" in body


def test_the_walk_comes_before_a_break_that_leaves_no_time_for_it():
    assert lead_time(at("13:00"), 5, 1, [(at("12:00"), at("12:55"))]) == timedelta(minutes=6)
    assert lead_time(at("13:00"), 5, 1, [(at("12:15"), at("13:00"))]) == timedelta(minutes=51)


def test_it_is_signed_with_the_key_that_the_browser_got_and_expires_at_the_start(me, event, service):
    set_clock(event, "10:57")
    BackgroundWorker(event.store, shift=event.shift).remind()
    [(headers, body)] = service.requests
    token, key = re.fullmatch("vapid t=(.+),k=(.+)", headers["authorization"]).groups()
    signed, _, signature = token.rpartition(".")
    assert key == me.ok("GET", "/api/me/reminders")["key"]
    assert Vapid.from_raw_public(key.encode()).verify_token(signed.encode(), signature)
    assert json.loads(urlsafe_b64decode(signed.split(".")[1] + "=="))["aud"] == service.url
    assert 120 < int(headers["ttl"]) <= 180
    assert b"drums" not in body


def test_several_workers_send_it_once(me, event, service, monkeypatch):
    set_clock(event, "10:57")
    claim = event.store.subscriptions.claim
    all_have_read = threading.Barrier(4, timeout=20)

    def claim_together(*arguments):
        all_have_read.wait()
        return claim(*arguments)

    monkeypatch.setattr(event.store.subscriptions, "claim", claim_together)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: BackgroundWorker(event.store, shift=event.shift).remind(), range(4)))
    assert service.read() == [LEAVE]


def test_none_comes_for_a_visit_that_leaves_the_plan_at_the_last_moment(me, event, sent, monkeypatch):
    claim = event.store.subscriptions.claim

    def skip_and_claim(*arguments):
        me.pick(drums="skip", bread="skip")
        return claim(*arguments)

    assert sent("10:30") == []
    with monkeypatch.context() as patch:
        patch.setattr(event.store.subscriptions, "claim", skip_and_claim)
        assert sent("10:57") == []
    assert sent("10:58") == []


def test_changes_are_told_without_the_app_being_opened(me, event, sent):
    revise(event, choir=showing("16:00-16:50", "C"))
    assert sent("09:00") == [("Your 14:00 session has moved", "“Jazz choir”: Fri 16:00, C")]
    assert sent("09:01") == []
    revise(event, choir=showing("14:00-14:50", "B"))
    assert sent("09:02") == [("Your 14:00 session is back as it was", "“Jazz choir”: Fri 14:00, B")]
    revise(event, drums=None)
    assert sent("09:03") == [("Your 11:00 session is cancelled", "Jazz drums")]
    assert "drums" not in str(sent("10:57"))


def test_many_changes_at_once_are_one_message(me, event, sent):
    me.pick(brass="like")
    revise(event, piano=None, drums=None, choir=None, brass=None)
    assert [title for title, _ in sent("08:00")] == ["The programme has changed"]
    assert sent("08:01") == []


def test_a_busy_service_is_tried_again_and_one_that_has_lost_the_device_is_not(me, service, sent):
    service.status = 503
    assert sent("10:57") == [LEAVE]
    service.status = 410
    assert sent("10:58") == [LEAVE]
    assert me.ok("GET", "/api/me/reminders")["endpoint"] is None


def test_a_redirect_is_not_followed(me, service, sent):
    service.status = 307
    assert sent("10:57") == [LEAVE]
    assert sent("10:58") == []


@pytest.mark.parametrize("path", ["/api/me", "/api/me/reminders"])
def test_the_subscription_goes_when_turned_off_and_with_the_data(me, event, service, sent, path):
    assert me.ok("GET", "/api/me/export")["reminders"] == [f"{service.url}/phone"]
    me.ok("DELETE", path)
    with event.store.database.read() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM subscriptions").scalar() == 0
    assert sent("10:57") == []


def test_a_restore_keeps_reminders_on_and_repeats_none(me, event, sent, tmp_path):
    backup(event.store.url, tmp_path / "backup")
    assert sent("10:57") == [LEAVE]
    restore(tmp_path / "backup", event.store.url, replace=True)
    assert sent("10:58") == []
    assert "Jazz choir" in str(sent("13:58"))


def test_only_known_services_and_real_keys_are_taken(me, service, sent, monkeypatch):
    broken = service.subscription() | {"keys": {"p256dh": "é", "auth": ""}}
    assert me.put("/api/me/reminders", json=broken).status_code == 422
    monkeypatch.setattr(push, "KNOWN_SERVICES", KNOWN_SERVICES)
    assert "push service" in me.put("/api/me/reminders", json=service.subscription()).json()["detail"]
    assert sent("10:57") == []


def test_which_addresses_are_known():
    for host in ("fcm.googleapis.com", "web.push.apple.com", "wns2-db5p.notify.windows.com"):
        assert KNOWN_SERVICES.fullmatch(f"https://{host}/w/?token=a%2b")
        for other in (
            f"http://{host}/",
            f"https://{host}.example/",
            f"https://{host}@a.example/",
            f"https://{host}:1/",
        ):
            assert not KNOWN_SERVICES.fullmatch(other)


def test_calendar_entries_have_an_alarm_at_the_time_to_leave(join):
    person = join(picks=[{"activity": "piano"}, {"activity": "drums"}], wishes={"buffer": 2})
    entries = Calendar.from_ical(person.get("/api/me/plan.ics").content).events
    alarms = {str(entry["summary"]): [alarm.TRIGGER for alarm in entry.walk("VALARM")] for entry in entries}
    assert alarms["Jazz drums"] == [-timedelta(minutes=3 + 2)]
