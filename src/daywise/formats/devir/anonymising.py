"""Makes an organiser's export fit to share: without private attendees, and with pseudonyms for the rest."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from random import SystemRandom

from daywise.formats.files import Location
from daywise.formats.picks.pairs import ATTENDEE_HEADINGS
from daywise.formats.tables import read_table
from daywise.programme import Attendee, Crowd, Level, Pick, fold

# Only a plain no makes someone public: a mark that is not understood must not publish them.
_NOT_PRIVATE = ("", "no", "n", "false", "0", "public")
log = logging.getLogger(__name__)


def read_private(location: Location, *, listed: bool = True) -> set[str]:
    """The attendees that a table's column `private` marks or, without that column and if `listed`, all of them."""
    aliases = {"attendee": ATTENDEE_HEADINGS, "private": "isprivate"}
    table = read_table(location, ("attendee",), ("private",), aliases)
    if "private" not in table:
        return set(table.text("attendee") if listed else ())
    marks = zip(table.text("attendee"), table.text("private"), strict=True)
    return {name for name, mark in marks if fold(mark) not in _NOT_PRIVATE}


def anonymised(editions: Sequence[Crowd], private: Iterable[str] = ()) -> tuple[Crowd, ...]:
    """The editions without the private attendees, and with a pseudonym for each other one, the same in all editions.

    Pseudonyms are dealt at random and no key is kept, so nothing leads back from one, or links two builds. What people
    typed or skipped is dropped, and rows are sorted, since their order would tell who signed up when.
    """
    hidden = set(map(fold, private))
    everyone = {name for edition in editions for name in edition.attendees}
    if unknown := sorted(hidden - set(map(fold, everyone))):
        log.warning(f"{len(unknown):,} private attendees have no picks; check the spelling of {', '.join(unknown[:3])}")
    public = [name for name in everyone if fold(name) not in hidden and fold(name) != "private"]
    SystemRandom().shuffle(public)
    pseudonyms = {name: f"user{number:06}" for number, name in enumerate(public, 1)}

    crowds = []
    for edition in editions:
        people = [_disguised(person, pseudonyms) for person in edition if person.id in pseudonyms]
        people.sort(key=lambda person: person.id)
        crowds.append(Crowd.of(edition.programme, people))
    return tuple(crowds)


def _disguised(person: Attendee, pseudonyms: Mapping[str, str]) -> Attendee:
    liked = sorted(activity for activity, level in person.levels.items() if level is not Level.SKIP)
    friends = sorted(pseudonyms[friend] for friend in person.friends if friend in pseudonyms)
    return Attendee(pseudonyms[person.id], picks=tuple(map(Pick, liked)), friends=tuple(friends))
