"""The scorers of Nurbakova, Laporte, Calabretto and Gensel (2017, 2019). docs/methods.md maps each formula."""

from functools import partial

from daywise.scoring.papers import devir, models
from daywise.scoring.papers.strategies import AllAtOnce, DayAfterDay
from daywise.scoring.protocol import Method

STRATEGY_2 = "-day-after-day"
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
    "popularity": devir.Popularity,
    "devir-content": devir.Content,
    "devir-category": devir.Category,
}
METHODS = METHODS_2017 | METHODS_2019
