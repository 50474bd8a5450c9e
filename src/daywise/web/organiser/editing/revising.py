"""The pages for revising the programme: upload it, follow its feed or try moves; then preview, and apply."""

from itertools import chain

from fastapi import APIRouter, Response

from daywise.programme import Activity, DaywiseError, Showing
from daywise.service.organising import pending, polling
from daywise.service.organising.moves import Placement, drafted, try_cancelling, try_moves
from daywise.service.organising.reporting import previews
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn
from daywise.web.organiser.remedies import with_remedy

router = APIRouter()


@router.get("/programme")
def programme_page(context: SignedIn) -> Response:
    """Showings to move are listed only once there is a search, and where the draft has them."""
    showings = chain.from_iterable(drafted(context.store, context.programme).by_day.values()) if context.search else ()
    state = context.store.programmes.state()
    feed = polling.current_feed(context.store)
    return context.render(
        "programme",
        reviews=pending.reviews(context.store),
        unsettled=len(state.replay.conflicts) + len(state.overlay.stranded),
        feed=feed,
        outcome=with_remedy(feed.outcome) if feed.outcome else "",
        listing=context.listing(showings, _searched_text, size=8),
    )


@router.post("/programme")
def upload_programme(context: SignedIn, form: PostedForm) -> Response:
    try:
        pending.propose_upload(context.store, forms.upload(form), context.programme)
    except DaywiseError as error:
        raise DaywiseError(with_remedy(error.message)) from None
    return context.preview("upload")


@router.post("/following")
def set_feed(context: SignedIn, form: PostedForm) -> Response:
    if "stop" in form:
        polling.stop_polling(context.store)
    else:
        typed = forms.text(form, "minutes")
        minutes = forms.whole_number(typed, "the minutes between checks", 1, forms.MINUTES_IN_A_DAY)
        polling.start_polling(context.store, forms.text(form, "url"), minutes, automatic="automatic" in form)
    return context.redirect("programme", "saved")


@router.post("/moves")
def move_showings(context: SignedIn, form: PostedForm) -> Response:
    if "cancel" in form:
        try_cancelling(context.store, forms.text(form, "showing"))
    else:
        start = forms.date_and_time(forms.text(form, "start"))
        rows = forms.rows(form, "showing", "room")
        try_moves(context.store, [Placement(row["showing"], row["room"], start, "repeat" in form) for row in rows])
    return context.preview("draft")


@router.post("/draft")
def settle_in_draft(context: SignedIn, form: PostedForm) -> Response:
    context.store.proposals.settle_in_draft(forms.text(form, "operation"), keep="keep" in form)
    return context.preview("draft")


@router.get("/preview")
def preview_page(context: SignedIn, of: str = "") -> Response:
    store = context.store
    proposal = pending.open_proposal(store, of) if of else pending.opened(store)
    if proposal is None:
        return context.redirect("programme")
    review = pending.review(store, proposal)
    # Asked first: a preview that is finished between the two would otherwise look like one that failed.
    awaited = previews.is_awaited(store, review)
    return context.render(
        "preview",
        review=review,
        operations=store.proposals.draft().operations if proposal.origin == "draft" else (),
        listing=context.listing(review.comparison.differences, lambda one: f"{one.kind} {one.title}", size=15),
        report=previews.preview_page(store, review),
        awaited=awaited,
    )


@router.post("/preview")
def apply_or_discard(context: SignedIn, form: PostedForm) -> Response:
    token = forms.text(form, "draft")
    if "discard" in form:
        pending.discard(context.store, token)
        return context.redirect("programme", "discarded")
    pending.apply(context.store, token)
    return context.redirect("programme", "applied")


def _searched_text(row: tuple[Activity, Showing]) -> str:
    activity, showing = row
    return f"{activity.title} {showing.room}"
