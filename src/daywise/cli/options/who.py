"""The options that say whom a command is for, and how they are scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from daywise.cli.options.audience import Attendees, Audience
from daywise.cli.options.groups import option
from daywise.cli.options.source import read_history
from daywise.cli.options.times import parse_day
from daywise.cli.printing.terminal import warn

if TYPE_CHECKING:
    from daywise.programme import Attendee, Crowd, Programme, Scores

_option = partial(option, panel="Who")


@dataclass(frozen=True)
class WhoOptions:
    """Either what one person types, or people of a table, to whom anything typed is added."""

    interest: Annotated[list[str] | None, _option("TEXT", "A subject, in your own words. Repeatable.")] = None
    like: Annotated[list[str] | None, _option("ID_OR_TITLE", "An activity that you like. Repeatable.")] = None
    must: Annotated[list[str] | None, _option("ID_OR_TITLE", "An activity that you will not miss.")] = None
    skip: Annotated[list[str] | None, _option("ID_OR_TITLE", "An activity that you do not want.")] = None
    daily: Annotated[list[str] | None, _option("ID_OR_TITLE", "An activity that you want every day.")] = None
    not_on: Annotated[list[str] | None, _option("DAY=ID_OR_TITLE", "Drop one day of a --daily pick.")] = None
    every: Annotated[list[str] | None, _option("TEXT", "Like all that has this in its title. Repeatable.")] = None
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

    def resolve(self, programme: "Programme", cohort: str = "") -> Audience:
        """Reads the files, and finds the people and activities that the options name."""
        from daywise.formats import read_picks, read_scores
        from daywise.programme import Crowd, DaywiseError

        self._check_combination()
        crowd = read_picks(self.picks, programme) if self.picks else Crowd.of(programme)
        scores = read_scores(self.scores, programme) if self.scores else None
        history = tuple(read_history(self.history, programme))
        typed = self._typed_attendee(programme, cohort)
        if scores is None and self.method == "default":
            _say_how_it_is_read(programme, typed, crowd)
        if self.names_attendees:
            ids = self._named_ids(crowd if scores is None else scores, history)
            return Audience(Attendees(ids, crowd, typed), crowd, history, scores)

        # Another app's export of stars is read as a crowd of one: the person who is asking.
        own_stars = crowd.attendees == (typed.id,)
        if not (own_stars or typed.interests or typed.picks):
            raise DaywiseError("say whom this is for: --interest TEXT, --like TITLE, or --picks FILE --attendee ID")
        known = crowd if own_stars else Crowd.of(programme)
        return Audience(Attendees([typed.id], known, typed), crowd, history, scores)

    @property
    def names_attendees(self) -> bool:
        """Whether the command is for people of a table, rather than for the one who types it."""
        return bool(self.attendee) or self.everyone

    @property
    def is_empty(self) -> bool:
        """Whether none of the options was given. The weights do not count, since they may be the environment's."""
        return self == WhoOptions(weights=self.weights)

    def _check_combination(self) -> None:
        from daywise.programme import DaywiseError

        has_table = self.picks or self.scores or (self.history and self.attendee)
        if self.picks and self.scores:
            raise DaywiseError("give --picks or --scores, not both")
        if self.attendee and self.everyone:
            raise DaywiseError("give --attendee or --everyone, not both")
        if self.names_attendees and not has_table:
            raise DaywiseError("--attendee and --everyone need --picks or --scores")
        if self.scores and not self.names_attendees:
            raise DaywiseError("--scores needs --attendee or --everyone")
        if self.scores and (self.interest or self.history or self.method != "default"):
            raise DaywiseError("--interest, --history and --method cannot change ready-made --scores")
        if self.history and not self.names_attendees:
            raise DaywiseError("--history needs --attendee or --everyone, to say whose earlier picks count")

    def _typed_attendee(self, programme: "Programme", cohort: str) -> "Attendee":
        from daywise.programme import Attendee, DaywiseError, Level, Pick, find_activity
        from daywise.programme.attendees import all_matching

        typed = Attendee.of(
            programme, interests=self.interest or (), like=self.like or (), must=self.must or (), skip=self.skip or ()
        )
        daily = [find_activity(programme, text).id for text in self.daily or ()]
        wanted = {pick.activity for pick in typed.picks if pick.level != Level.SKIP}.union(daily)
        for pick in typed.picks:
            if pick.level == Level.SKIP and pick.activity in wanted:
                raise DaywiseError(f"{programme.activity(pick.activity).title!r} is both wanted and skipped")
        dropped = self._dropped_days(programme, daily)
        daily_picks = [Pick(id, typed.levels.get(id, Level.LIKE), daily=True, except_days=dropped[id]) for id in daily]
        cohort = cohort or max((programme.activity(id).cohort for id in wanted), default="")
        matching = [pick for text in self.every or () for pick in all_matching(programme, text, cohort)]
        unnamed = [pick for pick in matching if pick.activity not in typed.levels]
        return replace(typed, picks=(*unnamed, *typed.picks, *daily_picks))

    def _dropped_days(self, programme: "Programme", daily: Sequence[str]) -> dict[str, tuple[date, ...]]:
        """By the id of each daily pick. A day without a title is dropped from all of them."""
        from daywise.programme import DaywiseError, find_activity

        dropped: dict[str, tuple[date, ...]] = dict.fromkeys(daily, ())
        for text in self.not_on or ():
            day, _, title = text.partition("=")
            ids = [find_activity(programme, title).id] if title else daily
            if not (ids and dropped.keys() >= set(ids)):
                raise DaywiseError(f"--not-on {text!r} needs that activity as --daily")
            for id in ids:
                dropped[id] += (parse_day(programme, day),)
        return dropped

    def _named_ids(self, table: "Crowd | Scores", history: Sequence["Crowd"]) -> Sequence[str]:
        from daywise.programme import DaywiseError

        if self.everyone:
            return table.attendees
        ids = list(dict.fromkeys(self.attendee or ()))
        for id in ids:
            if not any(id in known.index for known in (table, *history)):
                raise DaywiseError(f"{self.picks or self.scores or '--history'}: there is no attendee {id!r}")
        return ids


def _say_how_it_is_read(programme: "Programme", typed: "Attendee", crowd: "Crowd") -> None:
    from daywise.scoring import read_interests

    for note in read_interests(programme, typed.interests, crowd).all_notes:
        warn(str(note))
