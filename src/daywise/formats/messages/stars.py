"""Why another app's export gives no picks."""

from daywise.programme.messages import Message


class NoStars(Message, kind="no-stars"):
    template = "it has no starred items"


class OnlyForeignStars(Message, kind="only-foreign-stars"):
    template = "none of its starred items is in this programme"


class UnknownStarFormat(Message, kind="unknown-star-format"):
    template = "unknown format: give a calendar (.ics), EventFahrplan's share or Giggity's share link"


class DamagedGiggityLink(Message, kind="damaged-giggity-link"):
    template = "the Giggity link is damaged or cut short"
