"""PyVRP on the team orienteering problem with time windows.

PyVRP minimises travel plus the prizes left out, and lets a route be late at a penalty for each tick. That penalty
starts at half of `max_penalty` and moves once in 500 iterations, so a short run never gets far from its start. Too low
a start leaves every solution late, which scores 0. It is therefore set from what a tick of service earns, and
`standard --penalty` shows what other settings do.
"""

import time
import warnings

import pyvrp
from checking import checked_score

PENALTY = 8.0  # `max_penalty`, in the mean prize for a tick of service; 4 scores alike, but a short run can stay late


def pyvrp_score(instance, routes, seconds, seed, penalty=PENALTY):
    """The best score in `seconds` of CPU time; 0 if no solution is feasible. A `penalty` of 0 keeps PyVRP's default."""
    begin = int(instance.opens[0])
    end = int(instance.closes[0])
    prizes = instance.scores * (end - begin)  # so that a point outweighs a whole route's travel
    clients = [
        pyvrp.Client(
            location=vertex,
            service_duration=int(instance.service[vertex]),
            tw_early=int(instance.opens[vertex]),
            tw_late=int(instance.closes[vertex]),
            prize=int(prizes[vertex]),
            required=False,
        )
        for vertex in range(1, len(prizes))
    ]
    data = pyvrp.ProblemData(
        locations=[pyvrp.Location(0, 0) for _ in prizes],
        clients=clients,
        depots=[pyvrp.Depot(0, begin, end)],
        vehicle_types=[pyvrp.VehicleType(routes, tw_early=begin, tw_late=end)],
        distance_matrices=[instance.travel],
        duration_matrices=[instance.travel],
    )
    penalties = pyvrp.PenaltyParams()
    if penalty:
        penalties = pyvrp.PenaltyParams(max_penalty=penalty * prizes[1:].sum() / instance.service[1:].sum())
    deadline = time.process_time() + seconds
    with warnings.catch_warnings(action="ignore", category=pyvrp.exceptions.PenaltyBoundWarning):
        best = pyvrp.solve(
            data,
            stop=lambda _: time.process_time() > deadline,
            seed=seed,
            collect_stats=False,
            params=pyvrp.SolveParams(penalty=penalties),
        ).best
    if not best.is_feasible():
        return 0
    return checked_score(instance, [[stop.idx + 1 for stop in route if stop.is_client()] for route in best.routes()])
