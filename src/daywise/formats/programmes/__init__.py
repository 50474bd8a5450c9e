"""Programmes in and out.

`reading` hands a file to one of the `readers`, which gives a `raw` programme. `assembling` puts that on the clock
(`placing`), and fills in what they leave unsaid (`guessing`). The user's `corrections` come last.
"""
