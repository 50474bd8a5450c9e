"""The file that an event is set up from, with the answers to its questions. Both are stored until they are replaced."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto
from hashlib import sha256
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from daywise.formats import Upload, example
from daywise.formats.files import blaming
from daywise.formats.guard import is_guarded
from daywise.formats.messages.questions import Question, UnknownFormat, UnnamedColumns
from daywise.formats.programmes.links import fetch
from daywise.programme import DaywiseError
from daywise.programme.messages import Message
from daywise.service.organising.polling import StoredMessage, check_address, current_feed, stop_polling
from daywise.service.organising.reading import remember_read_options
from daywise.service.setting_up.inquiry import Answers, headings_of, inquire
from daywise.service.setting_up.messages import NoFileYet, NotATable, OtherFileMeanwhile
from daywise.store import Store
from daywise.store.documents import Document

_CONTENT = "setup/file"
_PRINTED = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff")
"""How the files begin in which programmes go to the printer."""


@dataclass(frozen=True)
class Progress:
    """How far setting up has come.

    Attributes:
        name, digest: The file's. Both are empty until there is one, and for the example.
        url: Where it was fetched from, if it was.
        headings: Those of its table, each with an example of what is under it.
        remarks: Its questions, answered or not, and the reader's guesses.
        zone: The one that the file names, if any.
        first_day: The likeliest, where the file leaves it open.
        version: The number under which its programme was stored; 0 until it is.
        guarded: Whether whoever gave the `url` could reach only public addresses.
        title: The event's own name, while it goes by the example's.
    """

    name: str = ""
    digest: str = ""
    url: str = ""
    headings: Mapping[str, str] = field(default_factory=dict)
    remarks: tuple[StoredMessage, ...] = ()
    zone: str = ""
    first_day: date | None = None
    answers: Answers = field(default_factory=Answers)
    version: int = 0
    guarded: bool = False
    title: str = ""

    @property
    def questions(self) -> dict[str, Question]:
        """By the option that takes the answer."""
        return {remark.option: remark for remark in reversed(self.remarks) if isinstance(remark, Question)}

    @property
    def guesses(self) -> list[Message]:
        """The remarks that no answer has settled."""
        return [one for one in self.remarks if not (isinstance(one, Question) and getattr(self.answers, one.option))]


class Outcome(Enum):
    TAKEN = auto()
    MORE_QUESTIONS = auto()
    WAITS = auto()
    """The event is live, so the new reading waits for a preview."""
    KEPT_FOR_LATER = auto()
    """A later version has replaced the file, so the answers hold from the next."""


PROGRESS = Document("setup", Progress)


def progress(store: Store) -> Progress:
    return PROGRESS.get(store.documents)


def choose_file(store: Store, file: Upload, url: str = "") -> None:
    """Keeps a file for its questions. One that cannot be read raises DaywiseError, and the earlier one stays."""
    if file.content.startswith(_PRINTED):
        raise DaywiseError(NotATable())
    before = progress(store)
    digest = sha256(file.content).hexdigest()
    if digest == before.digest:
        version = 0 if _is_superseded(store, before) else before.version
        PROGRESS.put(store.documents, replace(before, name=file.name, url=url, version=version, guarded=is_guarded()))
        return
    found = inquire(file, Answers())
    headings = headings_of(file) or _headings_named_in(found.remarks)
    chosen = Progress(
        file.name, digest, url, headings, found.remarks, found.zone, found.first_day, guarded=is_guarded()
    )
    if "timezone" in chosen.questions:
        chosen = replace(chosen, zone="")
    if url != before.url:
        _leave_link(store, before)
    chosen = replace(chosen, answers=_still_of_use(before.answers, chosen), title=before.title)
    store.documents.put({_CONTENT: file.content, PROGRESS.name: PROGRESS.dump(chosen)})


def choose_link(store: Store, url: str) -> None:
    check_address(url)
    with blaming("the link"):
        downloaded = fetch(url)
        if downloaded.failure:
            raise DaywiseError(downloaded.failure)
    parts = urlsplit(url)
    name = unquote(PurePosixPath(parts.path).name) or parts.hostname or "the link"
    choose_file(store, Upload(downloaded.content, name), url)


def choose_example(store: Store) -> None:
    before = progress(store)
    title = before.title or store.programmes.current().programme.title
    festival = example()
    store.programmes.start_over(festival, name="the example", reread=False)
    remember_read_options(store, {}, festival)
    _leave_link(store, before)
    store.documents.put({_CONTENT: None, PROGRESS.name: PROGRESS.dump(Progress(title=title))})


def answer(store: Store, digest: str, title: str, answers: Answers, *, live: bool) -> Outcome:
    """Reads the file with this `digest` as the answers say. They then hold for every later version too."""
    before = progress(store)
    content = store.documents.get(_CONTENT)
    if content is None:
        raise DaywiseError(NoFileYet())
    if digest != before.digest:
        raise DaywiseError(OtherFileMeanwhile())
    store.programmes.retitle(title)
    if live and before.version and answers == before.answers:
        return Outcome.TAKEN
    found = inquire(Upload(content, before.name), answers)
    answered = [one for option, one in before.questions.items() if getattr(answers, option)]
    after = replace(before, remarks=tuple(dict.fromkeys([*answered, *found.remarks])), answers=answers, title="")
    if found.programme is None:
        PROGRESS.put(store.documents, replace(after, first_day=before.first_day or found.first_day))
        return Outcome.MORE_QUESTIONS

    if _is_superseded(store, before):
        outcome = Outcome.KEPT_FOR_LATER
    elif live:
        store.proposals.offer(found.programme, "upload", before.name)
        outcome = Outcome.WAITS
    else:
        store.programmes.start_over(found.programme, name=before.name, reread=bool(before.version))
        after = replace(after, version=store.programmes.state().version)
        outcome = Outcome.TAKEN
    remember_read_options(store, answers.options(), found.programme)
    PROGRESS.put(store.documents, after)
    return outcome


def _is_superseded(store: Store, chosen: Progress) -> bool:
    return chosen.version not in (0, store.programmes.state().version)


def _leave_link(store: Store, before: Progress) -> None:
    """Following it would bring its programme back."""
    if before.url and current_feed(store).url == before.url:
        stop_polling(store)


def _headings_named_in(remarks: Iterable[Message]) -> dict[str, str]:
    lacking = (one.cause for one in remarks if isinstance(one, UnnamedColumns | UnknownFormat))
    return {heading: "" for cause in lacking for heading in cause.headings if heading}


def _still_of_use(earlier: Answers, chosen: Progress) -> Answers:
    """A corrected file mostly raises the same questions, so it starts with the same answers."""
    kept = {option: getattr(earlier, option) for option in chosen.questions}
    kept["columns"] = earlier.columns if set(earlier.columns.values()) <= set(chosen.headings) else {}
    return Answers(**kept, zone_changes=earlier.zone_changes)
