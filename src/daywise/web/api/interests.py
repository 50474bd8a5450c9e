"""How typed interests are understood. They travel in a body, because a URL may reach a proxy's log."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field, StringConstraints, field_validator
from typing_extensions import TypedDict

from daywise.programme import DaywiseError
from daywise.scoring.messages import TooMuchText
from daywise.scoring.text.requests.feedback import Finding, read_interests
from daywise.scoring.text.requests.subjects import MAX_LENGTH
from daywise.web.api.inputs import MAX_INTERESTS, Input
from daywise.web.api.session import CurrentSession
from daywise.web.api.views import json_response
from daywise.web.wording import full_sentence

MAX_TOTAL_LENGTH = 5000
"""Room for a biography and all the interests that can be stored. Each word costs a pass over the programme."""

router = APIRouter(prefix="/api", tags=["programme"])


class TextsIn(Input):
    texts: list[Annotated[str, StringConstraints(max_length=MAX_LENGTH)]] = Field(max_length=MAX_INTERESTS)

    @field_validator("texts")
    @classmethod
    def _not_too_long(cls, texts: list[str]) -> list[str]:
        if sum(map(len, texts)) > MAX_TOTAL_LENGTH:
            raise DaywiseError(TooMuchText(MAX_TOTAL_LENGTH))
        return texts


class SubjectJson(TypedDict):
    """`interest` is what to store, and `suggestion` what to store instead if it was mistyped."""

    interest: str
    text: str
    excluded: bool
    match: Literal["good", "weak", "none"]
    suggestion: str | None
    note: str | None


class ReadingJson(TypedDict):
    subjects: list[SubjectJson]
    notes: list[str]


@router.post("/interests/read", response_model=ReadingJson)
def read(session: CurrentSession, body: TextsIn) -> Response:
    """The subjects of words, sentences or a biography, and how well the programme serves each. Nothing is stored."""
    snapshot = session.event.snapshot()
    reading = read_interests(snapshot.programme, body.texts, snapshot.guide.crowd)
    subjects = list(map(_subject, reading.findings))
    return json_response(ReadingJson(subjects=subjects, notes=list(map(full_sentence, reading.notes))))


def _subject(finding: Finding) -> SubjectJson:
    return SubjectJson(
        interest=finding.subject.interest,
        text=finding.subject.text,
        excluded=finding.subject.excluded,
        match=finding.match,
        suggestion=finding.suggestion.interest if finding.suggestion else None,
        note=full_sentence(finding.note) if finding.note else None,
    )
