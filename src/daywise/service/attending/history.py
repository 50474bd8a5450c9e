"""An action happens once, and can be undone."""

from collections.abc import Mapping
from dataclasses import replace

from daywise.formats.plans.messages import decode, encode
from daywise.formats.plans.stored import load_plan, visits_of
from daywise.programme import ConflictError, DaywiseError, Pick
from daywise.programme.messages import Message
from daywise.service.attending import notices
from daywise.service.attending.messages import LaterStepFirst, StepForgotten
from daywise.service.attending.past import ended
from daywise.service.attending.plans import PlanService, following_showings
from daywise.service.attending.reports import Difference
from daywise.service.attending.situation import has_begun
from daywise.service.messages import NothingToUndo
from daywise.store import Account, Accounts
from daywise.store.attendees.history import Step, Undo

MAX_STEPS = 10
"""Each keeps a whole plan."""
MAX_REQUESTS = 20
"""A client repeats a request soon, or at the latest when it is back online, before it sends others."""


def merged_picks(picks: Mapping[str, Pick], edits: Mapping[str, Pick | None]) -> dict[str, Pick]:
    """An edit of None removes a pick. They are in the order of their ids, as the store gives them."""
    return {id: pick for id, pick in sorted({**picks, **edits}.items()) if pick}


def as_step(plans: PlanService, new: Account, about: Message) -> Account:
    """`new`, with what it takes to return from it; or the account as it is, if the attendee would see no difference."""
    old = plans.account
    if not old.plan:  # a first plan cannot be undone
        return new
    if replace(new, plan=old.plan) == old and not Difference.between(plans.stored_visits, plans.of(new).stored_visits):
        return old
    touched = (id for id in old.picks.keys() | new.picks.keys() if old.picks.get(id) != new.picks.get(id))
    undo = Undo(
        picks={id: old.picks.get(id) for id in touched},
        interests=old.interests,
        wishes=old.wishes,
        replanning=old.replanning,
        revision=old.revision,
        name=None if new.name == old.name else old.name,
        consent=None if new.consent == old.consent else old.consent,
        plan=old.plan,
    )
    steps = (*old.history.steps, Step(old.version + 1, encode(about)))
    return replace(new, history=replace(old.history, steps=steps[-MAX_STEPS:]), undo=undo)


def with_request(account: Account, key: str) -> Account:
    """Remembers that the request with this idempotency key has been carried out."""
    history = account.history
    requests = [*history.requests.items(), (key, history.steps[-1].id if account.undo else None)]
    return replace(account, history=replace(history, requests=dict(requests[-MAX_REQUESTS:])))


def undo(plans: PlanService, accounts: Accounts, step_id: int | None = None) -> Account:
    """As before the last step, which has to be the one meant. What has been undone is not undone again."""
    account = plans.account
    history = account.history
    if step_id in history.undone:
        return account
    if step_id is not None and all(step.id != step_id for step in history.steps):
        raise ConflictError(StepForgotten())
    if not history.steps:
        raise DaywiseError(NothingToUndo())
    *earlier, last = history.steps
    if step_id not in (None, last.id):
        raise ConflictError(LaterStepFirst(decode(last.about)))
    history = replace(history, steps=tuple(earlier), undone=(*history.undone, last.id)[-MAX_STEPS:])
    return _restored(plans, replace(account, history=history), accounts.undo_of(account.id, last.id))


def _restored(plans: PlanService, account: Account, before: Undo) -> Account:
    """The earlier plan comes back exactly, unless the programme or the past has become another since."""
    seen = account.replanning
    account = replace(
        account,
        name=account.name if before.name is None else before.name,
        consent=account.consent if before.consent is None else before.consent,
        picks=following_showings(plans.programme, merged_picks(account.picks, before.picks).values()),
        interests=before.interests,
        wishes=before.wishes,
        replanning=replace(before.replanning, changes=seen.changes, stand_ins=seen.stand_ins, cancelled=seen.cancelled),
    )
    plan = load_plan(before.plan)
    same_past = not Difference.between(ended(plan, plans.now), ended(plans.stored, plans.now))
    if same_past and before.revision == account.revision:
        state = notices.refreshed(plans.programme, account.replanning, account.picks, plan["visits"])
        return replace(account, plan=before.plan, replanning=state)
    ahead = (visit for visit in visits_of(plans.programme, plan["visits"]) if not has_begun(visit, plans.now))
    return plans.replan(account, (*plans.begun, *ahead), settled=True)
