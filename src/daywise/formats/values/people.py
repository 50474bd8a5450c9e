"""Tells people's names from the jobs, employers and subtitles that stand beside them."""

import re
from itertools import pairwise

from daywise.formats.values.text import names
from daywise.programme import fold

_MAX_NAME_WORDS = 4
_PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "du", "dos", "bin", "al"}
_COMMA = re.compile(r",(?![^()]{0,200}\))")  # but not inside brackets
_AND = re.compile(r" (?:&|\+|·|/|and|und|et|y|e|en|och) (?![^()]{0,200}\))")
_JOB = re.compile(
    r"\b(?:c[efiot]o|vp|ph\.?d|jr|sr|inc|ltd|gmbh|llc|chief|senior|principal|staff|(?:co-?)?founder|president\w*"
    r"|dire[ck]t\w+|manager|engineer|developer|designer|architect|scientist|researcher|consultant|advocate|analyst"
    r"|officer|editor|author|writer|journalist|curator|coach|owner|student|professor|lecturer|maintainer|coordinator"
    r"|universi\w+|institut\w*|college|school|foundation|museum|department|labs?|laborato\w+|society)\b"
    r"|^(?:head|lead) "
)
# Words and endings that a title has and a name does not.
_OF_A_TITLE = re.compile(
    r"\b(?:the|of|for|in|on|with|your|our|how|why|what|from|into|new|big|deep|open|live|part|data|free|all"
    r"|intro|talks?|panel|workshops?|keynote|sessions?|break|lunch|only|required|systems?|design|tools?)\b"
    r"|\w{3}(?:tions?|ments|olog(?:y|ies)|ics|ity|ities|ness|ects?)\b|^\w{4,}ing\b"
)


def is_name(text: str) -> bool:
    """Whether it is written as a full name is, and has no word that gives it away as something else."""
    words = [word for word in text.split() if word not in _PARTICLES]
    if not 2 <= len(words) <= _MAX_NAME_WORDS:
        return False
    if not all(word[0].isupper() and re.sub(r"[-.'’]", "", word).isalpha() for word in words):
        return False
    folded = fold(text)
    return not (_JOB.search(folded) or _OF_A_TITLE.search(folded))


def people_listed(cell: str) -> tuple[str, ...]:
    """Those in a column of people. "Ann Lee, Head Gardener" is one, and "Ann Lee and Bo Ek" are two."""
    if ";" in cell:
        return names(*cell.split(";"))
    entries = cell.split("\n") if "\n" in cell else _with_their_jobs(cell)
    return names(*(person for entry in entries for person in _parted(entry)))


def _with_their_jobs(cell: str) -> list[str]:
    """What follows a job is its employer, unless it has a job of its own."""
    parts = [part.strip() for part in _COMMA.split(cell)]
    if len(parts) == 1:
        return parts
    jobs = [False, *(_is_job(part, before, len(parts) == 2) for before, part in pairwise(parts)), False]
    people: list[list[str]] = []
    for k, part in enumerate(parts):
        is_employer = k > 0 and jobs[k - 1] and not jobs[k + 1]
        if jobs[k] or is_employer:
            people[-1].append(part)
        else:
            people.append([part.removeprefix("and ").removeprefix("& ")])
    return [", ".join(person) for person in people]


def _is_job(part: str, before: str, is_pair: bool) -> bool:
    """Or an employer, which is what follows a full name as an acronym, or as the cell's only other word."""
    is_brand = part.isalpha() and (part.isupper() or (is_pair and part[0].isupper()))
    if is_brand and is_name(before) and not before.isupper():
        return True
    return _JOB.search(fold(part.partition("(")[0])) is not None and not part.lower().startswith("professor ")


def _parted(entry: str) -> list[str]:
    """Only full names are parted, so that "Simon & Garfunkel" stays one act."""
    parts = _AND.split(entry)
    return parts if len(parts) > 1 and all(is_name(part.partition("(")[0]) for part in parts) else [entry]
