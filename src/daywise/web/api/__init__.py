"""The JSON API. Routes answer ready-made bytes, so their `response_model` only documents them."""

from fastapi import APIRouter

from daywise.web.api import attendee, friends, interests, links, programme, reminders
from daywise.web.errors import Problem

router = APIRouter(responses={"4XX": {"model": Problem, "description": "Refused, with the reason"}})
for module in (programme, interests, attendee, links, friends, reminders):
    router.include_router(module.router)
