"""Reads a language's catalogues, and says things in it. What has no translation is said in English."""

from functools import cache, cached_property
from gettext import GNUTranslations, NullTranslations, c2py
from io import BytesIO
from pathlib import Path
from zlib import crc32

from babel import Locale
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from daywise.programme.messages import Message
from daywise.web.languages.placeholders import formatted, source_text, specifications

FOLDER = Path(__file__).parent
ENGLISH = "en"
ENGLISH_TAG = "en-GB"
"""The messages' English has the day before the month and a 24-hour clock, and the pages' dates must agree with it."""
PAGES = "pages"
MESSAGES = "messages"
CONTEXT_SEPARATOR = "\x04"  # as in gettext
PLURAL_SAMPLES = range(200)
"""Enough to meet each plural form that a language has for everyday counts."""


@cache
def codes() -> tuple[str, ...]:
    """English first."""
    return (ENGLISH, *sorted(path.parent.name for path in FOLDER.glob(f"*/{PAGES}.po")))


def catalogue_path(code: str, domain: str) -> Path:
    return FOLDER / code / f"{domain}.po"


def read_catalogue(code: str, domain: str) -> Catalog:
    """Empty if there is none."""
    path = catalogue_path(code, domain)
    if not path.exists():
        return Catalog(locale=code.replace("-", "_"))
    with path.open("rb") as file:
        return read_po(file)


class Language:
    """One of `codes`. Its catalogues are read when they are first needed."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.tag = ENGLISH_TAG if code == ENGLISH else code

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.code, sep="-")

    @cached_property
    def name(self) -> str:
        """What its speakers call it."""
        name = self.locale.display_name or self.code
        return name[:1].upper() + name[1:]

    @cached_property
    def pages(self) -> NullTranslations:
        """The texts of the scripts and the templates."""
        return self._compiled(PAGES)

    @cached_property
    def _messages(self) -> NullTranslations:
        return self._compiled(MESSAGES)

    def _compiled(self, domain: str) -> NullTranslations:
        if self.code == ENGLISH:
            return NullTranslations()
        compiled = BytesIO()
        write_mo(compiled, read_catalogue(self.code, domain))
        return GNUTranslations(BytesIO(compiled.getvalue()))

    def phrase(self, message: Message) -> str:
        """The message in this language, with its dates, numbers and lists as the locale writes them."""
        if self.code == ENGLISH:
            return str(message)
        parts = message.parts
        source = source_text(message.template)
        if message.singular:
            text = self._messages.npgettext(message.kind, source_text(message.singular), source, parts["count"])
        else:
            text = self._messages.pgettext(message.kind, source)
        wanted = specifications(message.template).items()
        return text.format_map({name: formatted(parts[name], how, self.locale, self.phrase) for name, how in wanted})

    @cached_property
    def for_scripts(self) -> dict[str, object]:
        """The pages' catalogue as `core/i18n.js` reads it, which knows plural forms by their names in CLDR."""
        catalogue = read_catalogue(self.code, PAGES)
        position = c2py(catalogue.plural_expr)
        forms = {"other": -1} | {self.locale.plural_form(count): position(count) for count in PLURAL_SAMPLES}
        texts: dict[str, object] = {}
        for entry in catalogue:
            if not entry.id or not entry.string or entry.fuzzy:
                continue
            if isinstance(entry.id, str):
                texts[f"{entry.context}{CONTEXT_SEPARATOR}{entry.id}" if entry.context else entry.id] = entry.string
            elif all(entry.string):
                texts[entry.id[0]] = {name: entry.string[k] for name, k in forms.items()}
        return texts

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any of the pages' translations, so that browsers give up their copies."""
        return f"{self.code}-{crc32(repr(self.for_scripts).encode()):x}"


@cache
def _language(code: str) -> Language:
    return Language(code)


def language(code: str) -> Language:
    """English, if there is no such language."""
    return _language(code if code in codes() else ENGLISH)
