"""Turns what files hold into clean text."""

import html
import re
from functools import cache
from typing import Any

from daywise.formats.messages.entries import TooManyTags
from daywise.programme import DaywiseError

MAX_TAGS = 5000  # in one text: parsing HTML takes time in the square of its depth
TAG = re.compile(
    r"</?(?:a|b|i|u|p|s|br|hr|em|strong|div|span|ul|ol|li|h[1-6]|img|pre|code|blockquote|table|font|sup|sub|script"
    r"|style|iframe|html)(?:\s[^<>]*)?/?>|<!--",
    re.IGNORECASE,
)
_LINE_TAG = re.compile(r"<(?=(?:/?(?:p|div|ul|ol|h[1-6]|pre|blockquote)|br|hr|li|tr)\b)", re.IGNORECASE)
_BREAK = re.compile(r"</?br ?/?>|</(?:p|div|li)>", re.IGNORECASE)
_FORMATTING = re.compile(
    r"</?(?:a|b|i|u|p|em|strong|div|span|ul|li|h[1-6]|img|code|font|small|sup|sub)(?:\s[^<>]*)?/?>", re.IGNORECASE
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,8});")
# Colour codes, control characters other than white space, and halves of characters: no database or calendar takes them.
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_AS_SPACES = bytes.maketrans(_CONTROL_BYTES, b" " * len(_CONTROL_BYTES))
_BLANK_LINES = re.compile(r"\n\n\n+")
_QUOTED_FORMULA = re.compile(r"'+[=+\-@\t\r]")
_NAME_KEYS = ("public_name", "fullName", "name", "label", "title", "en")


def line(value: Any) -> str:
    """One line of text, from a string, a number, nothing, or an object that has a name or translations."""
    if isinstance(value, str):
        printable = value if value.isprintable() else _CONTROLS.sub("", value)
        return " ".join(printable.split())
    if isinstance(value, dict):
        for key in _NAME_KEYS:
            if isinstance(name := value.get(key), str) and name:
                return line(name)
        return line(next((text for text in value.values() if isinstance(text, str)), ""))
    return "" if value is None or isinstance(value, list) else str(value)


def without_controls(content: bytes) -> bytes:
    """With spaces for the control characters at which a strict parser would refuse the whole file."""
    return content.translate(_AS_SPACES)


def unescape(text: str) -> str:
    """Resolves HTML entities. `html.unescape` alone would also rewrite the "&copy" of "?a=1&copy=2"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def unformatted(text: str) -> str:
    """A title or a name without HTML's bold, links and the like. A lone tag stays: it may be what a talk is about."""
    if "<" in text and ("</" in text or _BREAK.search(text)):
        text = _FORMATTING.sub("", _BREAK.sub("\n", text))
    return unescape(text)


def prose(text: object) -> str:
    """A description without its HTML. Angle brackets in text that is not HTML, as in Vec<T>, stay."""
    if not (text and isinstance(text, str)):
        return ""
    if not text.replace("\n", "").isprintable():
        text = _CONTROLS.sub("", text)
    if "<" in text and TAG.search(text):
        if text.count("<") > MAX_TAGS:
            raise DaywiseError(TooManyTags(text[:40], MAX_TAGS))
        text = _tag_remover().clean(_LINE_TAG.sub("\n<", text))
    lines = unescape(text).replace("\xa0", " ").splitlines()
    text = "\n".join(map(str.strip, lines)).strip()
    return _BLANK_LINES.sub("\n\n", text) if "\n\n\n" in text else text


@cache
def _tag_remover() -> Any:
    import nh3

    return nh3.Cleaner(tags=set())


def names(*values: Any) -> tuple[str, ...]:
    """The distinct names among these, each fit to stand in a list that semicolons separate."""
    return tuple({name.replace(";", ","): None for name in map(line, values) if name})


def defuse(cell: str) -> str:
    """The cell with an apostrophe before it, if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _QUOTED_FORMULA.match(f"'{cell.lstrip(' ')}") else cell


def cell_text(cell: str) -> str:
    """A cell as it was meant: trimmed, and without the apostrophe that `defuse` adds."""
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _QUOTED_FORMULA.match(cell) else cell
