"""A running event's programme: a version of its source, with the organiser's changes laid over it.

`succession` gives each new version the ids of those before it. The changes are `edits` to rooms and drop-ins, and
`operations` on those ids; an `overlay` holds them all and replays them. `comparison` tells what a step would change,
and `rooms` which room is which.
"""
