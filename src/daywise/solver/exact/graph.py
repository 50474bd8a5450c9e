"""The time-expanded graph on which the relaxation and branch and bound work. It has no cycle."""

from typing import NamedTuple

import numpy as np

from daywise.compiling import compiled
from daywise.solver.problem import NEVER, Ints, Problem
from daywise.solver.side_constraints import SideConstraints, candidate_stops

# Windows are cut into about this many slots in all. Finer slots tighten the bound, and slow every pass over the graph.
SLOTS_PER_STOP = 3
SPARE_SLOTS = 1500


class Graph(NamedTuple):
    """A node is a stop, a slot of its start times and a stage of the breaks. Node 0 is the origin.

    A slot may be entered as late as it lasts and is left as if entered at once, so no real route is lost.
    Arrays are by node unless they say otherwise.

    Attributes:
        since, until: The first and the last start time of the slot.
        free: When the stop ends, if it starts at `since`.
        after: The first node of the same stage that may follow.
        clear: The first node of the same stage that a route which reaches this one could reach instead, from anywhere.
        stages: The nodes of stage s are numbered from `stages[s]` up to `stages[s + 1]`, in order of `until`.
        last_start: By group, the latest start of any of its stops.
        first_end: By group, the earliest end of any of its stops.
        live_groups: Those that have a node or are required. The others' multipliers stay 0.
        last_use: By quota, the latest start of any of its stops.
    """

    stop: Ints
    since: Ints
    until: Ints
    free: Ints
    place: Ints
    day: Ints
    after: Ints
    clear: Ints
    stages: Ints
    last_start: Ints
    first_end: Ints
    live_groups: Ints
    last_use: Ints


class _Slots(NamedTuple):
    """Pieces of the stops' windows."""

    stop: Ints
    since: Ints
    until: Ints


def build_graph(problem: Problem, constraints: SideConstraints, fineness: float = 1.0) -> Graph:
    """Windows are cut into the share `fineness` of the usual number of slots."""
    slots = _cut_windows(problem, candidate_stops(problem, constraints), constraints.grain, fineness)
    # Of the slots that close together, those that take no time come first, so that the others can follow them.
    order = (2 * slots.until + (problem.duration[slots.stop] > 0)).argsort(kind="stable")
    return _layer_slots(problem, constraints, slots, order)


@compiled
def bisect_left(values: Ints | list[int], low: int, high: int, value: int) -> int:
    """The first index from `low` up to `high` whose entry is at least `value`. Unlike NumPy's, it needs no slice."""
    while low < high:
        middle = (low + high) // 2
        if values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@compiled
def _cut_windows(problem: Problem, stops: Ints, grain: int, fineness: float) -> _Slots:
    """Leaves out the times at which a stop would overlap an anchored one. In a replan, that is nearly all of them."""
    total_width = 0
    group_sizes = np.zeros(len(problem.required), np.int64)
    for stop in stops:
        total_width += problem.latest[stop] - problem.earliest[stop]
        group_sizes[problem.group[stop]] += 1
    target_count = int(fineness * (SLOTS_PER_STOP * len(stops) + SPARE_SLOTS)) + 1
    widest = grain * -(-total_width // (grain * target_count))  # rounded up

    anchored = np.zeros(len(problem.score), np.bool_)
    starts = [NEVER]  # of the anchored stops, in order. Each ends a gap, which opens at the same entry of `ends`.
    ends = [-NEVER]
    for stop in stops:
        group = problem.group[stop]
        start = problem.earliest[stop]
        if problem.required[group] and group_sizes[group] == 1 and start == problem.latest[stop]:
            anchored[stop] = True
            _insert_sorted(starts, start)
            _insert_sorted(ends, start + problem.duration[stop])

    pieces = []
    for stop in stops:
        duration = problem.duration[stop]
        # No slot is longer than its stop, so that time always moves on and the graph has no cycle.
        width = max(min(duration, widest), 1)
        for since in range(problem.earliest[stop], problem.latest[stop] + 1, width):
            until = min(since + width - 1, problem.latest[stop])
            if not anchored[stop]:
                gap = bisect_left(ends, 0, len(ends), until + 1) - 1  # so short a slot has no room in an earlier one
                since = max(since, ends[gap])
                until = min(until, starts[gap] - duration)
            if since <= until:
                pieces.append((stop, since, until))

    slots = _Slots(np.empty(len(pieces), np.int64), np.empty(len(pieces), np.int64), np.empty(len(pieces), np.int64))
    for slot, piece in enumerate(pieces):
        slots.stop[slot], slots.since[slot], slots.until[slot] = piece
    return slots


@compiled
def _insert_sorted(values: list[int], value: int) -> None:
    values.insert(bisect_left(values, 0, len(values), value), value)


@compiled
def _layer_slots(problem: Problem, constraints: SideConstraints, slots: _Slots, order: Ints) -> Graph:
    """Makes a node of each slot in each stage of the breaks that it fits into. The `order` is that of `until`."""
    breaks = constraints.breaks
    quotas = constraints.quotas
    stage_count = len(breaks.ready)
    node_slots = [0]  # the origin's is never read
    stages = np.zeros(stage_count + 1, np.int64)
    for stage in range(stage_count):
        for slot in order:
            end = slots.since[slot] + problem.duration[slots.stop[slot]]
            if breaks.ready[stage] <= slots.until[slot] and end <= breaks.deadline[stage]:
                node_slots.append(slot)
        stages[stage + 1] = len(node_slots)

    is_live = problem.required.copy()
    for stop in slots.stop:
        is_live[problem.group[stop]] = True

    nodes = len(node_slots)
    graph = Graph(
        stop=np.zeros(nodes, np.int64),
        since=np.zeros(nodes, np.int64),
        until=np.zeros(nodes, np.int64),
        free=np.zeros(nodes, np.int64),
        place=np.zeros(nodes, np.int64),
        day=np.zeros(nodes, np.int64),
        after=np.zeros(nodes, np.int64),
        clear=np.zeros(nodes, np.int64),
        stages=stages,
        last_start=np.full(len(problem.required), -NEVER),
        first_end=np.full(len(problem.required), NEVER),
        live_groups=is_live.nonzero()[0],
        last_use=np.full(len(quotas.limit), -NEVER),
    )
    graph.stop[0] = -1
    graph.until[0] = -NEVER
    graph.free[0] = problem.begin
    graph.place[0] = problem.origin
    graph.day[0] = constraints.first_day
    for node in range(1, nodes):
        slot = node_slots[node]
        stop = slots.stop[slot]
        group = problem.group[stop]
        graph.stop[node] = stop
        graph.since[node] = slots.since[slot]
        graph.until[node] = slots.until[slot]
        graph.free[node] = slots.since[slot] + problem.duration[stop]
        graph.place[node] = problem.place[stop]
        graph.day[node] = constraints.day[stop]
        graph.last_start[group] = max(graph.last_start[group], slots.until[slot])
        graph.first_end[group] = min(graph.first_end[group], max(graph.free[node], slots.since[slot] + 1))
        for entry in range(quotas.first[stop], quotas.first[stop + 1]):
            quota = quotas.quota[entry]
            graph.last_use[quota] = max(graph.last_use[quota], slots.until[slot])

    for stage in range(stage_count):
        for node in range(stages[stage], stages[stage + 1]):
            anywhere = graph.until[node] + constraints.farthest if node else NEVER
            graph.after[node] = bisect_left(graph.until, node + 1, stages[stage + 1], graph.free[node])
            graph.clear[node] = bisect_left(graph.until, node + 1, stages[stage + 1], anywhere)
    return graph
