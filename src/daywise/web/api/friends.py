"""Friends see each other's visits, by share link, and nothing more: no picks, reasons or appointments."""

from dataclasses import replace

from fastapi import APIRouter, HTTPException, Response

from daywise.programme import Attendee, Level, Pick, Wishes
from daywise.service.documents import moment, stop, visit_json
from daywise.service.plans import Agenda
from daywise.service.schemas import Friend, Together
from daywise.service.wishes import applicable
from daywise.store import Account, Kind
from daywise.web.api.inputs import Group, Shared
from daywise.web.api.session import Caller, Calling, Visiting, answer

router = APIRouter(prefix="/api", tags=["friends"])


@router.post("/shared", response_model=Friend)
def shared(caller: Visiting, body: Shared) -> Response:
    """The plan behind a share link. It is a POST only to keep the token out of the URL."""
    return answer(_friend(caller.agenda(_sharer(caller, body.token))))


@router.get("/me/friends", response_model=list[Friend])
def friends(caller: Calling) -> Response:
    """Where the friends that the attendee follows will be."""
    return answer([_friend(agenda) for agenda in _followed(caller, caller.account())])


@router.post("/me/friends", status_code=204)
def follow(caller: Calling, body: Shared) -> None:
    """Follows a share link, until its owner revokes it."""
    caller.store.tokens.follow(caller.account().id, _sharer(caller, body.token).id, body.token)


@router.delete("/me/friends/{id}", status_code=204)
def unfollow(caller: Calling, id: int) -> None:
    """Stops following a friend."""
    me = caller.account().id
    if id in caller.store.tokens.friends(me):
        caller.store.tokens.unfollow(me, id)


@router.post("/me/together", response_model=Together)
def together(caller: Calling, body: Group) -> Response:
    """One plan for the attendee and these friends, under the attendee's wishes. Nothing is changed.

    A friend's taste is taken from their shared visits alone, so the result gives away no private pick.
    """
    mine = caller.agenda()
    programme, wishes = mine.programme, applicable(mine.programme, mine.account.wishes)
    group = [friend for friend in _followed(caller, mine.account) if friend.account.id in body.friends]
    if len(group) < len(set(body.friends)):
        raise HTTPException(404, "You do not follow all of these friends.")
    me = mine.account.attendee(programme)
    members = [replace(me, picks=tuple(map(_as_a_wish, me.picks)))]
    for friend in group:
        planned = dict.fromkeys(visit.activity.id for visit in friend.visits)
        members.append(Attendee(f"friend {friend.account.id}", picks=tuple(map(Pick, planned))))
    plan = mine.live.guide.plan_together(members, _from_today(wishes, mine))
    visits = [visit_json(programme, visit) for visit in plan.visits]
    names = ["You", *(_friend(friend)["name"] for friend in group)]
    joint: Together = {
        "visits": [{**stop(v), "opens": v["opens"]} for v in visits if not mine.now or moment(v["start"]) >= mine.now],
        "shares": [(name, float(plan.shares[member.id])) for name, member in zip(names, members, strict=True)],
    }
    return answer(joint)


def _as_a_wish(pick: Pick) -> Pick:
    """A must-go binds its owner, not their friends."""
    return replace(pick, level=Level.LIKE) if pick.level is Level.MUST else pick


def _from_today(wishes: Wishes, agenda: Agenda) -> Wishes:
    if agenda.now is None:
        return wishes
    today = agenda.programme.clock.day_of(agenda.now)
    return replace(
        wishes, days=tuple(day for day in wishes.days or agenda.programme.days if day >= today) or wishes.days
    )


def _sharer(caller: Caller, token: str) -> Account:
    if (account := caller.store.accounts.find(token, Kind.SHARE)) is None:
        raise HTTPException(404, "This link has been revoked, or was not copied whole.")
    return account


def _followed(caller: Caller, account: Account) -> list[Agenda]:
    found = map(caller.store.accounts.get, caller.store.tokens.friends(account.id))
    return [caller.agenda(friend) for friend in found if friend]


def _friend(agenda: Agenda) -> Friend:
    return {
        "id": agenda.account.id,
        "name": agenda.account.name or "A friend",
        "visits": list(map(stop, agenda.stored)),
    }
