"""Ordinary steps in a row, none of which may lose another."""

import re
from dataclasses import replace

import pytest
from attending import PROGRAMME, levels, planned, set_clock
from builders import activity, at, programme, showing
from organising import as_csv

from daywise.changes.operations import AddActivity
from daywise.formats import read_programme
from daywise.guide import Guide
from daywise.programme import Clock, DaywiseError, Room
from daywise.programme.revisions import diff
from daywise.service.organising.reporting.previews import update_preview
from daywise.store import Edits, Store
from daywise.store.organisers import CONTROLS, Controls

BLANK = {"latitude": "", "longitude": "", "floor": "", "building": "", "capacity": ""}


def version(base=PROGRAMME, **changed):
    """With another showing for activities, by id; None cancels one."""
    kept = [one for one in base.activities if changed.get(one.id, True)]
    return replace(
        base, activities=tuple(replace(one, showings=(changed[one.id],)) if one.id in changed else one for one in kept)
    )


def live(store):
    return store.programmes.current().programme


def slot(store, id):
    [one] = live(store).activity(id).showings
    return one.room, f"{one.opens:%H:%M}"


def move(organiser, id, room, **fields):
    [first, *_] = live(organiser.event.store).activity(id).showings
    assert organiser.submit("moves", showing=first.id, room=room, **fields) is None


def seats(store):
    return {room.name: room.capacity for room in live(store).rooms}


def test_a_move_outlasts_versions_until_the_source_disagrees_and_is_then_settled(store, organiser):
    move(organiser, "piano", "C")
    move(organiser, "bread", "C")
    organiser.apply()
    store.programmes.revise(version(piano=showing("12:00-12:50", "A"), bread=None))
    assert slot(store, "piano") == ("C", "12:00")
    assert "Baking bread Moved to" in organiser.words("changes") and "no longer in" in organiser.words("changes")
    store.programmes.revise(version(piano=showing("12:00-12:50", "B")))
    assert (slot(store, "piano"), slot(store, "bread")) == (("B", "12:00"), ("C", "11:00"))
    assert "no longer apply: 1" in organiser.words("programme")
    conflict, other = organiser.fields("changes", "operation")
    organiser.submit("changes", operation=conflict, keep="")
    organiser.submit("changes", operation=other)
    assert (slot(store, "piano")[0], slot(store, "bread")[0]) == ("C", "A")
    assert "To settle" not in organiser.words("changes") and "has changed" in organiser.submit(
        "changes", operation=other
    )


def test_a_source_that_takes_changes_over_keeps_their_ids_and_is_followed_again(store, organiser):
    move(organiser, "piano", "C", start="2027-07-23T08:00", repeat="")
    move(organiser, "piano", "B", start="2027-07-23T19:00")
    organiser.apply()
    added = activity("mine", showing("20:00-21:00"), title="Fireworks")
    store.programmes.operate(lambda _: [AddActivity(added.id, added.title, added)])
    before = live(store)
    renumbered = programme(*(replace(one, id=f"x{k}") for k, one in enumerate(before.activities)))
    organiser.submit("programme", file=as_csv(renumbered))
    store.proposals.apply(store.proposals.all()[0].id)
    assert {id: one.showing.opens for id, one in live(store).showings.items()} == {
        id: one.showing.opens for id, one in before.showings.items()
    }
    assert set(live(store).ids) == set(before.ids) and not store.programmes.overlay().operations


def test_the_released_way_to_edit_rooms_keeps_moves(store, organiser):
    move(organiser, "piano", "C")
    organiser.apply()
    store.programmes.edit(lambda edits, programme: Edits(rooms={"A": {"capacity": 300}}))
    assert slot(store, "piano")[0] == "C" and seats(store)["A"] == 300


def test_a_mistake_is_taken_out_of_the_draft_or_moved_back(store, organiser):
    move(organiser, "piano", "C")
    move(organiser, "bread", "C")
    move(organiser, "choir", "B", cancel="")
    assert '<option value="C" selected' in organiser.page("programme?q=piano")
    move(organiser, "piano", "A")
    bread, _ = organiser.fields("preview", "operation")
    organiser.submit("draft", operation=bread)
    organiser.apply()
    assert live(store) == version(choir=None)


def test_a_restart_with_another_title_gives_a_new_name_and_nothing_else(store, organiser):
    store.programmes.revise(version(choir=None))
    for adopt, name in (({"title": "Gala"}, "Gala"), ({}, "Test")):
        store.programmes.adopt(PROGRAMME, **adopt)
        assert live(store) == replace(version(choir=None), title=name)
    store.programmes.adopt(replace(PROGRAMME, title="Fair"))
    assert live(store) == replace(version(choir=None), title="Fair")


@pytest.mark.parametrize(
    ("odd", "warning"),
    [
        (replace(PROGRAMME, activities=PROGRAMME.activities[:4]), "5 cancelled"),
        (replace(PROGRAMME, clock=Clock("Europe/Dublin")), "from UTC to Europe/Dublin"),
    ],
)
def test_a_restart_with_half_the_file_or_another_zone_waits(store, organiser, odd, warning):
    store.programmes.revise(version(choir=showing("16:00-16:50", "B")))
    before = live(store)
    store.programmes.adopt(odd, name="event.csv")
    assert live(store) == before and "start with event.csv" in organiser.words("programme")
    assert warning in organiser.words("preview")
    store.programmes.adopt(PROGRAMME)
    assert live(store) == before and not store.proposals.all()


def test_a_file_that_an_upgrade_reads_differently_replaces_no_later_version(store, monkeypatch):
    store.programmes.adopt(PROGRAMME, digest="bytes")
    store.programmes.revise(later := version(choir=None))
    reread = programme(*(replace(one, tags=("new guess",)) for one in PROGRAMME.activities), rooms=PROGRAMME.rooms)
    store.programmes.adopt(replace(reread, rooms=(Room("A", capacity=9),)), digest="bytes")
    assert live(store).activities == later.activities and seats(store)["A"] == 9 and not store.proposals.all()
    monkeypatch.setattr("daywise.store.programmes.starts.version", lambda _: "99")
    store.programmes.adopt(PROGRAMME)  # with no digest to tell by
    assert live(store).activities == later.activities and store.proposals.all()


def test_going_back_returns_picks_and_is_in_the_history(store, organiser, join):
    person = join("choir", "piano")
    organiser.submit("programme", file=as_csv(version(choir=None)))
    organiser.apply()
    assert (
        person.me
        and "2. The upload of new.csv" in organiser.words("history")
        and "1 cancelled" in organiser.words("history")
    )
    organiser.submit("history", entry="1")
    assert "choir" not in live(store).ids and "1 added" in organiser.words("preview")
    organiser.apply()
    assert live(store) == PROGRAMME and levels(person.me) == {"choir": "like", "piano": "like"}
    assert "3. Going back to entry 1" in organiser.words("history")
    assert "no entry 9" in organiser.submit("history", entry="9")


def test_everything_that_half_of_a_real_file_cancels_returns_under_its_own_id(data, tmp_path):
    whole = read_programme(data / "programmes" / "fosdem-2026.xml")
    store = Store(str(tmp_path / "event.db"))
    store.programmes.adopt(whole)
    store.programmes.adopt(replace(whole, activities=whole.activities[:399]))
    store.proposals.apply(store.proposals.all()[0].id)
    store.programmes.adopt(replace(whole, activities=tuple(replace(one, id=f"x{one.id}") for one in whole.activities)))
    assert live(store) == whole and not store.programmes.current().cancelled
    store.close()


def test_a_copied_file_with_old_guids_on_other_talks_is_another_event():
    def event(titles, person):
        talks = (
            activity(str(k), replace(showing(f"1{k}:00-1{k}:45"), uid=f"{k:032}"), title=title, people=(person,))
            for k, title in enumerate(titles)
        )
        return programme(*talks)

    with pytest.raises(DaywiseError, match="different events"):
        diff(event(["Knots for Kites", "Owl Calls"], "Ola"), event(["Tin Whistles", "Map Folding"], "Quin"))


def test_a_mark_is_for_one_showing_and_doors_lists_all_that_start_together(store, organiser):
    tables = [activity(f"g{k}", showing("10:00-12:00", "A"), title=f"Game {k}") for k in range(3)]
    store.programmes.revise(replace(PROGRAMME, activities=(*PROGRAMME.activities, *tables)))
    set_clock(organiser.event, "09:00")
    listed = organiser.fields("doors?q=game", "showing")
    assert len(listed) == 4
    organiser.submit("doors", showing=listed[1], full="yes")
    move(organiser, "bread", "A", start="2027-07-23T10:00")
    organiser.apply()
    assert [one.id for one in organiser.event.snapshot().full] == [listed[1]]


def in_rooms(**names):
    def renamed(one):
        return replace(one, showings=tuple(replace(s, room=names.get(s.room, s.room)) for s in one.showings))

    return programme(*map(renamed, PROGRAMME.activities))


def test_seats_follow_a_rooms_corrected_name_and_another_name_is_a_question(store, organiser):
    store.programmes.revise(in_rooms(A="Tamarind, Deck 11", B="Hall 1"))
    store.programmes.edit(lambda *_: Edits({"Tamarind, Deck 11": {"capacity": 80}, "Hall 1": {"capacity": 50}}))
    organiser.submit("programme", file=as_csv(in_rooms(A="Tamarind, Deck 12", B="Hall 2")))
    assert "“Tamarind, Deck 11” becomes “Tamarind, Deck 12”" in organiser.words("preview")
    organiser.apply()
    assert (seats(store)["Tamarind, Deck 12"], seats(store)["Hall 2"]) == (80, None)
    assert "Tamarind, Deck 11" not in seats(store) and "now in Hall 2" in organiser.words("changes")
    organiser.submit("changes", room="Hall 1", keep="")
    assert seats(store)["Hall 2"] == 50 and "Hall 1" not in seats(store)


def test_uploaded_rooms_are_matched_or_asked_about_and_a_place_can_be_removed(store, organiser):
    store.programmes.revise(in_rooms(A="World Stage, Deck 2, Forward", B="Pool, Aft", C="Pool, Midship"))
    assert organiser.submit("rooms", file=b"room,seats\nworld stage,700\n") is None
    assert seats(store)["World Stage, Deck 2, Forward"] == 700 and "world stage" not in seats(store)
    assert "Pool, Aft" in organiser.submit("rooms", file=b"room,seats\nPool,90\n") and "Pool" not in seats(store)
    assert organiser.submit("rooms", file=b"room,seats\nHotel,90\n", confirmed="names") is None
    assert organiser.fields("rooms", "remove") == ["Hotel"]
    organiser.submit("rooms", remove="Hotel")
    assert "Hotel" not in seats(store)


def test_a_position_far_from_the_other_rooms_is_a_question(store, organiser):
    organiser.submit("rooms", room="A", **BLANK | {"latitude": "38.9", "longitude": "-77.03"})
    far = BLANK | {"latitude": "38.9", "longitude": "77.03"}
    assert "minus sign" in organiser.submit("rooms", room="B", **far) and store.programmes.revision() == 2
    assert organiser.submit("rooms", room="B", confirmed="positions", **far) is None


def test_an_older_tab_saves_only_what_was_changed_in_it(store, organiser):
    organiser.submit("forecast", shown_expected="", expected="", steering="on")
    organiser.submit("forecast", shown_expected="", expected="900")
    assert (CONTROLS.get(store.documents).steering, CONTROLS.get(store.documents).expected) == (True, 900)
    organiser.submit("forecast", shown_expected="", expected="", shown_steering="")
    assert (CONTROLS.get(store.documents).steering, CONTROLS.get(store.documents).expected) == (False, 900)


def test_a_corrected_guess_outlasts_versions_and_can_be_taken_back(store, organiser):
    [first] = live(store).activity("bread").showings
    assert first.id in organiser.fields("details?activity=bread", "target")
    rows = {"target": ["bread", first.id, "bread"], "field": ["meal", "seats", "title"], "shown": ["", "", "Old"]}
    assert "seats" in organiser.submit("details", value=["lunch", "few", "Old"], **rows).lower()
    assert organiser.submit("details", value=["lunch", "12", "Old"], **rows) is None
    store.programmes.revise(version(bread=showing("12:00-12:50")))
    bread = live(store).activity("bread")
    assert (bread.title, bread.meal, bread.showings[0].seats, bread.showings[0].opens) == (
        "Baking bread",
        "lunch",
        12,
        at("12:00"),
    )
    assert "Baking bread" in organiser.words("details")
    organiser.submit("changes", operation=organiser.fields("changes", "operation")[-1])
    assert not live(store).activity("bread").meal


def test_ages_that_make_no_sense_are_refused_in_the_forms_own_words(store, organiser):
    rows = {"target": ["bread", "bread"], "field": ["min_age", "max_age"], "shown": ["", ""]}
    assert "Lowest age takes" in organiser.submit("details", value=["abc", ""], **rows)
    assert "nobody could go" in organiser.submit("details", value=["18", "12"], **rows)
    assert live(store).activity("bread").min_age is None
    assert organiser.submit("details", value=["12", "18"], **rows) is None
    assert "Lowest age: 12" in organiser.words("changes")


def test_a_price_for_one_showing_is_not_that_of_the_others(store, organiser):
    first, second = live(store).activity("bread").showings[0], showing("12:00-12:50", day=1)
    twice = [replace(one, showings=(first, second)) if one.id == "bread" else one for one in live(store).activities]
    store.programmes.revise(replace(live(store), activities=tuple(twice)))
    target = live(store).activity("bread").showings[1].id
    assert organiser.submit("details", target=target, field="price", shown="", value="12,50") is None
    bread = live(store).activity("bread")
    assert [bread.price_of(one) for one in bread.showings] == [0, 12.5]
    assert "On Sat 24 12:00" in organiser.words("changes")


def test_previews_before_is_the_forecast_and_swaps_leave_what_has_begun(store, organiser, join):
    for _ in range(5):
        join("piano", "drums")
        join("piano").ok("PATCH", "/api/me", wishes={"hours": [{"since": "13:00", "until": "18:00"}]})
    store.programmes.edit(lambda *_: Edits({"A": {"capacity": 1}, "B": {"capacity": 1}, "C": {"capacity": 99}}))
    move(organiser, "piano", "C")
    organiser.page("forecast")
    organiser.wait()
    short = re.search(r"(\d+) seats short", organiser.words("forecast"))[1]
    assert f"{short} →" in organiser.words("preview")
    assert "Jazz piano" in organiser.words("swaps")
    set_clock(organiser.event, "10:30")
    assert "Jazz piano" not in organiser.words("swaps") and "Jazz drums" in organiser.words("swaps")


def test_applying_while_the_preview_is_worked_out_logs_no_error(store, organiser, caplog):
    move(organiser, "piano", "C")
    update_preview(store, lambda: organiser.apply() or Guide(live(store)))
    assert not [record for record in caplog.records if record.exc_info]


def test_one_attendees_totals_are_hidden(organiser, join):
    join("piano", "drums", "bread")
    organiser.page("statistics")
    organiser.wait()
    head, row = (line.split(",") for line in organiser.page("figures/editions.csv").splitlines())
    cells = dict(zip(head, row, strict=True))
    assert (cells["attendees"], cells["picks"]) == ("", "")


def test_a_nul_in_an_id_or_a_title_can_be_stored_and_cancelled(store):
    odd = activity("a\0b", showing("20:00-21:00"), title="Odd\0one")
    store.programmes.adopt(replace(PROGRAMME, activities=(*PROGRAMME.activities, odd)))
    store.programmes.revise(PROGRAMME)
    assert store.programmes.current().cancelled == {"a~b": "Oddone"}


def test_a_like_that_gives_way_to_steering_says_so(store, organiser, join):
    people = [join("piano", "comets") for _ in range(2)]
    first, *_ = planned(people[0].me)
    [crowded] = live(store).activity(first).showings
    CONTROLS.put(store.documents, Controls(steering=True, crowded=(crowded.id,)))
    organiser.event.refresh()
    for person in people:
        plan = person.ok("POST", "/api/me/plan")["plan"]
        assert plan["visits"][0]["activity"] != first and plan["visits"][0]["steered"]
        assert [(one["activity"], "full" in one["reason"]) for one in plan["missed"]] == [(first, True)]
