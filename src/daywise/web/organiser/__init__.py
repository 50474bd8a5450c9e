"""The organiser's pages. They only show what the keeper has worked out, so that they cost attendees no time."""

from fastapi import APIRouter, Depends

from daywise.web.organiser import access, doors, figures, revising, venue

router = APIRouter(include_in_schema=False)
router.include_router(access.router)
for module in (figures, doors, revising, venue):
    router.include_router(module.router, prefix="/organiser", dependencies=[Depends(access.signed_in)])
