"""Fits the default ranker's weights: hide some real picks, and find the weights that best predict them."""

from daywise.scoring.training.fitting import fit_weights

__all__ = ["fit_weights"]
