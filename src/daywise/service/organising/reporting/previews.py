"""What a proposal would do to people's plans. The background worker works it out, and a page shows it."""

import logging
import time
from collections.abc import Callable

from daywise.guide import Guide
from daywise.programme import DaywiseError
from daywise.service.organising import pending
from daywise.service.organising.pending import Review
from daywise.service.organising.reporting.forecasting import current_plans, sampled_accounts
from daywise.service.organising.reporting.stored_reports import Files, ReportFolder, StoredPage, page_files
from daywise.store import Store
from daywise.store.documents import TRANSIENT
from daywise.store.organisers import CONTROLS
from daywise.store.programmes.proposals import Outcome

PREVIEW = ReportFolder(f"{TRANSIENT}preview/")
_PAGE = "preview"
_BASIS_FILE = "basis"  # tells what the folder was worked out for
log = logging.getLogger(__name__)


def is_awaited(store: Store, review: Review) -> bool:
    """Whether this proposal needs a preview, and the background worker has yet to finish it."""
    return review.comparison.changes_anything and not _is_done(store, review)


def preview_page(store: Store, review: Review) -> StoredPage | None:
    """None until it is worked out, and if that failed."""
    return PREVIEW.page(store, _PAGE) if _is_done(store, review) else None


def update_preview(store: Store, fit_guide: Callable[[], Guide]) -> None:
    """The background job. A failure counts as done too, so that the page stops waiting."""
    proposal = pending.opened(store)
    if proposal is None or not is_awaited(store, review := pending.review(store, proposal)):
        return
    basis = _basis(store, review)
    try:
        outcome = store.proposals.outcome(proposal.id)
    except DaywiseError:  # It has just been applied or discarded.
        return
    began = time.monotonic()
    try:
        files = _work_out(store, fit_guide(), outcome)
    except Exception:
        log.exception("Could not work out the organiser's preview.")
        files = {}
    PREVIEW.replace(store, {**files, _BASIS_FILE: basis})
    log.info("Worked out the organiser's preview in %.1f s.", time.monotonic() - began)


def _basis(store: Store, review: Review) -> bytes:
    return f"{review.id} {review.revision} {CONTROLS.get(store.documents).expected}".encode()


def _is_done(store: Store, review: Review) -> bool:
    return PREVIEW.file(store, _BASIS_FILE) == _basis(store, review)


def _work_out(store: Store, guide: Guide, outcome: Outcome) -> Files:
    """From the same people and plans as the forecast, so that "before" is what that page shows."""
    from daywise.insights import preview, preview_report

    accounts = sampled_accounts(store)
    found = preview(
        guide,
        outcome.state.replay.programme,
        CONTROLS.get(store.documents).expected,
        plans=lambda asked: current_plans(accounts, asked, outcome.revision if asked is guide else None),
    )
    report = preview_report(found)
    before_and_after = report.sections[0]
    return page_files(_PAGE, report, [before_and_after])
