"""Reads Markdown, in which pretalx, frab and most sites' own files write their descriptions."""

import html
import re
from functools import cache
from typing import Any

from daywise.formats.values.text import prose

MAX_LENGTH = 20_000  # parsing is slow, and no real description is longer
_MARKS = re.compile(r"`|\*\S|\]\(|\n#|\n\* |\\[*_#.-]|<https?:|__|[ \n]_\w[^_\n]{0,80}_")


def markdown_as_html(text: str) -> str:
    """The text as `prose` takes it. Text that has no Markdown in it, or is HTML already, stays as it is."""
    if text.lstrip().startswith("<p") or not _MARKS.search(f"\n{text}"):
        return text
    rendered: str = _renderer().render(text[:MAX_LENGTH])
    return rendered.replace(">\n<li>", "><li>") + html.escape(text[MAX_LENGTH:])


@cache
def _renderer() -> Any:
    from markdown_it import MarkdownIt

    def inline_html(_renderer: Any, tokens: Any, position: int, *_: Any) -> str:
        """What only looks like a tag, as in Vec<T>, is text. So is a script's tag, which would swallow the rest."""
        tag: str = tokens[position].content
        return html.escape(tag) if prose(tag) or re.match(r"(?i)</?(script|style|iframe)", tag) else tag

    renderer = MarkdownIt("commonmark").disable(["html_block", "code"])
    renderer.add_render_rule("html_inline", inline_html)
    return renderer
