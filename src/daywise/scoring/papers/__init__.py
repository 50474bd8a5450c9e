"""The scorers of Nurbakova, Laporte, Calabretto and Gensel (2017, 2019). docs/methods.md maps each formula.

2017: `vectors` -> `influences` -> `models`, whose weights `regression` fits, applied by one of two `strategies`.
Its `transitions` steer a solver. 2019: three `baselines`.
"""

from functools import partial

from daywise.scoring.papers import baselines, models
from daywise.scoring.papers.strategies import AllAtOnce, DayAfterDay, LiteralDayAfterDay
from daywise.scoring.protocol import Method

STRATEGY_2 = "-day-after-day"
"""After a model's name, selects the 2017 paper's second strategy."""

_MODELS: dict[str, models.Model] = {
    "content": models.content,
    "category": models.category,
    "time": models.time,
    "hybrid": models.hybrid,
    "logistic": models.logistic,
}
METHODS_2017: dict[str, Method] = {
    **{name: partial(AllAtOnce, model) for name, model in _MODELS.items()},
    **{name + STRATEGY_2: partial(DayAfterDay, model) for name, model in _MODELS.items()},
}
METHODS_2019: dict[str, Method] = {
    "popularity": baselines.Popularity,
    "devir-content": baselines.Content,
    "devir-category": baselines.Category,
}
METHODS = METHODS_2017 | METHODS_2019
LITERAL_METHODS: dict[str, Method] = {
    f"{name}{STRATEGY_2}-literal": partial(LiteralDayAfterDay, model) for name, model in _MODELS.items()
}
"""Strategy 2 with its scores fed back as they are. They are compared only when asked for."""
