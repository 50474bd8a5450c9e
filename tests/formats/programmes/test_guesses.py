"""Repeats, drop-ins and filler, which files rarely state."""

import pytest
from samples import event, frab


def test_unrelated_entries_with_one_id_stay_apart(read):
    programme = read(frab(event("Soil"), event("Stars", "12:00")))
    assert [activity.title for activity in programme.activities] == ["Soil", "Stars"]
    assert programme.ids[0] == "1" != programme.ids[1]


@pytest.mark.parametrize(
    ("title", "second_id", "people", "activities"),
    [
        ("Soil", "1", ("", ""), 1),
        ("Soil", "2", ("", ""), 1),
        ("Soil", "2", ("Ada", "Ada"), 1),
        ("Soil", "2", ("Ada", "Bo"), 2),
        ("Lightning talks", "2", ("", ""), 2),
        ("Welcome", "2", ("Ada", "Ada"), 2),
    ],
)
def test_only_true_repeats_become_one_activity(title, second_id, people, activities, read):
    first, second = (f"<persons><person>{name}</person></persons>" for name in people)
    programme = read(frab(event(title, more=first), event(title, "14:00", id=second_id, more=second)))
    assert len(programme.activities) == activities


@pytest.mark.parametrize(
    ("title", "duration", "drop_in"),
    [
        ("Photography exhibition", "08:00", True),
        ("Laser cutter drop-in", "01:30", True),
        ("Soldering workshop", "08:00", False),
        ("Catan tournament", "08:00", False),
        ("How to curate an exhibition", "01:00", False),
    ],
)
def test_drop_ins_are_guessed(title, duration, drop_in, read):
    assert read(frab(event(title, duration=duration))).activities[0].showings[0].drop_in == drop_in


def test_the_guess_can_be_overridden_by_category_and_by_activity(read):
    track = "<track>Craft</track>"
    text = frab(*(event(title, duration="08:00", id=title, more=track) for title in ("Felt workshop", "Clay gallery")))
    programme = read(text, drop_in=["craft=45"], whole=["clay"])
    assert [activity.showings[0].duration.seconds // 60 for activity in programme.activities] == [45, 480]


FILLER = ["Coffee break", "Registration desk", "Lunch", "Room closed", "Hudson Room Unavailable Until 3 pm", "TBA"]
FILLER += ["Board Game Library Closed"]
FILLER += ["Theme: Formal Night", "Registration & Check-In", "[CANCELLED] Kites", "Mittagspause", "Keynote: TBD"]
TALKS = ["Breaking TLS", "Image registration", "Closed-loop control", "Badge Talk", "No free lunch", "The Doors"]
TALKS += ["Case Closed", "Beating the deadline"]
TALKS += ["Coffee roasting at home", "Break the monolith", "Why your request was cancelled", "Theme parks"]


@pytest.mark.parametrize("title", FILLER + TALKS)
def test_filler_is_read_and_marked(title, read):
    assert read(frab(event(title.replace("&", "&amp;")))).activities[0].filler == (title in FILLER)
