"""Finds good routes where windows are wide: simulated annealing, and the papers' iterated local search."""
