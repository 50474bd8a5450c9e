"""Finds the entries that nobody goes to for their own sake: breaks, desks, placeholders and notices."""

import re

from daywise.formats.programmes.guessing.drafts import Draft
from daywise.formats.programmes.guessing.words import GENERIC, word_set

# A title is filler only if it has one of these words and nothing but the companions: "Image registration" is a talk.
_BREAK_WORDS = word_set(
    "break breaks coffee tea lunch breakfast dinner supper refreshments buffet registration checkin pause"
    " mittagspause kaffeepause mittagessen fruhstuck abendessen umbau umbaupause einlass dejeuner repas accueil"
    " almuerzo descanso pausa intermission interval changeover setup teardown cleanup soundcheck"
    " closed unavailable blocked cancelled canceled"
)
_COMPANIONS = word_set(
    "badge badges"
    " a and the of for in on at to with morning afternoon evening midday short long quick light late early"
    " day desk open opens opening close closes hours time room hall stage venue slot speaker speakers"
    " attendee attendees conference networking welcome arrival pickup pick up collection check snack snacks drinks"
    " comfort bio catered provided served continental area info information am pm min mins minutes cafe"
    " congressistes des participants de et und monday tuesday wednesday thursday friday saturday sunday"
)
_PLACEHOLDERS = {"tba", "tbd", "tbc", "placeholder", "reserved"}
_FILLER_START = re.compile(
    r"(?:lunch|dinner) on your own|(?:theme(?: day)?|day theme|dress code) ?:"
    r"|(?:to be (?:announced|confirmed|determined)|private event|open|close|coming soon\W*)$"
    r"|\W*(?:cancell?ed|abgesagt|entfallt|fallt aus|annulee?) ?[]):!*-]"
    r"|(?:(?:coffee|lunch|tea) break|registration desk|help ?desk|info(?:rmation)? desk)\b"
    r"|(?:badge pick[- ]?up|pick up (?:your )?badges?|doors (?:open|close)|clear (?:the )?(?:\w+ )?room)\b"
    r"|(?:room|stage|hall) (?:set[- ]?up|tear[- ]?down|reset) for\b|(?:\w+ )?(?:tech|sound) ?checks?(?:$| and | for )"
)
# A quick test before the slow pattern that follows.
_NOTICE_WORDS = word_set("unavailable closed closes reserved available cancelled canceled abgesagt deadline")
_NOTICE = re.compile(
    r"\b(?:room|hall|stage|lounge|venue|deck|pool|area|space|studio|theat(?:er|re)|library|shops?|bar|desk|casino)"
    r" (?:is )?(?:unavailable|closed|closes|reserved|not available)(?:$| (?:until|for|from|after|to|today|all)\b)"
    r"|\b(?:unavailable|closed) (?:until|for (?:a )?(?:private|set ?up|clean|lunch|rehears|maint))"
    r"|[-[(:] ?(?:cancell?ed|abgesagt)\W*$|(?<!\bthe)(?<!\ba)(?<!your) deadline$"
)
_FILLER_KINDS = {"break", "breaks", "pause", "registration", "room unavailable", "placeholder", "cancelled"}
_PLACEHOLDER_COMPANIONS = _COMPANIONS | GENERIC | {"speaker", "title"}


def is_break(words: set[str]) -> bool:
    """Whether a title of these words names only a break, a meal or the like."""
    return bool(words & _BREAK_WORDS) and words - _BREAK_WORDS <= _COMPANIONS


def is_filler(draft: Draft) -> bool:
    words = draft.words
    if is_break(words):
        return True
    if words & _PLACEHOLDERS and words - _PLACEHOLDERS <= _PLACEHOLDER_COMPANIONS:
        return True
    if _FILLER_START.match(draft.title) or (words & _NOTICE_WORDS and _NOTICE.search(draft.title)):
        return True
    return not _FILLER_KINDS.isdisjoint(map(str.lower, draft.entry.categories))
