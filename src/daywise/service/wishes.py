"""Stored wishes outlive the programme that they were made for."""

from dataclasses import replace

from daywise.programme import Programme, Wishes


def applicable(programme: Programme, wishes: Wishes) -> Wishes:
    """The wishes without the rooms, days and cohort that a revision has taken away."""
    rooms = {room.name for room in programme.rooms}
    return replace(
        wishes,
        days=tuple(day for day in wishes.days if day in programme.by_day),
        hours=tuple(hours for hours in wishes.hours if hours.day is None or hours.day in programme.by_day),
        cohort=wishes.cohort if wishes.cohort in programme.cohorts else "",
        start=wishes.start if wishes.start in rooms else "",
        end=wishes.end if wishes.end in rooms else "",
        appointments=tuple(own if own.room in rooms else replace(own, room="") for own in wishes.appointments),
    )
