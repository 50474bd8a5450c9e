"""Setting up in four steps: a `source` and its questions, the `timetable` with each of its `sessions`, and `sharing`.

The last two steps stay among the organiser's pages once the event is published.
"""

from fastapi import APIRouter

from daywise.web.organiser.setup import sessions, sharing, source, timetable

router = APIRouter()
for module in (source, timetable, sessions, sharing):
    router.include_router(module.router)
