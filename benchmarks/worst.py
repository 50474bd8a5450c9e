"""What the costliest requests take, counted in ordinary likes.

    DAYWISE_DATA=FOLDER python benchmarks/worst.py [gen-con] [posters]

The app runs in this process and its CPU time is counted, so other work on the machine matters little. An ordinary like
is the median one on FOSDEM 2026, with its new plan. Each other figure is the highest of all requests of its kind.
"""

import argparse
import os
import random
import statistics
import sys
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from daywise.formats import read_programme
from daywise.service.event import Event
from daywise.store import Store
from daywise.web.app import create_app

GOAL = 100  # likes
LUNCH = {"breaks": [{"since": "12:00", "until": "14:00", "minutes": 45}]}


class App:
    """An event a week before it begins, and the CPU seconds of its requests by kind."""

    def __init__(self, store, programme):
        store.programmes.adopt(programme)
        begins = min(showing.opens for activity in programme.activities for showing in activity.showings)
        self.event = Event(store, begins - timedelta(days=7) - datetime.now(UTC))
        self.client = TestClient(create_app(self.event))
        self.seconds = defaultdict(list)

    def ask(self, kind, token, method, path, **arguments):
        began = time.process_time()
        answer = self.client.request(method, f"/api/{path}", headers={"Authorization": f"Bearer {token}"}, **arguments)
        self.seconds[kind + ", refused" * (answer.status_code == 409)].append(time.process_time() - began)
        if answer.status_code >= 400 and answer.status_code != 409:
            print(f"  {kind}: {answer.status_code} {answer.text[:200]}")
        return answer

    def join(self, **about):
        return self.ask("sign-up", "none", "POST", "attendees", json={"bearer": True, **about}).json()["token"]

    def pick(self, token, id, level="like"):
        return self.ask(level, token, "POST", "me/picks", json={"picks": [{"activity": id, "level": level}]})

    def look_at_offers(self, token, ids):
        for id in ids:
            self.ask("preview", token, "GET", "me/preview", params={"activity": id})
        for visit in self.ask("read", token, "GET", "me").json()["plan"]["visits"][:30:10]:
            stretch = {"since": visit["start"], "until": visit["end"]}
            self.ask("alternatives", token, "GET", "me/alternatives", params=stretch)


@contextmanager
def running(programme):
    with TemporaryDirectory() as folder, closing(Store(f"{folder}/event.db")) as store:
        app = App(store, programme)
        with app.client:
            yield app


def programmes():
    return Path(os.environ["DAYWISE_DATA"]) / "programmes"


def ordinary_like():
    programme = read_programme(programmes() / "fosdem-2026.xml", rooms=programmes() / "fosdem-2026-rooms.csv")
    draw = random.Random(0)
    with running(programme) as app:
        for _ in range(4):
            token = app.join(interests=draw.sample(app.event.snapshot().topics, 3), wishes=LUNCH)
            for id in draw.sample(programme.ids, 15):
                app.pick(token, id)
        return statistics.median(app.seconds["like"])


def gen_con():
    """Three friends fill their days with must-gos, most of which have several showings, and plan together."""
    programme = read_programme(programmes() / "gencon-2014-noemail.xlsx", timezone="America/Indiana/Indianapolis")
    repeated = [activity.id for activity in programme.activities if 1 < len(activity.showings) < 6]
    draw = random.Random(0)
    with running(programme) as app:
        me, *friends = (app.join(interests=draw.sample(app.event.snapshot().topics, 3), wishes=LUNCH) for _ in range(3))
        for token in (me, *friends):
            for id in draw.sample(programme.ids, 8):
                app.pick(token, id)
        for friend in friends:
            link = app.ask("share", friend, "POST", "me/links/share").json()
            app.ask("share", me, "POST", "me/friends", json={"token": link["token"]})
        followed = [friend["id"] for friend in app.ask("share", me, "GET", "me/friends").json()]
        app.ask("group plan", me, "POST", "me/together", json={"friends": followed})
        for id in draw.sample(repeated, 30):
            app.pick(me, id, "must")
        app.look_at_offers(me, draw.sample(repeated, 3))
        app.ask("plan afresh", me, "POST", "me/plan")
        return app.seconds


def posters():
    """600 posters of ten minutes. Someone must see 24, and then the organiser halves the hours."""
    draw = random.Random(0)
    rows = ["title,start,end,duration,room"]
    for number in range(600):
        hour = draw.choice((9, 10, 11))
        rows.append(f"Poster {number},2027-07-23 {hour:02}:00,2027-07-23 {hour + 6}:00,10,Aisle {number % 40}")
    with TemporaryDirectory() as folder:
        file = Path(folder) / "posters.csv"
        file.write_text("\n".join(rows))
        programme = read_programme(file, timezone="UTC")

    def halved(activity):
        showings = (replace(one, closes=one.opens + (one.closes - one.opens) / 2) for one in activity.showings)
        return replace(activity, showings=tuple(showings))

    with running(programme) as app:
        me = app.join(wishes=LUNCH)
        for id in draw.sample(programme.ids, 24):
            app.pick(me, id, "must")
        app.event.store.programmes.adopt(replace(programme, activities=tuple(map(halved, programme.activities))))
        app.event.refresh()
        app.ask("first read after a revision", me, "GET", "me")
        for id in draw.sample(programme.ids, 2):
            app.pick(me, id)
            app.pick(me, id, "must")
        app.look_at_offers(me, draw.sample(programme.ids, 2))
        return app.seconds


CASES = {"gen-con": gen_con, "posters": posters}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="|".join(CASES))
    names = parser.parse_args().cases or CASES
    os.environ["DAYWISE_MODEL"] = "none"
    like = ordinary_like()
    print(f"An ordinary like: {1000 * like:.1f} ms")
    worst = 0
    for name in names:
        for kind, seconds in CASES[name]().items():
            worst = max(worst, *seconds)
            figures = f"{1000 * max(seconds):.0f} ms, {max(seconds) / like:.0f} likes"
            print(f"  {name}, {kind}: {figures} (of {len(seconds)}; median {1000 * statistics.median(seconds):.0f} ms)")
    print(f"The worst request: {worst / like:.0f} likes (goal: at most {GOAL})")
    sys.exit(worst > GOAL * like)


if __name__ == "__main__":
    main()
