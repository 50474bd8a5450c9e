"""Proves optima and bounds: Lagrangian relaxation, and branch and bound."""
