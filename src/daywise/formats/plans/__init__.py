"""A plan as a calendar and as JSON."""
