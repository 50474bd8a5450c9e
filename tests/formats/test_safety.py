"""Damaged and oversized files."""

import io
import zipfile
from contextlib import suppress

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import SAMPLES, calendar, event, frab, workbook

from daywise.formats import (
    example,
    limits,
    parse_programme,
    parse_stars,
)
from daywise.programme import DaywiseError

SCRAPS = [
    b"",
    b"\n",
    b'"',
    b"\x00",
    b"\xff",
    b"9" * 30,
    b"-1",
    b"0",
    b"<",
    b"&",
    b";",
    b",",
    b":",
    b"9999",
    b"\xc2\xb2",
]
VALUES = [None, True, -1, 1e308, "", "x", "9999-12-31T23:59:59-23:00", "0001-01-01", [], [None], [[]], {}, {"name": 1}]


def survives(content):
    with suppress(DaywiseError):
        assert parse_programme(content, "damaged", timezone="Europe/Berlin").days


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=120)
@given(st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 2, 5, 10**6]), st.sampled_from(SCRAPS)), max_size=3))
def test_damaged_bytes_give_an_error_or_a_programme(name, wounds):
    content = SAMPLES[name]
    for share, length, scrap in wounds:
        at = int(share * len(content))
        content = content[:at] + scrap + content[at + length :]
    survives(content)


def mutants(value):
    yield from VALUES
    if isinstance(value, dict):
        yield from (value | {key: mutant} for key in value for mutant in mutants(value[key]))
    elif isinstance(value, list):
        yield from ([mutant] for item in value for mutant in mutants(item))


@pytest.mark.parametrize("name", [name for name, content in SAMPLES.items() if content[0] in b"[{"])
def test_json_of_the_wrong_shape_gives_an_error_or_a_programme(name):
    for document in mutants(orjson.loads(SAMPLES[name])):
        survives(orjson.dumps(document))


def test_xml_entities_are_neither_expanded_nor_fetched(read, tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    head = f'<!DOCTYPE schedule [<!ENTITY inner "expanded"><!ENTITY outer SYSTEM "{secret.as_uri()}">]>'
    title = read(head + frab(event("Soil &inner; &outer;"))).activities[0].title
    assert "expanded" not in title and "hunter2" not in title


@pytest.mark.parametrize(
    "content",
    ["[" * 10**5, "var program = " + "[" * 10**5, "<a>" * 10**5, calendar("BEGIN:X\n" * 5000 + "END:X\n" * 5000)],
    ids=["json", "script", "xml", "calendar"],
)
def test_deep_nesting_is_refused(content, read):
    with pytest.raises(DaywiseError):
        read(content)


def test_a_large_file_is_refused_unread(daywise, tmp_path):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    assert "limit of 200 MB" in daywise("inspect", path).err


def test_a_workbook_counts_at_its_unpacked_size(read):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part in range(21):
            archive.writestr(f"xl/worksheets/sheet{part}.xml", bytes(10**7))
    with pytest.raises(DaywiseError, match="unpacked workbook is larger"):
        read(packed.getvalue())


def test_a_sheet_with_one_distant_cell_is_refused(read):
    with pytest.raises(DaywiseError, match="spans more than"):
        read(workbook({"Far": [["title"]]}, lambda book: book["Far"].cell(1_000_000, 16_000, "x")))


@pytest.mark.parametrize(
    "content",
    ["title,start,end\n" + "a,2027-07-23 10:00,11:00\n" * 11, frab(*[event()] * 11), calendar(*["UID:1"] * 11)],
    ids=["table", "frab", "calendar"],
)
def test_too_many_showings_are_refused(content, read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHOWINGS", 10)
    with pytest.raises(DaywiseError, match="limit of 10 showings"):
        read(content)


def test_stars_that_are_no_export_are_refused():
    for content in (b"", b"\xff", b"{}", b"BEGIN:VCALENDAR", b"https://ggt.gaa.st/#see=abc"):
        with pytest.raises(DaywiseError):
            parse_stars(content, example())


pieces = st.sampled_from([*"ab=+-@'\",;é<>&#1\\", " ", "<p>", "&amp;", "title", "日本"])
lines = st.lists(pieces, min_size=1, max_size=5).map(lambda parts: " ".join("".join(parts).split())).filter(bool)
lists = st.lists(lines.filter(lambda text: ";" not in text), max_size=2, unique=True).map(tuple)


def test_a_description_of_endless_tags_is_refused(read):
    with pytest.raises(DaywiseError, match="limit of 5,000 HTML tags"):
        read("title,start,end,description\nSoil,2027-07-23 10:00,11:00," + "<div>" * 10**6)
