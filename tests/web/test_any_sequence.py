"""Random actions, revisions and steps of the clock, with the app's promises checked after each."""

import random
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

import pytest
from attending import Person, differences, set_clock, shown
from builders import activity, at, showing

from daywise.formats.plans.stored import load_plan, plan_of
from daywise.planning.check import faults
from daywise.programme import Clock, Programme, Room
from daywise.store import Store
from daywise.web import Event, create_app

STEPS = 40
LUNCH = {"since": "12:00", "until": "14:00", "minutes": 30}
ROOMS = (Room("A", building="Hall"), Room("B", building="Hall"), Room("C", building="Barn"))
moment = datetime.fromisoformat


def random_showing(rng, day):
    room = rng.choice("ABC")
    hour = rng.choice([9, 10, 11, 12, 13, 14, 15, 16, 24])
    if rng.random() < 0.15 and hour < 24:
        return showing(f"{hour}:00-{hour + 3}:00", room, 30, day)
    start = rng.choice([0, 0, 15, 30])
    return showing(f"{hour}:{start}-{hour}:{start + rng.choice([25, 50])}", room, day=day)


def random_programme(rng):
    """Three days with repeats and drop-ins. The day changes at 02:00, soon after the last showings."""
    activities = []
    for number in range(36):
        days = rng.sample(range(3), rng.choice([1, 1, 2, 3]))
        title = f"{rng.choice(['Jazz', 'Stars', 'Bread'])} {number}"
        activities.append(activity(f"a{number}", *(random_showing(rng, day) for day in days), title=title))
    return Programme("Test", Clock("UTC", day_change=time(2)), tuple(activities), rooms=ROOMS)


def choices(me):
    """The picks, less what follows the programme."""
    return {pick["activity"]: (pick["level"], pick["daily"], pick["except_days"]) for pick in me["picks"]}


def over(me, now, part="visits"):
    return [(one["title"], one["start"], one["end"]) for one in me["plan"][part] if moment(one["end"]) <= now]


class Walk:
    """Each action returns the answer, if there is one, and the ids of the picks that it may change."""

    def __init__(self, seed, store):
        self.rng = random.Random(seed)
        store.programmes.adopt(random_programme(self.rng))
        self.event = Event(store, at("07:00", -1) - datetime.now(UTC))
        self.original = self.programme
        self.person = Person(create_app(self.event), interests=["jazz"], wishes={"breaks": [LUNCH]})
        self.me = self.person.me
        self.taken = 0

    @property
    def programme(self):
        return self.event.snapshot().programme

    def ahead(self):
        return [visit for visit in self.me["plan"]["visits"] if moment(visit["start"]) > self.event.now()]

    def take(self, offers):
        if not offers:
            return None, set()
        offer = self.rng.choice(offers)
        me = self.person.take(offer)
        assert shown(me["report"]) == shown(offer)
        assert any(offer["visit"].items() <= visit.items() for visit in me["plan"]["visits"])
        self.taken += 1
        named = {stop["activity"] for stop in (offer["visit"], *offer["went"])}
        return me, named | {pick["activity"] for pick in me["picks"] if pick["title"] in offer["label"]}

    def pick(self):
        one = self.rng.choice(self.programme.activities)
        pick = {"activity": one.id, "level": self.rng.choice(["like", "like", "must", "must", "skip", None])}
        pick |= self.rng.choice([{}, {"daily": True}, {"showing": self.rng.choice(one.showings).id}])
        answer = self.person.post("/api/me/picks", json={"picks": [pick]})
        if answer.status_code == 409:
            assert self.person.me["version"] == self.me["version"]
            return self.take(answer.json()["ways_out"])
        return answer.json(), {one.id}

    def skip(self):
        for visit in self.rng.sample(self.ahead(), min(len(self.ahead()), 1)):
            pick = {"activity": visit["activity"], "level": "skip", "day": visit["day"]}
            return self.person.ok("POST", "/api/me/picks", picks=[pick]), {visit["activity"]}
        return None, set()

    def swap_or_fill(self):
        ahead = self.ahead()
        if len(ahead) < 2:
            return None, set()
        number = self.rng.randrange(len(ahead) - 1)
        visit = ahead[number]
        swap = {"since": visit["start"], "until": visit["end"], "replacing": visit["showing"]}
        gap = {"since": visit["end"], "until": ahead[number + 1]["start"]}
        return self.take(self.person.get("/api/me/alternatives", params=self.rng.choice([swap, gap])).json())

    def add(self):
        preview = self.person.ok("GET", f"/api/me/preview?activity={self.rng.choice(self.programme.ids)}")
        return self.take([offer for offer in (preview["like"], preview["must"], *preview["ways_out"]) if offer])

    def late(self):
        if not self.event.snapshot().overview.is_under_way(self.event.now()):
            return None, set()
        minutes = self.rng.choice([10, 40])
        return self.person.ok("POST", "/api/me/late", minutes=minutes, room=self.rng.choice(["", "C"])), set()

    def full(self):
        if not self.ahead() or not self.event.snapshot().overview.is_under_way(self.event.now()):
            return None, set()
        first = self.ahead()[0]["activity"]
        visit = next(
            one
            for one in self.me["plan"]["visits"]
            if one["activity"] == first and moment(one["end"]) > self.event.now()
        )
        me = self.person.ok("POST", "/api/me/full", activity=first)
        if me["report"]["step"] and (fallback := visit["fallback"]):
            assert (fallback["showing"], fallback["start"]) in [
                (one["showing"], one["start"]) for one in me["plan"]["visits"]
            ]
        return me, set()

    def settings(self):
        change = self.rng.choice([{"name": f"N{self.rng.random()}"}, {"consent": not self.me["consent"]}])
        return self.person.ok("PATCH", "/api/me", **change), set()

    def revise(self):
        """Cancels something that is still ahead, moves it, or puts it back as it was."""
        now = self.event.now()
        activities = {one.id: one for one in self.programme.activities}
        one = self.rng.choice(self.original.activities)
        moved = replace(random_showing(self.rng, 2), id=one.showings[-1].id)
        showings = (*one.showings, moved, *activities.get(one.id, one).showings)
        if all(showing.opens > now for showing in showings):
            activities[one.id] = self.rng.choice([None, one, replace(one, showings=(*one.showings[:-1], moved))])
            self.event.store.programmes.revise(
                replace(self.original, activities=tuple(filter(None, activities.values())))
            )
            self.event.refresh()
        return None, set()

    def wait(self):
        self.event.shift += timedelta(minutes=self.rng.choice([7, 35, 90, 240, 900]))
        return None, set()

    def step(self):
        before = self.me
        actions = [self.pick] * 3 + [self.swap_or_fill, self.add, self.wait, self.revise, self.full] * 2
        answer, asked = self.rng.choice([*actions, self.skip, self.late, self.settings])()
        self.me = me = self.person.me
        now = self.event.now()

        self.check_feasible()
        for part in ("visits", "breaks"):
            assert over(me, now, part) == over(before, now, part)
        changed = {id for id in choices(before).keys() | choices(me) if choices(before).get(id) != choices(me).get(id)}
        assert changed <= asked
        for change in me["changes"]:
            assert change["now"] is None or any(change["now"].items() <= one.items() for one in me["plan"]["visits"])
        if answer:
            self.check_report(before, answer)

    def check_report(self, before, answer):
        report = answer["report"]
        assert shown(report) == differences(before, answer)
        for stop in (*report["came"], *report["went"], *(move["now"] for move in report["moved"])):
            assert any(f"“{stop['title']}”" in line for line in report["lines"])
        if report["step"] and self.rng.random() < 0.3:
            self.me = self.person.ok("POST", "/api/me/undo", step=report["step"])
            for name in ("plan", "picks", "wishes", "name", "consent"):
                assert self.me[name] == before[name]

    def check_feasible(self):
        """What is still ahead can be walked. A delay may have cost today's break."""
        account = self.event.store.accounts.get(1)
        plan = plan_of(self.programme, "", load_plan(account.plan))
        now = self.event.now()
        today = self.programme.clock.day_of(now)
        ahead = replace(
            plan,
            visits=tuple(visit for visit in plan.visits if visit.end > now),
            breaks=tuple(pause for pause in plan.breaks if pause.start > now),
        )
        attendee = account.attendee(self.programme)
        daily = replace(attendee, picks=tuple(replace(one, level="like") for one in attendee.picks if one.daily))
        assert set(faults(ahead, self.programme, account.wishes, daily)) <= {f"a break is missing on {today}"}
        skipped = {id for id, level in attendee.levels.items() if level == "skip"}
        assert not skipped & {visit.activity.id for visit in ahead.visits}


@pytest.mark.parametrize("seed", range(4))
def test_the_app_keeps_its_word(seed, tmp_path):
    store = Store(str(tmp_path / "event.db"))
    walk = Walk(seed, store)
    for step in range(STEPS):
        if step == STEPS // 4:
            set_clock(walk.event, "08:50")
        walk.step()
    store.close()
    assert walk.taken
