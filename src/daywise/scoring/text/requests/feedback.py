"""Tells people how their request was understood. This is for them alone: what they type is never logged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from daywise.programme import Crowd, Programme
from daywise.programme.messages import Message
from daywise.scoring import messages
from daywise.scoring.protocol import MIN_CROWD
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text.interests import InterestMatcher
from daywise.scoring.text.requests.subjects import MAX_SUBJECT_LENGTH, Subject
from daywise.scoring.text.words import WORD

MIN_GOOD_STRENGTH = 0.3


@dataclass(frozen=True, slots=True)
class Finding:
    """How well the programme serves a subject, and the `suggestion` that was probably meant if it looks mistyped."""

    subject: Subject
    match: Literal["good", "weak", "none"]
    suggestion: Subject | None

    @property
    def note(self) -> Message | None:
        if self.suggestion:
            return messages.MistypedInterest(self.subject.text, self.suggestion.text)
        if self.match == "good" or self.subject.excluded:
            return None
        kind = messages.WeaklyMatchedInterest if self.match == "weak" else messages.UnmatchedInterest
        return kind(self.subject.text)


@dataclass(frozen=True, slots=True)
class Reading:
    """A finding for each distinct subject, and `notes` that are about no one of them."""

    findings: tuple[Finding, ...]
    notes: tuple[Message, ...]

    @property
    def all_notes(self) -> list[Message]:
        return [*filter(None, (finding.note for finding in self.findings)), *self.notes]


def read_interests(programme: Programme, interests: Sequence[str], crowd: Crowd | None = None) -> Reading:
    """What the default ranker makes of these interests."""
    features = ItemFeatures.of(programme)
    findings: dict[str, Finding] = {}
    notes: list[Message] = []
    for interest in interests:
        matcher = InterestMatcher.of(features)
        subjects = matcher.subjects(interest)
        if not subjects:
            notes.append(messages.NoSubject(interest[:MAX_SUBJECT_LENGTH]))
        for subject in subjects:
            findings.setdefault(subject.interest.casefold(), _finding(matcher, subject))
    if features.is_line_up and len(crowd or ()) < MIN_CROWD:
        notes.append(messages.OnlyNames())
    return Reading(tuple(findings.values()), tuple(notes))


def _finding(matcher: InterestMatcher, subject: Subject) -> Finding:
    best = matcher.strengths(subject).max()
    corrected = WORD.sub(lambda word: matcher.lexical.correction(word[0]) or word[0], subject.text)
    suggestion = None if corrected == subject.text else replace(subject, text=corrected)
    return Finding(subject, "good" if best >= MIN_GOOD_STRENGTH else "weak" if best else "none", suggestion)
