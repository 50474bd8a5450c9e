"""What programmes rarely state: which entries are filler, which are drop-ins, which titles say nothing, floors."""

import re
from datetime import timedelta

from daywise.formats.programmes.raw import Entry
from daywise.programme import fold

DROP_IN_STAY = timedelta(minutes=30)  # how long a visit to a drop-in is taken to last
# The longer an entry, the less it takes to call it a drop-in.
_MIN_DROP_IN = timedelta(hours=1)  # if it calls itself one
_MIN_TO_BROWSE = timedelta(hours=2)  # if it sounds like one; a shorter signing or fair is attended whole
_MIN_UNNAMED = timedelta(hours=6)  # if nothing says otherwise
_MAX_TO_SIT_THROUGH = timedelta(hours=16)  # nobody stays longer, even at a workshop or a game
_FLOOR = re.compile(r"\b(?:decks?|floor|level|ebene) (-?\d\d?)\b|\b(\d\d?)(?:st|nd|rd|th) floor", re.IGNORECASE)


def _word_set(text: str) -> set[str]:
    return set(text.split())


def _any_word(patterns: str) -> re.Pattern[str]:
    """Finds any of these as a whole word. An underscore stands for a space inside one."""
    choices = "|".join(pattern.replace("_", " ") for pattern in patterns.split())
    return re.compile(rf"\b(?:{choices})\b")


# A title is filler only if it has one of these words and nothing but the companions: "Image registration" is a talk.
_BREAK_WORDS = _word_set(
    "break breaks coffee tea lunch breakfast dinner supper refreshments buffet registration checkin pause"
    " mittagspause kaffeepause mittagessen fruhstuck abendessen umbau umbaupause einlass dejeuner repas accueil"
    " almuerzo descanso pausa intermission interval changeover setup teardown cleanup soundcheck"
    " closed unavailable blocked cancelled canceled"
)
_COMPANIONS = _word_set(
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
# A quick test before the slow pattern that follows.
_NOTICE_WORDS = _word_set("unavailable closed closes reserved available cancelled canceled abgesagt deadline")
_NOTICE = re.compile(
    r"\b(?:room|hall|stage|lounge|venue|deck|pool|area|space|studio|theat(?:er|re)|library|shops?|bar|desk|casino)"
    r" (?:is )?(?:unavailable|closed|closes|reserved|not available)(?:$| (?:until|for|from|after|to|today|all)\b)"
    r"|\b(?:unavailable|closed) (?:until|for (?:a )?(?:private|set ?up|clean|lunch|rehears|maint))"
    r"|[-[(:] ?(?:cancell?ed|abgesagt)\W*$|(?<!\bthe)(?<!\ba)(?<!your) deadline$"
)
_FILLER_KINDS = {"break", "breaks", "pause", "registration", "room unavailable", "placeholder", "cancelled"}
_GENERIC = _word_set(
    "lightning talk talks welcome opening closing keynote keynotes plenary panel session sessions workshop q a qa"
    " intro introduction remarks ceremony wrap up wrapup discussion open space mic poster posters demo demos bof"
    " unconference meetup reading readings autographing signing kaffeeklatsch table break coffee tea pause tba tbd"
    " tbc special secret guest guests dj djs set and the to of day morning afternoon evening address announcements"
    " round roundtable networking social party sponsor sponsored invited short papers paper oral breakout outro"
    " words notes questions answers registration live act"
)
_SAYS_DROP_IN = re.compile(r"drop[- ]?in\b(?! replacement)")
# Without its first letter, so that it needs neither a lower-case copy of a long description nor a slower search.
_SAYS_DROP_BY = re.compile(r"rop(?:[- ]?in (?:session|workshop|activity|event|any|at any|when)| by any)")
_TO_BROWSE = _any_word(
    "exhibit(?:s|ion|ions|ors?)? expo ausstellung installations? gallery museum art_show posters? signings?"
    " autograph(?:s|ing)? market dealers? library lounge open_(?:hours|house|gaming|play|bar|studio|crafting)"
    " hours quiet_(?:zone|room) booths? stands fair shop store merch desk arcade buffet"
    " (?:food|pizza)_service breakfast lunch dinner dining"
)
_TO_SIT_THROUGH = _any_word(
    "workshops? tutorials? courses? class masterclass training seminar hackathon sprints? tournaments?"
    " championships? games? rpg larp miniatures exam tour trip excursion summit symposium consortium marathon"
    " auction"
)
_PLACEHOLDER_COMPANIONS = _COMPANIONS | _GENERIC | {"speaker", "title"}


def _title_words(title: str) -> set[str]:
    return set(_WORD.findall(title.replace("check-in", "checkin").replace("check in", "checkin")))


def is_filler(title: str, categories: tuple[str, ...]) -> bool:
    """Whether this is a break, a desk, a closed room or the like. `title` is folded."""
    words = _title_words(title)
    if words & _BREAK_WORDS and words - _BREAK_WORDS <= _COMPANIONS:
        return True
    if words & _PLACEHOLDERS and words - _PLACEHOLDERS <= _PLACEHOLDER_COMPANIONS:
        return True
    if _FILLER_START.match(title) or (words & _NOTICE_WORDS and _NOTICE.search(title)):
        return True
    return not _FILLER_KINDS.isdisjoint(map(str.lower, categories))


def is_generic(title: str) -> bool:
    """Whether two entries could have this folded title and be different things."""
    return _title_words(title) <= _GENERIC


def is_drop_in(entry: Entry, window: timedelta) -> bool:
    """Whether people come when they like, rather than stay from start to end."""
    if entry.drop_in is not None:
        return entry.drop_in
    if window < _MIN_DROP_IN:
        return False
    if _SAYS_DROP_IN.search(" ".join((entry.title, *entry.categories, *entry.tags)).lower()):
        return True
    if window < _MIN_TO_BROWSE:
        return False
    if window > _MAX_TO_SIT_THROUGH or _SAYS_DROP_BY.search(entry.description):
        return True
    if entry.price:
        return False
    title = fold(entry.title)
    categories = fold(" ".join(entry.categories))
    is_long = window >= _MIN_UNNAMED
    for text in (title, categories):
        if _TO_BROWSE.search(text) and (is_long or not _TO_SIT_THROUGH.search(f"{title} {categories}")):
            return True
        if _TO_SIT_THROUGH.search(text):
            return False
    return entry.all_day or is_long


def floor_of(room: str) -> int | None:
    """The floor that a room's name gives, as in "Atrium, Deck 1"."""
    found = _FLOOR.search(room)
    return int(found[1] or found[2]) if found else None
