"""What counts as demand for an activity."""

from daywise.programme import Attendee, Level


def wants(person: Attendee) -> list[str]:
    """The ids of the activities that the person has picked at any level but `skip`."""
    return [id for id, level in person.levels.items() if level != Level.SKIP]
