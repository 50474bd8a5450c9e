"""All that the ranker derives from a programme alone. Each part is built when first needed, and kept."""

import re
import weakref
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from daywise.programme import SUBCATEGORY, Activity, Programme, fold
from daywise.scoring.algebra import Floats32, Positions
from daywise.scoring.text.embeddings import Encoder, encoder
from daywise.scoring.text.words import Words, membership, names_a_subject, numbered

Part = TypeVar("Part")
LARGEST_THEME = 25
_SUBTITLE = re.compile(r" [-–—] |[:(#\d]")
_known: dict[int, "Catalogue"] = {}


class Catalogue:
    def __init__(self, activities: Sequence[Activity], model: Encoder | None) -> None:
        self.activities, self.model, self.size = activities, model, len(activities)
        self.offered = np.array([not activity.filler for activity in activities], bool)
        self._parts: dict[Hashable, Any] = {}

    @staticmethod
    def of(programme: Programme) -> "Catalogue":
        """The same catalogue for as long as the programme lives, so that a refit repeats only the crowd's part."""
        key, model = id(programme), encoder()
        if key not in _known or _known[key].model is not model:
            _known[key] = Catalogue(programme.activities, model)
            weakref.finalize(programme, _known.pop, key, None)
        return _known[key]

    def part(self, key: Hashable, build: Callable[[], Part]) -> Part:
        """Keeps what another module derives from the catalogue."""
        if key not in self._parts:
            self._parts[key] = build()
        return self._parts[key]

    @cached_property
    def themes(self) -> list[str]:
        """Each activity's block, unless that is too large to have one subject, as a "Main Track" is."""
        sizes = Counter(a.block for a in self.activities)
        return [a.block if sizes[a.block] <= LARGEST_THEME else "" for a in self.activities]

    @cached_property
    def _subjects(self) -> list[tuple[str, ...]]:
        return [tuple(filter(names_a_subject, a.tags)) for a in self.activities]

    @cached_property
    def words(self) -> Words:
        return Words(self.activities, [(*tags, theme) for tags, theme in zip(self._subjects, self.themes, strict=True)])

    @cached_property
    def meanings(self) -> Floats32 | None:
        """(2, activities, dimensions): embeddings of each headline and of each whole text. None without a model."""
        if self.model is None or not self.size:
            return None
        headlines = [
            (theme, a.title, ", ".join(tags))
            for a, theme, tags in zip(self.activities, self.themes, self._subjects, strict=True)
        ]
        wholes = [(a.title, ", ".join(a.tags), a.description) for a in self.activities]
        vectors = self.model.encode([". ".join(filter(None, parts)) for parts in headlines + wholes])
        return None if vectors is None else vectors.reshape(2, self.size, -1)

    @cached_property
    def people(self) -> csr_array:
        return membership([[fold(name) for name in a.people] for a in self.activities])

    @cached_property
    def categories(self) -> csr_array:
        """A subcategory also counts as its parent."""
        return membership(
            [
                [name for full in a.categories for name in (full, full.partition(SUBCATEGORY)[0])]
                for a in self.activities
            ]
        )

    @cached_property
    def blocks(self) -> csr_array:
        return membership([[theme] if theme else [] for theme in self.themes])

    @cached_property
    def rooms(self) -> csr_array:
        return membership([[showing.room for showing in a.showings if showing.room] for a in self.activities])

    @cached_property
    def titles(self) -> Positions:
        """A number that activities with the same title share."""
        return numbered(fold(a.title) for a in self.activities)[1]

    @cached_property
    def series(self) -> Positions:
        """A number that "Quest 1: The Cave" and "Quest 2: The Tower" share."""
        return numbered(_series(fold(a.title)) for a in self.activities)[1]


def _series(title: str) -> str:
    """The first few long words of the title, up to a subtitle or a number."""
    head = _SUBTITLE.split(title, 1)[0].strip() or title
    words = [word for word in head.split() if len(word) > 3]
    return " ".join(words[:3]) if len(words) >= 3 else head
