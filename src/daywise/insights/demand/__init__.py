"""Demand before the doors open: forecasts, clashes, flows and swaps of rooms."""
