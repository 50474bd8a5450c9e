"""Turns scores and wishes into plans."""
