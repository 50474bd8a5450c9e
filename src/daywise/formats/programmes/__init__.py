"""Programmes in and out.

`reading` hands a file to one of the `readers`, which gives a `raw` programme. `assembling` puts that on the clock
(`placing`), joins `repeats` and fills in `guesses`, which the user's `overrides` correct.
"""
