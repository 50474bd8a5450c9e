"""Hands JSON, YAML and the data in a web page to the reader that knows its shape."""

from daywise.formats.files import Syntax
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.raw import RawProgramme
from daywise.formats.programmes.readers import conclar, frab, sessionize
from daywise.formats.programmes.readers.feeds.documents import linked_events, parse_data, parse_yaml
from daywise.formats.programmes.readers.feeds.paging import check_whole
from daywise.formats.values.text import without_controls


def read_data(content: bytes, syntax: Syntax, name: str, options: ReadOptions) -> RawProgramme | None:
    """None for a page that has no events among its data."""
    if syntax == "page":
        document = linked_events(content)
        if not document:
            return None
    elif syntax == "yaml":
        document = parse_yaml(without_controls(content).decode("utf-8-sig"))
    else:
        document = parse_data(content.decode("utf-8-sig"))
    check_whole(document)
    if frab.recognises(document):
        return frab.read_json(document)
    if sessionize.recognises(document):
        return sessionize.read_json(document)
    if conclar.recognises(document) and not options.columns:
        return conclar.read_json(document)
    from daywise.formats.programmes.readers.feeds.reading import read_document

    return read_document(document, name, options)
