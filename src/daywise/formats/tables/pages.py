"""Turns the tables of a web page into sheets."""

import re
from collections.abc import Iterator

from lxml import etree

from daywise.formats.messages.faults import NoTables, SheetTooLarge
from daywise.formats.tables.sheets import Merged, Row, Sheet, batched
from daywise.programme import DaywiseError

MAX_CELLS = 2_000_000  # in all the page's tables, counting each that a merged one covers
MAX_CAPTION_LENGTH = 60  # of a paragraph above a table
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LINE_BREAKS = ("br", "p", "div", "li", "tr", "hr", "dt", "dd", *_HEADINGS)
_LINE_END = "\u2028"


def page_sheets(text: str) -> list[Sheet]:
    """A sheet for each table that holds no other, with the headings under which it stands as its captions."""
    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    if page is None:
        raise DaywiseError(NoTables())
    etree.strip_elements(page, "script", "style", "template", with_tail=False)
    for element in page.iter(*_LINE_BREAKS):
        element.text = _LINE_END + (element.text or "")
        element.tail = _LINE_END + (element.tail or "")
    frames = {frame for table in page.iter("table") for frame in table.iterancestors("table") if _is_frame(frame)}

    sheets: list[Sheet] = []
    cells_left = MAX_CELLS
    outline: dict[str, str] = {}  # by tag, which sorts from the widest heading to a paragraph
    for element in page.iter("table", "p", "summary", *_HEADINGS):
        if any(table not in frames for table in element.iterancestors("table")) or element in frames:
            continue
        if element.tag == "table":
            rows, merged = _cells(element, cells_left)
            cells_left -= sum(map(len, rows))
            captions = [*outline.values(), *map(_text, element.iterchildren("caption"))]
            sheets.append(Sheet(batched(rows), f"table {len(sheets) + 1}", merged=merged, captions=captions))
            outline.pop("p", None)
        elif element.tag != "p" or 0 < len(_text(element)) <= MAX_CAPTION_LENGTH:
            outline = {tag: text for tag, text in outline.items() if tag < element.tag} | {element.tag: _text(element)}
    if not sheets:
        raise DaywiseError(NoTables())
    return sheets


def _is_frame(table: etree._Element) -> bool:
    """Whether a table that holds others only lays out the page. A programme with a table in a cell has more rows."""
    return len(table.xpath("(tr | */tr)[position() <= 4]")) <= 3


def _cells(table: etree._Element, limit: int) -> tuple[list[Row], list[Merged]]:
    lines = table.xpath("tr | thead/tr | tbody/tr | tfoot/tr")
    rows: list[dict[int, str]] = [{} for _ in lines]
    merged = []
    for top, line in enumerate(lines):
        left = 0
        for cell in line.iterchildren("td", "th"):
            while left in rows[top]:
                left += 1
            height = min(_span(cell, "rowspan"), len(rows) - top)
            width = _span(cell, "colspan")
            limit -= height * width
            if limit < 0 or (left + width) * len(rows) > MAX_CELLS:
                raise DaywiseError(SheetTooLarge(MAX_CELLS))
            # As in a workbook, a cell that is merged down counts in each row.
            covered = dict.fromkeys(range(left, left + width), "") | {left: _text(cell)}
            for row in rows[top : top + height]:
                row.update(covered)
            if height * width > 1:
                merged.append(((top, left), (top + height - 1, left + width - 1)))
    return [[row.get(k, "") for k in range(max(row, default=-1) + 1)] for row in rows], merged


def _span(cell: etree._Element, attribute: str) -> int:
    digits = re.match(r"\s*([0-9]{1,4})", cell.get(attribute, ""))
    return max(1, int(digits[1])) if digits else 1


def _text(element: etree._Element) -> str:
    return "\n".join(filter(None, _lines("".join(element.itertext()))))


def _lines(text: str) -> Iterator[str]:
    return (" ".join(line.split()) for line in text.split(_LINE_END))
