"""The languages of the attendee's app. Each but English is a folder here, with two gettext catalogues."""

from daywise.web.languages.catalogues import ENGLISH, Language, codes, language
from daywise.web.languages.choice import LanguageMiddleware, current, speaking, translate_templates

__all__ = [
    "ENGLISH",
    "Language",
    "LanguageMiddleware",
    "codes",
    "current",
    "language",
    "speaking",
    "translate_templates",
]
