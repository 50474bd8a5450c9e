"""How typed interests are understood. They travel in a body, because a URL may reach a proxy's log."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field, StringConstraints
from typing_extensions import TypedDict

from daywise.scoring.text.feedback import Finding, read_interests
from daywise.scoring.text.subjects import MAX_LENGTH
from daywise.web.api.inputs import MAX_INTERESTS, Input
from daywise.web.api.session import CurrentSession
from daywise.web.api.views import json_response
from daywise.web.wording import full_sentence

router = APIRouter(prefix="/api", tags=["programme"])


class TextsIn(Input):
    texts: list[Annotated[str, StringConstraints(max_length=MAX_LENGTH)]] = Field(max_length=MAX_INTERESTS)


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
