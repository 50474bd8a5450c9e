import numpy as np
import pytest
from orienteering import all_routes, small_problem, value


@pytest.fixture(scope="session")
def cases():
    """Problems that have a route, each with a shortest one to start from and the best value."""
    found = []
    for seed in range(300):
        problem = small_problem(seed)
        if routes := list(all_routes(problem)):
            best = max(value(problem, route) for route in routes)
            found.append((problem, np.array(min(routes, key=len), np.int64), best))
    assert len(found) > 200
    return found
