"""One look for every chart, and its way out as SVG. No pyplot: a server can draw these from any thread."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from io import StringIO
from threading import Lock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INK = "#1f2933"
MUTED = "#616e7c"
PALE = "#b8c2cc"
GRID = "#e4e7eb"
BLUE = "#1f6f8b"
ORANGE = "#d9480f"
COLOURS = (BLUE, ORANGE, "#5c940d", "#862e9c", "#e0a100", "#7b8794", "#c2255c", "#15aabf", "#5f3dc4")
NARROW_WIDTH = 3.8
_STYLE = {
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.color": INK,
    "text.parse_math": False,  # A title may well hold two dollar signs.
    "axes.formatter.use_mathtext": False,
    "axes.axisbelow": True,
    "axes.edgecolor": GRID,
    "axes.labelcolor": MUTED,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "grid.color": GRID,
    "legend.frameon": False,
    "xtick.color": GRID,
    "xtick.labelcolor": MUTED,
    "ytick.color": GRID,
    "ytick.labelcolor": INK,
    "svg.fonttype": "none",  # The viewer's fonts draw the text, in any script.
    "svg.hashsalt": "daywise",
}
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_drawing = Lock()


@dataclass(frozen=True, slots=True)
class Chart:
    """A chart that is drawn only when asked for. `name` suits a file or an address; the size is in inches.

    Attributes:
        narrow_height: Its height on a phone, if `draw` also suits a figure of `NARROW_WIDTH`.
    """

    name: str
    description: str
    draw: Callable[["Figure"], object]
    height: float = 3.2
    width: float = 9
    narrow_height: float = 0

    @property
    def narrow(self) -> "Chart | None":
        return replace(self, width=NARROW_WIDTH, height=self.narrow_height) if self.narrow_height else None

    def svg(self) -> str:
        """A standalone image with no script and no outside reference, the same each time."""
        from matplotlib import style
        from matplotlib.figure import Figure

        out = StringIO()
        # Matplotlib's settings are global and it is not thread-safe, so charts take turns and restore them.
        with _drawing, style.context(["default", _STYLE]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            figure = Figure(figsize=(self.width, self.height), layout="constrained")
            self.draw(figure)
            figure.savefig(out, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
        document = out.getvalue()
        without_prologue = document[document.index("<svg") :]
        return _NOT_XML.sub(" ", without_prologue)


def shorten(text: str, width: int = 40) -> str:
    """Anyone's text, cut to one short line."""
    text = " ".join(_NOT_XML.sub(" ", text).split())
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def legend(axes: "Axes", columns: int = 6) -> None:
    """A legend above the plot, where it covers no data."""
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderaxespad=0.2, borderpad=0)
