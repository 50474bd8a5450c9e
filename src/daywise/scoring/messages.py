"""What scoring has to say: why an activity is suggested, and what is wrong with a request or a weights file."""

from dataclasses import dataclass
from functools import cached_property

from daywise.programme.messages import Message


@dataclass(frozen=True)
class Reason(Message):
    """Why an activity is suggested. One object serves thousands of attendees, so it is put into words only once."""

    @cached_property
    def _words(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        return self._words


class SomethingDifferent(Reason, kind="something-different"):
    template = "something different"


class Popular(Reason, kind="popular"):
    template = "popular with other attendees"


class PickedByFriends(Reason, kind="picked-by-friends"):
    template = "picked by several of your friends"


class FitsPicks(Reason, kind="fits-picks"):
    template = "in line with your picks as a whole"


@dataclass(frozen=True)
class PickReason(Reason):
    """A reason that names one of the attendee's picks, by its title or the start of a long one."""

    title: str


class SimilarToPick(PickReason, kind="similar-to-pick"):
    template = "like '{title}', which you picked"


class SameSpeaker(PickReason, kind="same-speaker"):
    template = "same speaker as '{title}', which you picked"


class SameBlock(PickReason, kind="same-block"):
    template = "in the same block as '{title}', which you picked"


class CoPicked(PickReason, kind="co-picked"):
    template = "popular with people who picked '{title}'"


class SimilarToEarlierPick(PickReason, kind="similar-to-earlier-pick"):
    template = "like '{title}', which you picked at an earlier edition"


@dataclass(frozen=True)
class InterestReason(Message):
    """A reason that names one or two of the attendee's typed interests."""

    interests: tuple[str, ...]


class MatchesInterests(InterestReason, kind="matches-interests"):
    template = "matches {interests:quoted}"


class LooselyMatchesInterests(InterestReason, kind="loosely-matches-interests"):
    template = "loosely matches {interests:quoted}"


@dataclass(frozen=True)
class UnmatchedInterest(Message, kind="unmatched-interest"):
    template = "Nothing in the programme matches the interest {interest!r}."
    interest: str


class WeaklyMatchedInterest(UnmatchedInterest, kind="weakly-matched-interest"):
    template = "Nothing in the programme quite matches the interest {interest!r}."


@dataclass(frozen=True)
class MistypedInterest(Message, kind="mistyped-interest"):
    template = "The programme does not say {interest!r}. Did you mean {suggestion!r}?"
    interest: str
    suggestion: str


class NoSubject(UnmatchedInterest, kind="no-subject"):
    template = "No subject was found in {interest!r}. Name one in a word or two."


@dataclass(frozen=True)
class TooMuchText(Message, kind="too-much-text"):
    template = "at most {limit} characters of interests can be read at once"
    limit: int


class OnlyNames(Message, kind="only-names"):
    template = (
        "This programme gives little but names, which say nothing of taste. Suggestions go by stage, genre and tags "
        "where it has them, and time is left free: pick the acts that you know."
    )


class NothingToScore(Message, kind="nothing-to-score"):
    template = "the programme has no activities"


@dataclass(frozen=True)
class UnknownMethod(Message, kind="unknown-scoring-method"):
    template = "unknown method {name!r}: use one of {known}"
    name: str
    known: tuple[str, ...]


@dataclass(frozen=True)
class TooShortAList(Message, kind="too-short-a-list"):
    template = "cannot recommend the top {top}: ask for at least one"
    top: int


@dataclass(frozen=True)
class TooFewToFit(Message, kind="too-few-to-fit"):
    template = "a fit needs {needed} attendees with {picks} picks or more; there are {found}"
    needed: int
    picks: int
    found: int


class OnlyFillersToFit(Message, kind="only-fillers-to-fit"):
    template = "a fit needs picks of activities that are not fillers"


@dataclass(frozen=True)
class UnreadableWeights(Message, kind="unreadable-weights"):
    template = "{path}: cannot be read as weights: {cause}"
    path: str
    cause: str


@dataclass(frozen=True)
class WrongWeightsVersion(Message, kind="wrong-weights-version"):
    template = "{path}: this release reads weights that start with `version = {version}`"
    path: str
    version: int


@dataclass(frozen=True)
class UnknownWeightsTable(Message, kind="unknown-weights-table"):
    template = "{path}: {table!r} is not one of the tables {known}"
    path: str
    table: str
    known: tuple[str, ...]


@dataclass(frozen=True)
class UnknownWeight(Message, kind="unknown-weight"):
    template = "{path}: [{table}] has no weight {key!r}; it has {known}"
    path: str
    table: str
    key: str
    known: tuple[str, ...]


@dataclass(frozen=True)
class WeightOutOfRange(Message, kind="weight-out-of-range"):
    template = "{path}: [{table}] {key} must be a number from {low} to {high}"
    path: str
    table: str
    key: str
    low: int
    high: int


@dataclass(frozen=True)
class IncompleteModel(Message, kind="incomplete-model"):
    template = "{folder}: a model's folder needs tokenizer.json and one of {files}"
    folder: str
    files: tuple[str, ...]


@dataclass(frozen=True)
class UnloadableModel(Message, kind="unloadable-model"):
    template = "the model {name} cannot be loaded: {cause}"
    name: str
    cause: str
