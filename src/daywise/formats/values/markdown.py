"""Reads Markdown, in which pretalx, frab and most sites' own files write their descriptions."""

import html
import re

from daywise.formats.values.text import TAG

MAX_LENGTH = 20_000  # no real description is longer
# Each choice starts with a plain character, which lets the search skip ahead quickly.
_MARKS = re.compile(r"`|\*\S|\]\(|\n#|\n\* |\\[*_#.-]|<https?:|__|_(?<=[ \n]_)\w[^_\n]{0,80}_")
_ANGLE = re.compile(r"<(?!https?://|mailto:)")
_SWALLOWS_TEXT = re.compile(r"</?(?:script|style|iframe)", re.IGNORECASE)
_PLAIN_ANGLE = "\ufdd0"  # a noncharacter, which hides the bracket from the parser both in code and outside it


def markdown_as_html(text: str) -> str:
    """The text as `prose` takes it. Text that has no Markdown in it, or is HTML already, stays as it is."""
    if text.lstrip().startswith("<p") or not _MARKS.search(f"\n{text}"):
        return text
    import pyromark

    lines = text[:MAX_LENGTH].encode(errors="ignore").decode().splitlines()
    unindented = "\n".join(map(str.lstrip, lines))  # people indent for looks, not to mark code
    rendered = pyromark.html(_ANGLE.sub(_hidden_unless_tag, unindented))
    return rendered.replace(">\n<li>", "><li>").replace(_PLAIN_ANGLE, "&lt;") + html.escape(text[MAX_LENGTH:])


def _hidden_unless_tag(angle: re.Match[str]) -> str:
    """What only looks like a tag, as in Vec<T>, is text. So is a script's tag, which would swallow the rest."""
    place = angle.string, angle.start()
    return "<" if TAG.match(*place) and not _SWALLOWS_TEXT.match(*place) else _PLAIN_ANGLE
