"""What the pending revision would do to people's plans. The background worker works it out, and a page shows it."""

import logging
import time
from collections.abc import Callable

from daywise.guide import Guide
from daywise.service.organising import pending
from daywise.service.organising.pending import PendingRevision
from daywise.service.organising.stored_reports import Files, ReportFolder, StoredPage, page_files
from daywise.store import Store
from daywise.store.organisers import CONTROLS

MAX_WORK = 1_000_000
"""People times activities. Someone waits for a preview, so a larger programme gets a smaller sample."""
MIN_SAMPLE_SIZE = 300
"""In a smaller sample, most showings would have too few people to be shown."""
PREVIEW = ReportFolder(f"{pending.PREFIX}-figures-2/")
_PAGE = "preview"
_ID_FILE = "id"  # holds that of the pending revision that the folder is for
log = logging.getLogger(__name__)


def is_awaited(store: Store, revision: PendingRevision) -> bool:
    """Whether this revision needs a preview, and the background worker has yet to finish it."""
    return revision.changes_anything and not _is_done(store, revision)


def preview_page(store: Store, revision: PendingRevision) -> StoredPage | None:
    """None until it is worked out, and if that failed."""
    return PREVIEW.page(store, _PAGE) if _is_done(store, revision) else None


def forget_preview(store: Store) -> None:
    """Has it worked out again."""
    PREVIEW.replace(store, {})


def update_preview(store: Store, fit_guide: Callable[[], Guide]) -> None:
    """The background job. A failure counts as done too, so that the page stops waiting."""
    revision = pending.stored(store)
    if revision is None or not is_awaited(store, revision):
        return
    began = time.monotonic()
    try:
        files = _work_out(store, fit_guide, revision)
    except Exception:
        log.exception("Could not work out the organiser's preview.")
        files = {}
    PREVIEW.replace(store, {**files, _ID_FILE: revision.id.encode()})
    log.info("Worked out the organiser's preview in %.1f s.", time.monotonic() - began)


def _is_done(store: Store, revision: PendingRevision) -> bool:
    return PREVIEW.file(store, _ID_FILE) == revision.id.encode()


def _work_out(store: Store, fit_guide: Callable[[], Guide], revision: PendingRevision) -> Files:
    from daywise.insights import preview, preview_report
    from daywise.insights.demand.sample import SAMPLE_SIZE

    expected = CONTROLS.get(store.documents).expected
    revised = store.programmes.preview(pending.programme_of(store, revision.id))
    affordable = MAX_WORK // len(revised.activities)
    sample_size = max(MIN_SAMPLE_SIZE, min(SAMPLE_SIZE, affordable))
    report = preview_report(preview(fit_guide(), revised, expected, sample=sample_size))
    before_and_after = report.sections[0]
    return page_files(_PAGE, report, [before_and_after])
