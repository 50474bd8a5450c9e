"""Daywise learns what an attendee likes and builds the best day that they can really walk."""
