"""What an organiser does to a running event. It knows no HTTP.

A new version comes from an upload (`reading`) or a feed (`polling`), and the organiser's `moves` add up in a draft.
Each is `pending`, with its forecast (`previews`), until it is applied. Edits to `sessions`, `rooms`, `drop_ins` and
`details`, and marks at the `doors`, take effect at once. Pages ask for `figures`; the background worker does the
`forecasting`, and leaves the result in `stored_reports`.

`daywise.insights` is imported only inside the background jobs, which spares each web worker much of SciPy.
"""
