"""The options that say whom a command is for, and how they are scored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from daywise.cli.options.groups import option

if TYPE_CHECKING:
    from daywise.programme import Attendee, Crowd, Programme, Scores

EDITION_FILES = ("programme.*", "picks.*")


_option = partial(option, panel="Who")


@dataclass(frozen=True)
class Attendees:
    """The people named by `ids`, each built only when reached: their picks in `crowd`, plus what was `typed`."""

    ids: Sequence[str]
    crowd: "Crowd"
    typed: "Attendee"

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator["Attendee"]:
        crowd, typed = self.crowd, self.typed
        for id in self.ids:
            known = crowd.attendee(id) if id in crowd.index else type(typed)(id)
            if typed.interests or typed.picks:
                known = replace(known, interests=known.interests + typed.interests, picks=known.picks + typed.picks)
            yield known

    def in_bulk(self) -> Iterable["Attendee"]:
        """The crowd itself where that is who they are, since it is scored without building each attendee."""
        return (
            self.crowd if self.ids is self.crowd.attendees and not (self.typed.interests or self.typed.picks) else self
        )


@dataclass(frozen=True)
class Audience:
    attendees: Attendees
    crowd: "Crowd"
    history: tuple["Crowd", ...]
    scores: "Scores | None"


@dataclass(frozen=True)
class Who:
    interest: Annotated[list[str] | None, _option("TEXT", "A subject, in your own words. Repeatable.")] = None
    like: Annotated[list[str] | None, _option("ID_OR_TITLE", "An activity that you like. Repeatable.")] = None
    must: Annotated[list[str] | None, _option("ID_OR_TITLE", "An activity that you will not miss.")] = None
    skip: Annotated[list[str] | None, _option("ID_OR_TITLE", "An activity that you do not want.")] = None
    daily: Annotated[list[str] | None, _option("ID_OR_TITLE", "An activity that you want every day.")] = None
    picks: Annotated[str | None, _option("FILE", "A table of the crowd's picks, or your stars from another app.")] = (
        None
    )
    scores: Annotated[str | None, _option("FILE", "A table of ready-made scores.")] = None
    attendee: Annotated[list[str] | None, _option("ID", "Someone in that table. Repeatable.")] = None
    everyone: Annotated[bool, _option(None, "Everyone in that table.", "--everyone")] = False
    method: Annotated[str, _option("NAME", "How to score: default, or one of the papers' methods.")] = "default"
    history: Annotated[
        list[Path] | None, _option("FOLDER", "An earlier edition: a folder with its programme and picks. Repeatable.")
    ] = None
    weights: Annotated[Path | None, _option("FILE", "Weights from `daywise fit`.", envvar="DAYWISE_WEIGHTS")] = None

    def resolve(self, programme: "Programme") -> Audience:
        from daywise.formats import read_picks, read_scores
        from daywise.programme import Crowd, DaywiseError

        self._check()
        crowd = read_picks(self.picks, programme) if self.picks else Crowd.of(programme)
        scores = read_scores(self.scores, programme) if self.scores else None
        history = tuple(read_edition(folder, programme.clock.zone) for folder in self.history or ())
        typed = self._typed(programme)
        ids = self._ids(crowd if scores is None else scores, history) or [typed.id] * (not self.everyone)
        # Another app's export of stars is read as a crowd of one: the person who is asking.
        known = crowd if self.attendee or self.everyone or crowd.attendees == (typed.id,) else Crowd.of(programme)
        if not (self.attendee or self.everyone or known or typed.interests or typed.picks):
            raise DaywiseError("say whom this is for: --interest TEXT, --like TITLE, or --picks FILE --attendee ID")
        return Audience(Attendees(ids, known, typed), crowd, history, scores)

    def _check(self) -> None:
        from daywise.programme import DaywiseError

        chosen = self.attendee or self.everyone
        if self.picks and self.scores:
            raise DaywiseError("give --picks or --scores, not both")
        if self.attendee and self.everyone:
            raise DaywiseError("give --attendee or --everyone, not both")
        if chosen and not (self.picks or self.scores or (self.history and self.attendee)):
            raise DaywiseError("--attendee and --everyone need --picks or --scores")
        if self.scores and not chosen:
            raise DaywiseError("--scores needs --attendee or --everyone")
        if self.scores and (self.interest or self.history or self.method != "default"):
            raise DaywiseError("--interest, --history and --method cannot change ready-made --scores")
        if self.history and not chosen:
            raise DaywiseError("--history needs --attendee or --everyone, to say whose earlier picks count")

    def _typed(self, programme: "Programme") -> "Attendee":
        from daywise.programme import Attendee, DaywiseError, Level, Pick, find_activity

        typed = Attendee.of(
            programme, interests=self.interest or (), like=self.like or (), must=self.must or (), skip=self.skip or ()
        )
        daily = [find_activity(programme, text).id for text in self.daily or ()]
        picks = typed.picks + tuple(Pick(id, typed.levels.get(id, Level.LIKE), daily=True) for id in daily)
        wanted = {pick.activity for pick in typed.picks if pick.level != Level.SKIP}.union(daily)
        for pick in picks:
            if pick.level == Level.SKIP and pick.activity in wanted:
                raise DaywiseError(f"{programme.activity(pick.activity).title!r} is both wanted and skipped")
        return replace(typed, picks=picks)

    def _ids(self, table: "Crowd | Scores", history: Sequence["Crowd"]) -> Sequence[str]:
        from daywise.programme import DaywiseError

        for id in self.attendee or ():
            if not any(id in known.index for known in (table, *history)):
                raise DaywiseError(f"{self.picks or self.scores or '--history'}: there is no attendee {id!r}")
        return table.attendees if self.everyone else list(dict.fromkeys(self.attendee or ()))


def read_edition(folder: Path, timezone: str | None = None) -> "Crowd":
    """The picks in a folder that holds programme.* and picks.*, and timezone.txt where the programme needs it."""
    from daywise.formats import read_picks, read_programme
    from daywise.programme import DaywiseError

    found = [sorted(folder.glob(pattern)) for pattern in EDITION_FILES]
    for pattern, files in zip(EDITION_FILES, found, strict=True):
        if len(files) != 1:
            raise DaywiseError(f"{folder}: expected a folder with one file named {pattern}; found {len(files)}")
    if (zone := folder / "timezone.txt").exists():
        timezone = zone.read_text("utf-8-sig", "replace").strip()
    return read_picks(found[1][0], read_programme(found[0][0], timezone=timezone))
