"""An offer is an edit whose plan has been tried. Taking it gives exactly what it showed, or is refused.

Nothing is stored: an offer's token holds the edit, and a digest of what came of it.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from hashlib import blake2b

import orjson
from pydantic import TypeAdapter

from daywise.formats.plans.records import Stop, stop
from daywise.programme import Appointment, Break, ConflictError, DaywiseError, Pick, Wishes
from daywise.programme.messages import Message
from daywise.service.attending.messages import NotAnOffer, OfferLapsed
from daywise.service.attending.picking import set_picks
from daywise.service.attending.plans import PlanService
from daywise.service.attending.reports import Difference
from daywise.store import Account

DIGEST_BYTES = 9


@dataclass(frozen=True, slots=True)
class Edit:
    """Picks to set, with the breaks and appointments that give way to them; or the id of a joint plan to join.

    The first pick is of what the attendee wants. The others make room for it.
    """

    picks: Mapping[str, Pick] = field(default_factory=dict)
    breaks_off: tuple[tuple[Break, date], ...] = ()
    cancelling: tuple[Appointment, ...] = ()
    joint: str = ""

    def applied_to(self, wishes: Wishes) -> Wishes:
        breaks = []
        for pause in wishes.breaks:
            days = {day for other, day in self.breaks_off if other == pause}
            breaks.append(replace(pause, except_days=tuple(sorted({*pause.except_days, *days}))))
        appointments = tuple(own for own in wishes.appointments if own not in self.cancelling)
        return replace(wishes, breaks=tuple(breaks), appointments=appointments)


@dataclass(frozen=True, slots=True)
class Offer:
    """`visit` is the one that it is about, and `price` what the attendee gives up for it beyond visits."""

    token: str
    difference: Difference
    visit: Stop | None = None
    price: tuple[Message, ...] = ()


_EDIT = TypeAdapter(Edit)


def tried(plans: PlanService, edit: Edit, price: tuple[Message, ...] = ()) -> Offer:
    """The offer of an edit of picks. Raises ConflictError if it cannot be made."""
    activity_id = next(iter(edit.picks))
    after = plans.of(_picked(plans, edit))
    offer = offer_of(plans, edit, after)
    arrived = [*offer.difference.came, *(move.now for move in offer.difference.moved)]
    visit = next((stop(one) for one in (*arrived, *after.stored_visits) if one["activity"] == activity_id), None)
    return replace(offer, visit=visit, price=price)


def offer_of(plans: PlanService, edit: Edit, after: PlanService) -> Offer:
    """The offer of an edit that has led to `after`."""
    difference = Difference.between(plans.stored_visits, after.stored_visits)
    content = _digest(plans, edit, difference) + _EDIT.dump_json(edit, exclude_defaults=True)
    return Offer(urlsafe_b64encode(content).decode(), difference)


def take(plans: PlanService, token: str, join: Callable[[PlanService, str], Account]) -> Account:
    """Tries the offer again. Raises ConflictError unless that does what it showed, or has been done already."""
    try:
        content = urlsafe_b64decode(token)
        edit = _EDIT.validate_json(content[DIGEST_BYTES:])
    except (ValueError, TypeError):
        raise DaywiseError(NotAnOffer()) from None
    if any(id != pick.activity or id not in plans.programme.index for id, pick in edit.picks.items()):
        raise ConflictError(OfferLapsed())
    account = join(plans, edit.joint) if edit.joint else _picked(plans, edit)
    sought = next(iter(edit.picks.values()), None)
    if account is plans.account and not (sought and plans.obstacle(sought)):
        return account
    difference = Difference.between(plans.stored_visits, plans.of(account).stored_visits)
    if _digest(plans, edit, difference) != content[:DIGEST_BYTES]:
        raise ConflictError(OfferLapsed())
    return account


def _picked(plans: PlanService, edit: Edit) -> Account:
    gives_way = edit.breaks_off or edit.cancelling
    return set_picks(plans, edit.picks, edit.applied_to(plans.wishes) if gives_way else None)


def _digest(plans: PlanService, edit: Edit, difference: Difference) -> bytes:
    """Of what the attendee was shown, and of the picks that would be overwritten."""
    overwritten = [plans.account.picks.get(id) for id in edit.picks]
    shown = [difference.came, difference.went, list(map(list, difference.moved)), overwritten]
    return blake2b(orjson.dumps(shown), digest_size=DIGEST_BYTES).digest()
