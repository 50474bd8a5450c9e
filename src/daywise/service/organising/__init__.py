"""What an organiser does to a running event. It knows no HTTP.

A new programme comes from an upload (`reading`), a feed (`polling`) or the organiser's `moves`. It waits in `pending`
with its `comparison` and its forecast (`previews`) until it is applied. Edits to the `venue` and marks at the `doors`
take effect at once. Pages ask for `figures`; the background worker does the `forecasting`, and leaves the result in
`stored_reports`.

`daywise.insights` is imported only inside the background jobs, which spares each web worker much of SciPy.
"""
