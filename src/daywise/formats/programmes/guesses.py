"""What programmes rarely state: which entries are filler, which are drop-ins, and which titles say nothing."""

import re
from datetime import timedelta

from daywise.formats.programmes.raw import Entry
from daywise.programme import fold

STAY = timedelta(minutes=30)
"""How long a visit to a drop-in is taken to last."""


def _set(text: str) -> set[str]:
    return set(text.split())


def _words(text: str) -> str:
    return "(?:" + "|".join(word.replace("_", " ") for word in text.split()) + ")"


# A title is filler only if it has one of these words and nothing but the companions: "Image registration" is a talk.
_PAUSES = _set(
    "break breaks coffee tea lunch breakfast dinner supper refreshments buffet registration checkin pause"
    " mittagspause kaffeepause mittagessen fruhstuck abendessen umbau umbaupause einlass dejeuner repas accueil"
    " almuerzo descanso pausa intermission interval changeover setup teardown cleanup soundcheck"
    " closed unavailable blocked cancelled canceled"
)
_COMPANIONS = _set(
    "badge badges"
    " a and the of for in on at to with morning afternoon evening midday short long quick light late early"
    " day desk open opens opening close closes hours time room hall stage venue slot speaker speakers"
    " attendee attendees conference networking welcome arrival pickup pick up collection check snack snacks drinks"
    " comfort bio catered provided served continental area info information am pm min mins minutes cafe"
    " congressistes des participants de et und monday tuesday wednesday thursday friday saturday sunday"
)
_PLACEHOLDERS = {"tba", "tbd", "tbc", "placeholder", "reserved"}
_WORD = re.compile(r"[^\W\d_]+")
_FILLER_START = re.compile(
    r"(?:lunch|dinner) on your own|(?:theme(?: day)?|day theme|dress code) ?:"
    r"|(?:to be (?:announced|confirmed|determined)|private event|open|close|coming soon\W*)$"
    r"|\W*(?:cancell?ed|abgesagt|entfallt|fallt aus|annulee?) ?[]):!*-]"
    r"|(?:(?:coffee|lunch|tea) break|registration desk|help ?desk|info(?:rmation)? desk)\b"
    r"|(?:badge pick[- ]?up|pick up (?:your )?badges?|doors (?:open|close)|clear (?:the )?(?:\w+ )?room)\b"
)
_NOTICES = _set("unavailable closed closes reserved available cancelled canceled abgesagt deadline")
_NOTICE = re.compile(
    r"\b(?:room|hall|stage|lounge|venue|deck|pool|area|space|studio|theat(?:er|re)|library|shops?|bar|desk|casino)"
    r" (?:is )?(?:unavailable|closed|closes|reserved|not available)(?:$| (?:until|for|from|after|to|today|all)\b)"
    r"|\b(?:unavailable|closed) (?:until|for (?:a )?(?:private|set ?up|clean|lunch|rehears|maint))"
    r"|[-[(:] ?(?:cancell?ed|abgesagt)\W*$|(?<!\bthe)(?<!\ba)(?<!your) deadline$"
)
_FILLER_KINDS = {"break", "breaks", "pause", "registration", "room unavailable", "placeholder", "cancelled"}
_GENERIC = _set(
    "lightning talk talks welcome opening closing keynote keynotes plenary panel session sessions workshop q a qa"
    " intro introduction remarks ceremony wrap up wrapup discussion open space mic poster posters demo demos bof"
    " unconference meetup reading readings autographing signing kaffeeklatsch table break coffee tea pause tba tbd"
    " tbc special secret guest guests dj djs set and the to of day morning afternoon evening address announcements"
    " round roundtable networking social party sponsor sponsored invited short papers paper oral breakout outro"
    " words notes questions answers registration live act"
)
_SAYS_DROP_IN = re.compile(r"drop[- ]?in\b(?! replacement)")
_SAYS_DROP_BY = re.compile(r"rop(?:[- ]?in (?:session|workshop|activity|event|any|at any|when)| by any)")  # "[Dd]rop"
_TO_BROWSE = re.compile(
    r"\b"
    + _words(
        "exhibit(?:s|ion|ions|ors?)? expo ausstellung installations? gallery museum art_show posters? signings?"
        " autograph(?:s|ing)? market dealers? library lounge open_(?:hours|house|gaming|play|bar|studio|crafting)"
        " hours quiet_(?:zone|room) booths? stands fair shop store merch desk arcade buffet"
        " (?:food|pizza)_service breakfast lunch dinner dining"
    )
    + r"\b"
)
_TO_SIT_THROUGH = re.compile(
    r"\b"
    + _words(
        "workshops? tutorials? courses? class masterclass training seminar hackathon sprints? tournaments?"
        " championships? games? rpg larp miniatures exam tour trip excursion summit symposium consortium marathon"
        " auction"
    )
    + r"\b"
)


def _title_words(title: str) -> set[str]:
    return set(_WORD.findall(title.replace("check-in", "checkin").replace("check in", "checkin")))


def is_filler(title: str, categories: tuple[str, ...]) -> bool:
    """Whether this is a break, a desk, a closed room or the like. `title` is folded."""
    words = _title_words(title)
    if not words.isdisjoint(_PAUSES) and words - _PAUSES <= _COMPANIONS:
        return True
    if words & _PLACEHOLDERS and words - _PLACEHOLDERS <= _COMPANIONS | _GENERIC | {"speaker", "title"}:
        return True
    if _FILLER_START.match(title) or (words & _NOTICES and _NOTICE.search(title)):
        return True
    return not _FILLER_KINDS.isdisjoint(map(str.lower, categories))


def is_generic(title: str) -> bool:
    """Whether two entries could have this folded title and be different things."""
    return _title_words(title) <= _GENERIC


def is_drop_in(entry: Entry, window: timedelta) -> bool:
    """Whether people come when they like, rather than stay from start to end."""
    if entry.drop_in is not None:
        return entry.drop_in
    hours = window.total_seconds() / 3600
    if hours < 1:
        return False
    if _SAYS_DROP_IN.search(" ".join((entry.title, *entry.categories, *entry.tags)).lower()):
        return True
    if hours < 2:
        return False
    if hours > 16 or _SAYS_DROP_BY.search(entry.description):
        return True
    if entry.price:
        return False
    title, kinds = fold(entry.title), fold(" ".join(entry.categories))
    for text in (title, kinds):
        if _TO_BROWSE.search(text) and (hours >= 6 or not _TO_SIT_THROUGH.search(f"{title} {kinds}")):
            return True
        if _TO_SIT_THROUGH.search(text):
            return False
    return entry.all_day or hours >= 6
