"""Turns any order of stops into a good route: trims it until it is on time, then fills it until nothing fits."""

import numpy as np

from daywise.compiling import inner
from daywise.solver.heuristic.limits import KEPT, culprit, has_room, tally
from daywise.solver.heuristic.stop_table import INT32_MAX, StopTable
from daywise.solver.heuristic.time_windows import (
    MIN_TICKS,
    fits,
    insert,
    remove,
    splice,
    start_after,
    time_backward,
    time_forward,
    travel_time,
)
from daywise.solver.heuristic.workspace import (
    NOISE_OFFSETS,
    Workspace,
    hold_group,
    hold_groups,
    random_below,
    random_fraction,
)

OLD_GAPS_TRIED = 12  # on average; a gap that the perturbation left alone rarely has room, so most are passed over
WAITING_WEIGHT = 0.22  # what a tick of waiting counts beside a tick of travel: later insertions may still use it
DETOUR_SURCHARGE = 1.5  # what a tick of travel counts on top, or long visits would hide their detours in the noise
RETIMED = 30  # about as many positions as an insertion shifts in time, at most
VECTOR_LANES = 8  # stops that the processor scans at once


@inner
def repair(stops: StopTable, workspace: Workspace, size: int, pinned: int) -> int:
    """Returns the new size of the workspace's route, or 0 if it cannot be on time with the `pinned` stop in it."""
    workspace.work[0] += 100 + 10 * size
    size = _trim(stops, workspace, size, pinned)
    if not size:
        return 0
    time_backward(stops, workspace.route, size - 2, size)
    size = _fill(stops, workspace, size)
    # Insertions keep a quota's total, but neither its order nor its balance.
    return _trim(stops, workspace, size, pinned) if workspace.limits.apply else size


@inner
def _trim(stops: StopTable, workspace: Workspace, size: int, pinned: int) -> int:
    """Takes stops out until the route is on time and within its limits. Returns its size, or 0 if that fails."""
    route = workspace.route
    position = 1
    while True:
        late = time_forward(stops, route, position, size)
        position = KEPT
        if late < size:
            position = _cheapest_removal(stops, workspace, size, late, pinned)
        elif workspace.limits.apply:
            workspace.work[0] += 4 * size + len(workspace.limits.used)
            position = culprit(stops, workspace.limits, route.stop, size, pinned)
        if position == KEPT:
            return size
        if not position:
            return 0
        size = remove(route, size, position, 1)


@inner
def _cheapest_removal(stops: StopTable, workspace: Workspace, size: int, late: int, pinned: int) -> int:
    """The position, up to the `late` one, that loses the least priority for each tick of lateness cured; else 0."""
    route = workspace.route
    least_loss = np.inf
    chosen = 0
    curable = start_after(stops, route, late - 1, route.stop[late]) - stops.latest[route.stop[late]]
    for position in range(min(late, size - 2), 0, -1):
        before = route.stop[position - 1]
        stop = route.stop[position]
        after = route.stop[position + 1]
        cured = curable
        if position < late:
            onward = travel_time(stops, stop, after) - travel_time(stops, before, after)
            cured = min(curable, route.leave[position] - route.leave[position - 1] + onward)
            # Time saved further back gets through only as far as this stop can start earlier.
            curable = min(curable, route.leave[position] - stops.duration[stop] - stops.earliest[stop])
        loss = workspace.priority[stop] * (1 + random_fraction(workspace)) / max(cured, MIN_TICKS)
        workspace.work[0] += 8
        if loss < least_loss and stop != pinned and not workspace.anchored[stop]:
            least_loss = loss
            chosen = position
        if curable <= 0:
            break
    return chosen


@inner
def _fill(stops: StopTable, workspace: Workspace, size: int) -> int:
    """Lazy greedy insertion: a gap's best insertion only gets worse, so it is checked again only when it is on top."""
    route = workspace.route
    insertion = workspace.insertion
    noise_offset = random_below(workspace, NOISE_OFFSETS)
    hold_groups(stops, workspace, route.stop, 0, size)
    limits = workspace.limits
    for position in range(size - 1):
        is_new = workspace.successor[np.uint32(route.stop[position])] != route.stop[position + 1]
        if is_new or random_fraction(workspace) * size < OLD_GAPS_TRIED:
            insertion[position] = _best_insertion(stops, workspace, size, position, noise_offset)
        else:
            insertion[position] = 0
    while True:
        position = 0
        best = 0
        for other in range(size - 1):
            if insertion[other] > best:
                position = other
                best = insertion[other]
        if not best:
            break
        stop = best & int(workspace.stop_mask)
        workspace.work[0] += size
        allowed = not limits.apply or has_room(stops, limits, route.stop, size, position, stop)
        if allowed and workspace.available[stop] and fits(stops, route, position, stop):
            workspace.work[0] += size + 2 * min(size, RETIMED)
            splice(insertion, size, position + 1, 0)
            size = insert(stops, route, size, position, stop)
            hold_group(workspace, stop)
            if limits.apply:
                workspace.work[0] += 2 * size + len(limits.used)
                tally(stops, limits, route.stop, size)
            insertion[position + 1] = _best_insertion(stops, workspace, size, position + 1, noise_offset)
        insertion[position] = _best_insertion(stops, workspace, size, position, noise_offset)
    return size


@inner
def _best_insertion(stops: StopTable, workspace: Workspace, size: int, position: int, noise_offset: int) -> int:
    """The stop with the most priority per tick that fits after `position`, packed as in `Workspace.insertion`, or 0.

    Most time is spent here. The loop has no branch and stays in 32 bits, so that it compiles to vector code; that is
    why it spells out `fits`. Positive floats sort like their bits, so one integer maximum finds ratio and stop.
    """
    route = workspace.route
    before = route.stop[position]
    after = route.stop[position + 1]
    leave = route.leave[position]
    deadline = route.deadline[position + 1]
    direct = travel_time(stops, before, after)
    if deadline - leave - direct < workspace.min_duration:
        return 0

    # The range of candidates is widened to whole vectors, so that no slow remainder is left.
    candidates = stops.last_before[after] - stops.first_after[before]
    width = max(candidates + VECTOR_LANES - 1, 0) // VECTOR_LANES * VECTOR_LANES
    last = min(stops.first_after[before] + width, len(stops.score))
    first = max(last - width, 0)
    if workspace.limits.apply:
        _set_allowances(stops, workspace, size, position, first, last)
    here = np.uint32(stops.place[before])
    there = np.uint32(stops.place[after])
    ratio_mask = np.int32(~workspace.stop_mask)
    best = np.int32(0)
    for stop in range(np.uint64(first), np.uint64(last)):
        outward = stops.outward[here, stop]
        inward = stops.inward[there, stop]
        start = max(np.int32(leave + outward), stops.earliest[stop])
        added = np.int32(outward + inward - direct)
        on_time = (start <= stops.latest[stop]) & (np.int32(start + inward) <= deadline)
        allowed = on_time & (added <= workspace.allowance[stop])
        waiting = np.float32(np.int32(start - leave - outward))
        detour = np.float32(max(np.int32(added - stops.duration[stop]), np.int32(0)))
        ticks = np.float32(max(added, np.int32(1))) + np.float32(DETOUR_SURCHARGE) * detour
        ticks += np.float32(WAITING_WEIGHT) * waiting
        ratio = np.float32(workspace.available[stop] * workspace.noise[np.uint64(noise_offset) + stop] / ticks)
        packed = np.int32(ratio.view(np.int32) & ratio_mask | workspace.indices[stop])
        best = max(best, packed if allowed else np.int32(0))
    workspace.work[0] += 20 + width // 2
    return int(best) if best > workspace.stop_mask else 0


@inner
def _set_allowances(stops: StopTable, workspace: Workspace, size: int, position: int, first: int, last: int) -> None:
    """Bars the stops from `first` to before `last` that a limit keeps out of the gap after `position`."""
    for stop in range(first, last):
        if workspace.available[stop]:
            allowed = has_room(stops, workspace.limits, workspace.route.stop, size, position, stop)
            workspace.allowance[stop] = workspace.affordable[stop] if allowed else -INT32_MAX
    workspace.work[0] += 8 * (last - first)
