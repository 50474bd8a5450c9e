"""The pages for revising the programme: upload it, follow its feed or try moves; then preview, and apply."""

from fastapi import APIRouter, Response

from daywise.programme import Activity, DaywiseError, Showing
from daywise.service.organising import pending, polling, previews
from daywise.service.organising.moves import Move, try_moves
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn
from daywise.web.organiser.remedies import with_remedy

router = APIRouter()


@router.get("/programme")
def programme_page(context: SignedIn) -> Response:
    """Showings to move are listed only once there is a search."""
    showings = context.snapshot.search_index.rows if context.search else []
    feed = polling.current_feed(context.store)
    return context.render(
        "programme",
        pending=pending.refreshed(context.store),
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
    return context.redirect("preview")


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
    start = forms.date_and_time(forms.text(form, "start"))
    rows = forms.rows(form, "showing", "room")
    moves = [Move(row["showing"], row["room"], start, repeat="repeat" in form) for row in rows]
    try_moves(context.store, context.programme, moves)
    return context.redirect("preview")


@router.get("/preview")
def preview_page(context: SignedIn) -> Response:
    revision = pending.refreshed(context.store)
    if revision is None:
        return context.redirect("programme")
    # Asked first: a preview that is finished between the two would otherwise look like one that failed.
    awaited = previews.is_awaited(context.store, revision)
    report = previews.preview_page(context.store, revision)
    listing = context.listing(revision.differences, lambda change: f"{change.kind} {change.title}", size=15)
    return context.render("preview", pending=revision, listing=listing, report=report, awaited=awaited)


@router.post("/preview")
def apply_or_discard(context: SignedIn, form: PostedForm) -> Response:
    id = forms.text(form, "draft")
    if "discard" in form:
        pending.discard(context.store, id)
        return context.redirect("programme", "discarded")
    pending.apply(context.store, id)
    return context.redirect("programme", "applied")


def _searched_text(row: tuple[Activity, Showing]) -> str:
    activity, showing = row
    return f"{activity.title} {showing.room}"
