"""The pages of figures, and the settings that the figures depend on."""

from fastapi import APIRouter, Response

from daywise.service.organising import figures, pending, polling, previews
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
    )


@router.post("/forecast")
def set_controls(context: SignedIn, form: PostedForm) -> Response:
    expected = forms.whole_number(forms.text(form, "expected"), "the expected crowd", 1, figures.MAX_EXPECTED)
    figures.set_controls(context.store, expected, steering="steering" in form)
    return context.redirect("forecast", "saved")


@router.get("/waiting")
def waiting(context: SignedIn) -> dict[str, bool]:
    """What the background worker has yet to finish. Pages ask until their part is done."""
    store = context.store
    revision = pending.stored(store)
    return {
        "figures": figures.is_requested(store),
        "preview": revision is not None and previews.is_awaited(store, revision),
        "feed": polling.current_feed(store).awaits_first_poll,
    }
