"""The organiser's pages: forms in, HTML out. What they do is in `service.organising`.

They only show figures that the background worker has worked out, so that they cost attendees no time.
"""

from fastapi import APIRouter, Depends

from daywise.web.organiser import access, doors, downloads, figures, look, privacy, setup
from daywise.web.organiser.editing import changes, details, revising, venue

router = APIRouter(include_in_schema=False)
router.include_router(access.router)
for module in (setup, figures, downloads, doors, revising, changes, details, venue, look, privacy):
    router.include_router(module.router, prefix="/organiser", dependencies=[Depends(access.set_up)])
