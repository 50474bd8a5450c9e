"""Why a part of an event's look is refused."""

from dataclasses import dataclass

from daywise.programme.messages import Message


@dataclass(frozen=True)
class _AboutTyped(Message):
    typed: str


class NotAColour(_AboutTyped, kind="look.not-a-colour"):
    template = "“{typed}” is not a colour such as #0b6e4f"


class NotAnAddress(_AboutTyped, kind="look.not-an-address"):
    template = "“{typed}” is not a web address such as https://example.org"


@dataclass(frozen=True)
class _AboutLimit(Message):
    limit: int


class WelcomeTooLong(_AboutLimit, kind="look.welcome-too-long"):
    template = "the welcome text may have at most {limit} characters"


class TooManySites(_AboutLimit, kind="look.too-many-sites"):
    template = "the timetable can be embedded in at most {limit} sites"


class PictureTooHeavy(_AboutLimit, kind="look.picture-too-heavy"):
    template = "a picture may have at most {limit} MB"


class PictureTooLarge(_AboutLimit, kind="look.picture-too-large"):
    template = "a picture may have at most {limit} million pixels"


class NotAPicture(Message, kind="look.not-a-picture"):
    template = "this is not a whole PNG, JPEG, WebP or GIF picture. Save an SVG or a PDF as PNG first"


class NoFloorPlan(Message, kind="look.no-floor-plan"):
    template = "upload a floor plan first"


class ScaleTooShort(Message, kind="look.scale-too-short"):
    template = "put the two ends of the scale further apart"


@dataclass(frozen=True)
class ImplausibleScale(Message, kind="look.implausible-scale"):
    template = "at this scale the picture would be {metres:,.0f} m across; it must be from {least} to {most:,} m"
    metres: float
    least: int
    most: int
