"""Versions, drafts, restarts, marks, restores and picks in any order, against a model of what was acknowledged."""

import random
from copy import deepcopy
from dataclasses import dataclass, field, replace

import pytest
from builders import activity, programme, showing

from daywise.programme import Pick
from daywise.service.organising.doors import mark_showing
from daywise.service.organising.moves import Placement, try_moves
from daywise.store import Account, backup, restore
from daywise.store.organisers import CONTROLS

TITLES = ["Bees", "Comets", "Knots", "Moss", "Owls", "Pots", "Salt", "Tides", *["Lightning Talks"] * 3]
ROOMS = ["Barn", "Dome", "Loft"]
STEPS = 70


def talk(number, id, room, late):
    """Only its link tells which talk it really is, and matching never looks at links."""
    span = f"{8 + number}:{late:02}-{8 + number}:{late + 30}"
    return activity(id, showing(span, room), title=TITLES[number], block=f"Track {number}", link=f"talk:{number}")


def rooms_of(version):
    return {one.link: one.showings[0].room for one in version.activities}


@dataclass
class Live:
    """What going back brings back."""

    file: object
    moves: dict = field(default_factory=dict)  # rooms by link
    seats: int | None = None


@dataclass
class Model:
    """What a restore brings back."""

    live: Live
    started_with: object
    states: dict = field(default_factory=dict)  # the model and the programme, by entry
    waiting: dict = field(default_factory=dict)  # files by origin
    draft: dict = field(default_factory=dict)
    picks: dict = field(default_factory=dict)  # links by id
    marks: dict = field(default_factory=dict)  # slots by id


class Run:
    def __init__(self, store, folder, seed):
        self.store, self.folder, self.random = store, folder, random.Random(seed)
        first = programme(*(talk(k, str(k), ROOMS[k % 3], 0) for k in range(len(TITLES))))
        store.programmes.adopt(first)
        self.model = Model(Live(first), first)
        self.attendee = store.accounts.create(Account())[0].id
        self.saved = None
        self.check()

    def file(self):
        numbers = self.random.sample(range(8), self.random.choice([6, 7, 8, 8]))
        numbers += self.random.sample(range(8, 11), self.random.randint(0, 3))
        ids = self.random.sample(range(20), len(numbers)) if self.random.random() < 0.5 else numbers

        def entry(number, id):
            room = ROOMS[(number + (self.random.random() < 0.15)) % 3]
            return talk(number, str(id), room, self.random.choice([0, 0, 0, 15]))

        return programme(*map(entry, numbers, ids))

    def any_talk(self):
        return self.random.choice(self.programme.activities)

    def proposal(self, origin):
        return next((one for one in self.store.proposals.all() if one.origin == origin), None)

    def took(self, file):
        live = self.model.live
        live.file = file
        live.moves = {link: room for link, room in live.moves.items() if rooms_of(file).get(link) != room}

    def do_upload(self):
        self.model.waiting["upload"] = file = self.file()
        self.store.proposals.offer(file, "upload")

    def do_poll(self):
        file = self.file()
        _, waits = self.store.proposals.submit(file, "url", trusted=True)
        self.model.waiting["url"] = file
        if not waits:
            self.took(self.model.waiting.pop("url"))

    def do_restart_with_the_same_file(self):
        title = self.random.choice(["", "Gala", "Fair"])
        self.store.programmes.adopt(self.model.started_with, title=title)
        assert self.store.programmes.current().programme.activities == self.programme.activities

    def do_restart_with_another_file(self):
        self.model.started_with = self.model.waiting["start"] = file = self.file()
        self.store.programmes.adopt(file)
        if not self.proposal("start"):
            self.took(self.model.waiting.pop("start"))

    def do_decide_on_a_version(self):
        if self.model.waiting:
            origin = self.random.choice(sorted(self.model.waiting))
            file = self.model.waiting.pop(origin)
            if self.random.random() < 0.7:
                self.store.proposals.apply(self.proposal(origin).id)
                self.took(file)
            else:
                self.store.proposals.discard(self.proposal(origin).id)

    def do_try_a_move(self):
        one = self.any_talk()
        if one.link not in self.model.draft:
            self.model.draft[one.link] = room = self.random.choice(sorted({*ROOMS} - {one.showings[0].room}))
            try_moves(self.store, [Placement(one.showings[0].id, room)])

    def do_decide_on_the_draft(self):
        if not self.model.draft:
            return
        if self.random.random() < 0.8:
            self.store.proposals.apply(self.proposal("draft").id)
            left = {operation.title for operation in self.store.proposals.draft().operations}
            rooms = rooms_of(self.store.programmes.current().programme)
            for link, room in self.model.draft.items():
                if rooms.get(link) == room:
                    self.model.live.moves[link] = room
                else:
                    assert TITLES[int(link[5:])] in left
            self.took(self.model.live.file)
        if draft := self.proposal("draft"):
            self.store.proposals.discard(draft.id)
        self.model.draft = {}

    def do_set_seats(self):
        self.model.live.seats = seats = self.random.randint(1, 500)
        self.store.programmes.edit(lambda edits, _: replace(edits, rooms={"Barn": {"capacity": seats}}))

    def do_mark(self):
        [marked] = self.any_talk().showings
        mark_showing(self.store, self.programme, marked.id, full=True)
        self.model.marks[marked.id] = marked

    def do_pick(self):
        account = self.store.accounts.get(self.attendee)
        chosen = {one.id: one.link for one in (self.any_talk(), self.any_talk())}
        self.store.accounts.save(account, replace(account, picks={**account.picks, **{id: Pick(id) for id in chosen}}))
        self.model.picks = chosen | self.model.picks

    def do_go_back(self):
        number = self.random.choice(sorted(self.model.states))
        self.store.proposals.offer_way_back(number)
        self.store.proposals.apply(self.proposal("back").id)
        live, earlier = self.model.states[number]
        self.model.live = replace(live, moves=dict(live.moves))
        assert self.store.programmes.current().programme == earlier

    def do_back_up_or_restore(self):
        if self.saved:
            restore(self.folder / "backup", self.store.url, replace=True)
            (self.folder / "backup").unlink()
            self.model, self.saved = self.saved, None
        elif self.random.random() < 0.5:
            backup(self.store.url, self.folder / "backup")
            self.saved = deepcopy(self.model)

    def check(self):
        model, live = self.model, self.model.live
        edition, state = self.store.programmes.current(), self.store.programmes.state()
        self.programme = now = edition.programme
        assert now == state.replay.programme

        # The last version is live, and each move holds or is shown as a conflict.
        listed = {one.link: one.showings[0] for one in live.file.activities}
        conflicts = {conflict.operation.target for conflict in state.replay.conflicts}
        assert sorted(one.link for one in now.activities) == sorted(listed)
        for one in now.activities:
            [shown] = one.showings
            assert shown.opens == listed[one.link].opens
            if one.link in live.moves and shown.id not in conflicts:
                assert shown.room == live.moves[one.link]
            else:
                assert shown.room == listed[one.link].room
        assert next((room.capacity for room in now.rooms if room.name == "Barn"), None) == live.seats
        assert {one.origin for one in self.store.proposals.all()} - {"draft"} == set(model.waiting)
        assert len(self.store.proposals.draft().operations) == len(model.draft)

        # A pick means its own talk whenever that is on, and never another.
        assert set(self.store.accounts.get(self.attendee).picks) == set(model.picks)
        ids = {one.link: one.id for one in now.activities}
        for id, link in model.picks.items():
            assert ids[link] == id if link in ids else id in edition.cancelled and id not in now.index

        model.marks = {id: was for id, was in model.marks.items() if id in now.showings and now.showings[id][1] == was}
        assert set(CONTROLS.get(self.store.documents).full) == set(model.marks)
        [last] = self.store.programmes.history(limit=1)
        model.states.setdefault(last.number, (replace(live, moves=dict(live.moves)), replace(now)))


@pytest.mark.parametrize("seed", range(3))
def test_nothing_acknowledged_is_lost_and_no_pick_changes_its_activity(store, tmp_path, seed):
    run = Run(store, tmp_path, seed)
    actions = [name for name in sorted(dir(run)) if name.startswith("do_")]
    for name in run.random.choices(actions, k=STEPS):
        print(name)
        getattr(run, name)()
        run.check()
