"""All that the ranker derives from the activities alone. Each part is built when first needed, and kept."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from daywise.programme import SUBCATEGORY, Activity, Programme, fold
from daywise.programme.memo import Memo
from daywise.scoring.algebra import Floats32, Positions
from daywise.scoring.text import prose
from daywise.scoring.text.languages import languages_of
from daywise.scoring.text.models.embeddings import Encoder, configured_encoder
from daywise.scoring.text.term_index import TermIndex, Texts, membership, numbered
from daywise.scoring.text.words import names_a_subject

MAX_THEME_SIZE = 25
"""A block of more activities has no one subject, as a "Main Track" has none."""
SERIES_WORDS = 3
"""Titles that start with this many of the same long words are of one series."""
MIN_LONG_WORD = 4
"""In letters. Shorter words are mostly articles and prepositions."""
_SUBTITLE = re.compile(r" [-–—] |[:(#\d]")
# The R of "Ann R. Lee" is not the language.
_INITIAL = re.compile(r"\b[A-Za-z]\b(?!\S*\w)")


class ItemFeatures:
    """The sparse matrices have a row for each activity, and a 1 for each person, category, block or room of it.

    Attributes:
        offered: Which activities may be suggested: all but the fillers.
        memo: Keeps what other modules derive from these features.
    """

    def __init__(self, activities: Sequence[Activity], encoder: Encoder | None) -> None:
        self.activities = activities
        self.encoder = encoder
        self.size = len(activities)
        self.offered = np.array([not activity.filler for activity in activities], bool)
        self.memo = Memo()

    @classmethod
    def of(cls, programme: Programme) -> Self:
        """The same features for as long as the programme lives, so that a refit repeats only the crowd's part."""
        encoder = None if programme.memo.get(_Deferral, _Deferral).is_on else _encoder_for(programme)
        return cls._with(programme, encoder)

    @classmethod
    def _with(cls, programme: Programme, encoder: Encoder | None) -> Self:
        return programme.memo.get((cls, encoder), lambda: cls(programme.activities, encoder))

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return languages_of([_joined(activity.title, activity.description) for activity in self.activities])

    @cached_property
    def is_line_up(self) -> bool:
        """Whether the titles are names, whose words say nothing of taste."""
        return prose.is_line_up(self.activities, self.languages)

    @cached_property
    def _descriptions(self) -> list[str]:
        return list(map(prose.description_of, self.activities))

    @cached_property
    def _themes(self) -> list[str]:
        """Each activity's block, unless that is too large."""
        sizes = Counter(activity.block for activity in self.activities)
        return [activity.block if sizes[activity.block] <= MAX_THEME_SIZE else "" for activity in self.activities]

    @cached_property
    def _subject_tags(self) -> list[tuple[str, ...]]:
        return [tuple(filter(names_a_subject, activity.tags)) for activity in self.activities]

    @cached_property
    def term_index(self) -> TermIndex:
        return TermIndex(list(map(self._texts, range(self.size))), self.languages)

    def _texts(self, position: int) -> Texts:
        activity = self.activities[position]
        subjects = (*self._subject_tags[position], self._themes[position])
        facts = [*activity.categories, *(_INITIAL.sub("", name) for name in activity.people)]
        facts += [label for label in (*activity.tags, activity.block) if label not in subjects]
        title = prose.title_of(activity)
        if self.is_line_up:
            # The stage is then most of what is known, and its name often tells the genre.
            facts += [title, *dict.fromkeys(showing.room for showing in activity.showings)]
            title = ""
        return Texts(title, " ".join(subjects), " ".join(facts), self._descriptions[position])

    @cached_property
    def embeddings(self) -> Floats32 | None:
        """(2, activities, dimensions): of each headline, then of each whole text. None without a language model."""
        if self.encoder is None or not self.size:
            return None
        vectors = self.encoder.encode(self.embedded_texts)
        return None if vectors is None else vectors.reshape(2, self.size, -1)

    @property
    def embedded_texts(self) -> list[str]:
        headlines = []
        whole_texts = []
        for position, activity in enumerate(self.activities):
            title = prose.title_of(activity)
            headlines.append(_joined(self._themes[position], title, ", ".join(self._subject_tags[position])))
            whole_texts.append(_joined(title, ", ".join(activity.tags), self._descriptions[position]))
        return headlines + whole_texts

    @cached_property
    def people(self) -> csr_array:
        """In a line-up, the acts too."""
        names = [(*one.people, *(prose.acts_in(one.title) if self.is_line_up else ())) for one in self.activities]
        return membership([list(map(fold, some)) for some in names])

    @cached_property
    def categories(self) -> csr_array:
        """A subcategory also counts as its parent. In a line-up a stage is one too, since each books its own kind."""
        categories = [_with_parents(activity.categories) for activity in self.activities]
        if self.is_line_up:
            for own, activity in zip(categories, self.activities, strict=True):
                own += [showing.room for showing in activity.showings if showing.room]
        return membership(categories)

    @cached_property
    def blocks(self) -> csr_array:
        return membership([[theme] if theme else [] for theme in self._themes])

    @cached_property
    def rooms(self) -> csr_array:
        return membership(
            [[showing.room for showing in activity.showings if showing.room] for activity in self.activities]
        )

    @cached_property
    def titles(self) -> Positions:
        """A number that activities with the same title share."""
        return numbered(fold(activity.title) for activity in self.activities).codes

    @cached_property
    def series(self) -> Positions:
        """A number that "Quest 1: The Cave" and "Quest 2: The Tower" share."""
        return numbered(_series_name(fold(activity.title)) for activity in self.activities).codes


class _Deferral:
    is_on = False


def defer_meaning(programme: Programme) -> None:
    """Makes new rankers of the programme go by words until `read_meaning`, if they would have to wait for the model."""
    encoder = _encoder_for(programme)
    if encoder is not None and not encoder.is_ready_for(ItemFeatures._with(programme, encoder).embedded_texts):
        programme.memo.get(_Deferral, _Deferral).is_on = True


def read_meaning(programme: Programme) -> bool:
    """Loads the model and embeds the programme, which can take minutes. Returns whether new rankers gain by it."""
    encoder = _encoder_for(programme)
    if encoder is None or encoder.load() is None or ItemFeatures._with(programme, encoder).embeddings is None:
        return False
    deferral = programme.memo.get(_Deferral, _Deferral)
    was_deferred = deferral.is_on
    deferral.is_on = False
    return was_deferred


def _encoder_for(programme: Programme) -> Encoder | None:
    return configured_encoder(ItemFeatures._with(programme, None).languages)


def _joined(*parts: str) -> str:
    return ". ".join(filter(None, parts))


def _with_parents(categories: Sequence[str]) -> list[str]:
    return [name for category in categories for name in (category, category.partition(SUBCATEGORY)[0])]


def _series_name(title: str) -> str:
    """The first few long words of the title, up to a subtitle or a number."""
    head = _SUBTITLE.split(title, 1)[0].strip() or title
    words = [word for word in head.split() if len(word) >= MIN_LONG_WORD]
    return " ".join(words[:SERIES_WORDS]) if len(words) >= SERIES_WORDS else head
