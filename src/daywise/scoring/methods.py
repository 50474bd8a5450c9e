"""Finds a scoring method by its name, and fits it."""

from functools import partial
from pathlib import Path

from daywise.plugins import is_import_path, load_plugin
from daywise.programme import DaywiseError
from daywise.scoring.messages import UnknownMethod
from daywise.scoring.protocol import Evidence, Method, Scorer, as_scorer
from daywise.scoring.ranker import Ranker
from daywise.scoring.weights import Weights


def method(name: str = "default", weights: Weights | Path | str | None = None) -> Method:
    """The default ranker with these weights, a rival, or the import path of somebody's own."""
    if is_import_path(name):
        return load_plugin(name)
    if name.casefold() == "default":
        return partial(Ranker, weights=weights)
    from daywise.scoring.ease import Ease
    from daywise.scoring.papers import LITERAL_METHODS, METHODS

    rivals: dict[str, Method] = {**METHODS, **LITERAL_METHODS, "ease": Ease}
    for known, found in rivals.items():
        if known.casefold() == name.casefold():
            return found
    raise DaywiseError(UnknownMethod(name, ("default", *rivals)))


def fit_scorer(chosen: str | Method, evidence: Evidence, weights: Weights | Path | str | None = None) -> Scorer:
    """Fits a method, given by its name or as somebody's own. `weights` are for the default method."""
    fit = method(chosen, weights) if isinstance(chosen, str) else chosen
    return as_scorer(fit(evidence), evidence.programme)
