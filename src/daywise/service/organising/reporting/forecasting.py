"""The background job that works out the organiser's figures, and finds the showings that plans steer away from."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from daywise.formats.plans.stored import load_plan, plan_of
from daywise.guide import Guide
from daywise.programme import ConflictError, Plan, Situation
from daywise.service.organising.reporting import figures
from daywise.service.organising.reporting.figures import FIGURES, SUMMARY, SUMMARY_FILE, RoomChange, Summary, TableFile
from daywise.service.organising.reporting.stored_reports import Files, page_files
from daywise.service.overview import Overview
from daywise.service.wishes import applicable
from daywise.store import Account, Store
from daywise.store.organisers import CONTROLS

if TYPE_CHECKING:
    from daywise.insights import Demand, Report, Swap

DEMAND_PAGES = ("forecast", "clashes", "swaps", "flow")
"""One for each section of the report on demand."""
log = logging.getLogger(__name__)


def update_figures(store: Store, fit_guide: Callable[[], Guide], now: datetime) -> None:
    """Works the figures out again if the organiser asks for them or steering needs them, and anything has changed."""
    last = SUMMARY.get(store.documents)
    controls = figures.current_controls(store)
    revision = store.programmes.revision()
    current = last.answers(revision, controls)
    steering_needs_them = controls.steering and not (current and last.recent)
    if not (figures.is_requested(store) or steering_needs_them):
        return

    activity = store.accounts.activity()
    if current and activity == last.activity and not last.failed:
        SUMMARY.put(store.documents, replace(last, made=time.time()))
    else:
        _renew(store, fit_guide, Summary(revision, controls.expected, activity), now)
    figures.close_request(store)


def _renew(store: Store, fit_guide: Callable[[], Guide], basis: Summary, now: datetime) -> None:
    """A failure is stored too, so that the page stops waiting and the job is not tried again at once."""
    began = time.monotonic()
    try:
        summary, files = _work_out(store, fit_guide(), basis, now)
    except Exception:
        log.exception("Could not work out the organiser's figures.")
        summary = replace(basis, failed=True)
        files = {}
    summary = replace(summary, made=time.time(), took=time.monotonic() - began)
    FIGURES.replace(store, {**files, SUMMARY_FILE: SUMMARY.dump(summary)})
    log.info("Worked out the organiser's figures in %.1f s.", summary.took)


def _work_out(store: Store, guide: Guide, basis: Summary, now: datetime) -> tuple[Summary, Files]:
    from daywise.insights import demand_report, forecast, statistics, statistics_report

    plans = current_plans(sampled_accounts(store), guide, basis.revision)
    is_under_way = Overview.of(guide.programme).is_under_way(now)
    demand = forecast(guide, basis.expected, plans=plans, now=now if is_under_way else None)
    _mark_crowded(store, demand)
    on_demand = demand_report(demand)
    on_picks = statistics_report(statistics([guide.crowd]))

    files = {"demand.html": on_demand.html().encode(), "statistics.html": on_picks.html().encode()}
    for name, section in zip(DEMAND_PAGES, on_demand.sections, strict=True):
        files |= page_files(name, on_demand, [section])
    files |= page_files("statistics", on_picks, on_picks.sections)

    swaps = tuple(_room_changes(swap) for swap in demand.swaps)
    return replace(basis, swaps=swaps, downloads=_table_files(on_demand) + _table_files(on_picks)), files


def sampled_accounts(store: Store) -> list[Account]:
    """Those whose plans the figures rest on."""
    from daywise.insights.demand.sample import SAMPLE_SIZE

    return list(store.accounts.sample(SAMPLE_SIZE))


def current_plans(accounts: Iterable[Account], guide: Guide, revision: int | None) -> dict[str, Plan]:
    """Attendees' own plans, with their hours, breaks and swaps, as they will be once they follow this revision.

    Those who have no plan, or none that can follow it, are planned afresh. A preview has no revision yet.
    """
    programme = guide.programme
    plans = {}
    unplanned = []
    for account in accounts:
        attendee = account.attendee(programme)
        if account.plan:
            with suppress(ConflictError):
                plan = plan_of(programme, attendee.id, load_plan(account.plan))
                if account.revision != revision:
                    wishes = applicable(programme, account.wishes)
                    plan = guide.plan(attendee, wishes, Situation(plan.visits), explain=False)
                plans[attendee.id] = plan
        if attendee.id not in plans:
            unplanned.append(attendee)
    return plans | {plan.attendee: plan for plan in guide.plan_everyone(unplanned)}


def _mark_crowded(store: Store, demand: "Demand") -> None:
    crowded = tuple(sorted(showing.id for showing in demand.crowded))
    CONTROLS.change(store.documents, lambda controls: replace(controls, crowded=crowded))


def _room_changes(swap: "Swap") -> tuple[RoomChange, ...]:
    up = [RoomChange(moved.showing.id, swap.large.name) for moved in swap.up]
    down = [RoomChange(moved.showing.id, swap.small.name) for moved in swap.down]
    return (*up, *down)


def _table_files(report: "Report") -> tuple[TableFile, ...]:
    return tuple(
        TableFile(f"{table.name}.csv", f"{section.title}: {table.title}")
        for section in report.sections
        for table in section.tables
    )
