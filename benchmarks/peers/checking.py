"""The check that every solver's routes have to pass."""


def checked_score(instance, routes):
    """Walks the routes by the rules of the problem, without any solver's arithmetic."""
    visits = [vertex for route in routes for vertex in route]
    assert len({0, *visits}) == len(visits) + 1, "a vertex is visited twice"
    for route in routes:
        clock = instance.opens[0]
        here = 0
        for vertex in [*route, 0]:
            start = max(clock + instance.travel[here, vertex], instance.opens[vertex])
            assert start <= instance.closes[vertex], f"late at vertex {vertex}"
            clock = start + instance.service[vertex]
            here = vertex
    return instance.scores[visits].sum()
