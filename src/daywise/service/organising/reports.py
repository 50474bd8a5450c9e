"""Reports as they lie on the documents: worked out by the keeper, and ready for any worker to show."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import orjson

from daywise.formats.plans.stored import load_plan, plan_of
from daywise.formats.tables import csv_bytes
from daywise.guide import Guide
from daywise.programme import ConflictError, Plan, Situation
from daywise.service.organising import pending as drafts
from daywise.service.wishes import applicable
from daywise.store import Store
from daywise.store.documents import TRANSIENT, Document
from daywise.store.organisers import CONTROLS, Controls

if TYPE_CHECKING:
    from daywise.insights import Report, Section

FIGURES, PREVIEW, WANTED = f"{TRANSIENT}figures-1/", f"{drafts.DRAFT.name}-figures-1/", f"{TRANSIENT}wanted"
FRESH_SECONDS = 60
REST = 5
"""A report stays fresh for at least this many times as long as it took, which bounds its share of the machine."""
PREVIEW_WORK, FEWEST_PREVIEWED = 1_000_000, 300
"""People times activities. Someone waits for a preview, so a larger programme gets a smaller sample."""
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Summary:
    """What goes with a set of shelved figures.

    Attributes:
        revision, expected, activity: What the figures were worked out from.
        draft: The id of the draft, in a preview.
        swaps: For each suggested swap, its moves as (showing's id, room).
    """

    revision: int = 0
    expected: int | None = None
    activity: tuple[int, ...] = ()
    draft: str = ""
    made: float = 0
    took: float = 0
    failed: bool = False
    swaps: tuple[tuple[tuple[str, str], ...], ...] = ()
    downloads: tuple[tuple[str, str], ...] = ()

    def answers(self, revision: int, controls: Controls) -> bool:
        return (self.revision, self.expected) == (revision, controls.expected)

    @property
    def fresh(self) -> bool:
        return time.time() < self.made + max(FRESH_SECONDS, REST * self.took)


SUMMARY, PREVIEWED = Document(f"{FIGURES}summary", Summary), Document(f"{PREVIEW}summary", Summary)


def update_figures(store: Store, guide_of: Callable[[], Guide]) -> None:
    """Works the figures out again if the organiser asks for them or steering needs them, and anything has changed."""
    last, controls, revision = SUMMARY.get(store.documents), CONTROLS.get(store.documents), store.programmes.revision()
    current = last.answers(revision, controls)
    if store.documents.get(WANTED) is None and not (controls.steering and not (current and last.fresh)):
        return
    basis = Summary(revision, controls.expected, store.accounts.activity())
    if current and basis.activity == last.activity and not last.failed:
        store.documents.put({SUMMARY.name: SUMMARY.dump(replace(last, made=time.time())), WANTED: None})
    else:
        _shelve(store, SUMMARY, FIGURES, basis, lambda: _figures(store, guide_of(), basis))
        store.documents.put({WANTED: None})


def update_preview(store: Store, guide_of: Callable[[], Guide]) -> None:
    draft = drafts.DRAFT.get(store.documents)
    if not draft.changes_anything or PREVIEWED.get(store.documents).draft == draft.id:
        return
    basis = Summary(draft.revision, CONTROLS.get(store.documents).expected, draft=draft.id)

    def work() -> tuple[Summary, dict[str, bytes]]:
        from daywise.insights import preview, preview_report
        from daywise.insights.demand.sample import SAMPLE_SIZE

        revised = store.programmes.preview(drafts.proposed(store, draft.id))
        sample = max(FEWEST_PREVIEWED, min(SAMPLE_SIZE, PREVIEW_WORK // len(revised.activities)))
        report = preview_report(preview(guide_of(), revised, basis.expected, sample=sample))
        return basis, _files(report, {"preview": report.sections[:1]})

    _shelve(store, PREVIEWED, PREVIEW, basis, work)


def _shelve(
    store: Store,
    document: Document[Summary],
    folder: str,
    basis: Summary,
    work: Callable[[], tuple[Summary, dict[str, bytes]]],
) -> None:
    began = time.monotonic()
    try:
        summary, files = work()
    except Exception:
        log.exception("Could not work out the organiser's figures.")
        summary, files = replace(basis, failed=True), {}
    summary = replace(summary, made=time.time(), took=time.monotonic() - began)
    contents = {folder + name: content for name, content in files.items()}
    store.documents.put(contents | {document.name: document.dump(summary)}, clearing=folder)
    log.info("Worked out the organiser's %s in %.1f s.", "preview" if basis.draft else "figures", summary.took)


def _figures(store: Store, guide: Guide, basis: Summary) -> tuple[Summary, dict[str, bytes]]:
    from daywise.insights import demand_report, forecast, statistics, statistics_report

    demand = forecast(guide, basis.expected, plans=_plans(store, guide, basis.revision))
    crowded = tuple(sorted(showing.id for showing in demand.crowded))
    CONTROLS.change(store.documents, lambda controls: replace(controls, crowded=crowded))
    report, counts = demand_report(demand), statistics_report(statistics([guide.crowd]))
    pages = {
        name: (part,) for name, part in zip(("forecast", "clashes", "swaps", "flow"), report.sections, strict=True)
    }
    files = _files(report, pages) | _files(counts, {"statistics": counts.sections})
    files |= {"demand.html": report.html().encode(), "statistics.html": counts.html().encode()}
    swaps = tuple(
        tuple(
            (moved.showing.id, room.name)
            for showings, room in ((swap.up, swap.large), (swap.down, swap.small))
            for moved in showings
        )
        for swap in demand.swaps
    )
    downloads = tuple(
        (f"{table.name}.csv", f"{section.title}: {table.title}")
        for section in (*report.sections, *counts.sections)
        for table in section.tables
    )
    return replace(basis, swaps=swaps, downloads=downloads), files


def _plans(store: Store, guide: Guide, revision: int) -> dict[str, Plan]:
    """A sample's own plans, with their hours, breaks and swaps, as they will be once they follow this revision."""
    from daywise.insights.demand.sample import SAMPLE_SIZE

    programme, plans, unplanned = guide.programme, {}, []
    for account in store.accounts.sample(SAMPLE_SIZE):
        attendee = account.attendee(programme)
        if account.plan:
            with suppress(ConflictError):
                plan = plan_of(programme, attendee.id, load_plan(account.plan))
                if account.revision != revision:
                    plan = guide.plan(
                        attendee, applicable(programme, account.wishes), Situation(plan.visits), explain=False
                    )
                plans[attendee.id] = plan
        if attendee.id not in plans:
            unplanned.append(attendee)
    return plans | {plan.attendee: plan for plan in guide.plan_everyone(unplanned)}


def _files(report: "Report", pages: Mapping[str, Sequence["Section"]]) -> dict[str, bytes]:
    files = {}
    for name, sections in pages.items():
        page = {"lead": report.lead, "facts": report.facts, "sections": list(map(_section, sections))}
        files[f"{name}.json"] = orjson.dumps(page)
        for section in sections:
            files |= {f"{chart.name}.svg": chart.svg().encode() for chart in section.charts}
            files |= {f"{table.name}.csv": csv_bytes(table.write_csv) for table in section.tables}
    return files


def _section(section: "Section") -> dict[str, Any]:
    return {
        "title": section.title,
        "note": section.note,
        "charts": [{"name": chart.name, "description": chart.description} for chart in section.charts],
        "tables": [
            {
                "name": table.name,
                "title": table.title,
                "empty": table.empty,
                "columns": [{"key": c.key, "label": c.label, "numeric": c.numeric} for c in table.columns],
                "rows": table.texts(),
            }
            for table in section.tables
        ],
    }
