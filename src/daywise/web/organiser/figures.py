"""The pages of figures, and the settings that the figures depend on."""

from fastapi import APIRouter, Response

from daywise.service.organising import pending, polling
from daywise.service.organising.reporting import figures, previews
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn

router = APIRouter()


@router.get("/forecast")
@router.get("/clashes")
@router.get("/swaps")
@router.get("/flow")
@router.get("/statistics")
def figures_page(context: SignedIn) -> Response:
    store = context.store
    summary, freshness = figures.ask_for_figures(store, context.snapshot.revision)
    return context.render(
        "figures",
        report=figures.FIGURES.page(store, context.page_name),
        summary=summary,
        freshness=freshness,
        controls=figures.current_controls(store),
        too_late=_begun_swaps(context, summary) if context.page_name == "swaps" else (),
    )


@router.post("/forecast")
def set_controls(context: SignedIn, form: PostedForm) -> Response:
    """Only what differs from what the page showed is set, so that an older tab undoes nothing."""
    changes: dict[str, object] = {}
    typed = forms.text(form, "expected")
    if "expected" in form and typed != form.get("shown_expected"):
        changes["expected"] = forms.whole_number(typed, "the expected crowd", 1, figures.MAX_EXPECTED)
    if ("steering" in form) != ("shown_steering" in form):
        changes["steering"] = "steering" in form
    figures.set_controls(context.store, **changes)
    return context.redirect("forecast", "saved")


@router.get("/waiting")
def waiting(context: SignedIn) -> dict[str, bool]:
    """What the background worker has yet to finish. Pages ask until their part is done."""
    store = context.store
    proposal = pending.opened(store)
    return {
        "figures": figures.is_requested(store),
        "preview": proposal is not None and previews.is_awaited(store, pending.review(store, proposal)),
        "feed": polling.current_feed(store).awaits_first_poll,
    }


def _begun_swaps(context: SignedIn, summary: figures.Summary) -> set[int]:
    """The numbers of the swaps that time has overtaken since the figures were made."""
    now = context.event.now()
    if not context.snapshot.overview.is_under_way(now):
        return set()
    begun = {id for id, (_, showing) in context.programme.showings.items() if showing.opens <= now}
    return {number for number, swap in enumerate(summary.swaps) if any(move.showing in begun for move in swap)}
