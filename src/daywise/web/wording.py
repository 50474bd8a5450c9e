"""The one place where the web layer puts messages into words, in the language of the request."""

from collections.abc import Iterator
from datetime import date, datetime

from daywise.formats.plans.records import Stop
from daywise.programme.messages import Message, sentence
from daywise.service.attending.reports import Difference
from daywise.store.attendees.replanning import Change
from daywise.web import languages, messages


def phrase(message: Message) -> str:
    """As it is written: for a label, or a part of a sentence."""
    return languages.current().phrase(message)


def phrase_in(message: Message, code: str) -> str:
    """Outside any request, in the language with this code."""
    return languages.language(code).phrase(message)


def full_sentence(message: Message) -> str:
    """With a capital and a full stop."""
    return sentence(phrase(message))


def break_name(title: str) -> str:
    """The names that Daywise gives are stored in English. Any other is the attendee's own."""
    given = (messages.UnnamedBreak(), messages.LunchBreak())
    return next((phrase(name) for name in given if str(name) == title), title)


def difference_in_words(difference: Difference) -> list[str]:
    """A sentence for each visit that came, went or moved."""
    said: list[Message] = [messages.VisitCame(visit["title"], _day_and_time(visit)) for visit in difference.came]
    said += (messages.VisitWent(visit["title"], _day_and_time(visit)) for visit in difference.went)
    said += (_move(was, now) for was, now in difference.moved)
    return list(map(full_sentence, said))


def _move(was: Stop, now: Stop) -> Message:
    if was["day"] != now["day"]:
        return messages.VisitShifted(now["title"], _day_and_time(was), _day_and_time(now))
    if (was["start"], was["end"]) == (now["start"], now["end"]):
        return messages.VisitRelocated(now["title"], was["room"], now["room"])
    return messages.VisitShifted(now["title"], _hours(was), _hours(now))


def change_in_words(change: Change) -> str:
    """What a revision did to a visit, to go under its title."""
    return " ".join(map(full_sentence, _change_messages(change)))


def _change_messages(change: Change) -> Iterator[Message]:
    kind = change["kind"]
    was = change["was"]
    now = change["now"]
    if kind == "reopened":
        yield messages.RoomReopened()
    elif kind == "restored":
        yield messages.VisitRestored(_day_and_time(now)) if now else messages.RestoredOutsidePlan()
    elif was is None:
        yield messages.LikeCancelled()
    elif kind == "cancelled":
        yield messages.VisitCancelled(_day_and_time(was))
        if now:
            yield messages.VisitRebooked(_day_and_time(now))
    elif now is None:
        yield _LEFT_THE_PLAN[kind]
    else:
        if kind != "moved":
            before = _hours(was) if now["day"] == was["day"] else _day_and_time(was)
            yield messages.VisitRetimed(_day(now), _hours(now), before)
        if now["room"] != was["room"]:
            yield _room_change(was["room"], now["room"])


_LEFT_THE_PLAN = {
    "displaced": messages.VisitDisplaced(),
    "moved": messages.VisitMovedOutOfReach(),
    "retimed": messages.VisitRetimedOutOfReach(),
}


def _room_change(old: str, new: str) -> Message:
    if not old:
        return messages.RoomAnnounced(new)
    return messages.RoomChanged(new, old) if new else messages.RoomWithdrawn(old)


def _day(stop: Stop) -> Message:
    day = date.fromisoformat(stop["day"])
    is_after_midnight = datetime.fromisoformat(stop["start"]).date() != day
    label = messages.DayLabel(day)
    return messages.NightLabel(label) if is_after_midnight else label


def _day_and_time(stop: Stop) -> Message:
    return messages.DayAndTimeLabel(_day(stop), datetime.fromisoformat(stop["start"]))


def _hours(stop: Stop) -> Message:
    return messages.HoursLabel(datetime.fromisoformat(stop["start"]), datetime.fromisoformat(stop["end"]))
