"""CSV that is long, untidy or damaged."""

import pytest
from builders import activity, programme, showing

from daywise.formats import Upload, read_scores
from daywise.programme import DaywiseError

EVENT = programme(
    activity("a", showing("10:00-11:00"), showing("14:00-15:00")), activity("007", showing("10:00-11:00", "B"))
)


def table(text):
    return Upload(text.encode(), "table.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("title,start,end\nCafé,2027-07-23 10:00,11:00\n".encode("cp1252"), "not UTF-8"),
        ("title,start,end\nSoil,2027-07-23 10:00,11:00\n".encode("utf-16"), "not UTF-8"),
        (b"title,start,end,Start\n", "two columns"),
        (b"title,start,end\nSoil, sand,2027-07-23 10:00,11:00\n", "row 2: it has more cells"),
    ],
)
def test_what_cannot_be_read_names_its_cause(content, cause, read):
    with pytest.raises(DaywiseError, match=f"^event: .*{cause}"):
        read(content)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_long_table_reads_alike_in_its_plain_and_its_untidy_stretches(ending):
    names = [f"u{k}" if k % 2500 else f"two,{ending * 20_000}lines {k}" for k in range(1, 12_000)]
    rows = [f'"{name}",a,{k}' if "," in name else f"{name},a,{k}" for k, name in enumerate(names)]
    rows[9000:9000] = ["", ",,", "attendee,activity,score"]
    text = ending.join(["attendee,activity,score", *rows, ""])
    scores = read_scores(table(text), EVENT)
    assert (list(scores.attendees), scores.value.tolist()) == (names, list(range(len(names))))
    with pytest.raises(DaywiseError, match="row 12004: it has more cells"):
        read_scores(table(f"{text}u,a,1,5{ending}u,a{ending}"), EVENT)
