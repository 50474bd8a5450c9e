"""The commands, on a server with many events."""

from contextlib import closing

from daywise.service.hosting import Site
from daywise.store import Store


def test_the_commands_take_one_event_by_its_path(daywise, site, database, add_event, tmp_path):
    fair = add_event("fair")
    file, here = tmp_path / "monday", ("--database", database)
    assert "--event" in daywise("backup", file, *here).err
    assert "no event at this address" in daywise("backup", file, *here, "--event", "gala").err
    assert daywise("backup", file, *here, "--event", "fair").code == 0

    assert "--event" in daywise("restore", file, *here, "--replace").err
    assert "--replace" in daywise("restore", file, *here, "--event", "fair").err
    assert daywise("restore", file, *here, "--event", "fair", "--replace").code == 0
    elsewhere = str(tmp_path / "elsewhere.db")
    assert daywise("restore", file, "--database", elsewhere, "--event", "copy").code == 0
    with closing(Store(elsewhere)) as store:
        assert Site(store).listing("copy").title == fair.title

    secret = daywise("reset-secret", *here, "--event", "fair").out.strip()
    with closing(site.open(fair)) as store:
        assert store.organisers.sign_in(secret) and not site.store.organisers.sign_in(secret)


def test_serve_refuses_what_would_hide_the_events(daywise, site, database):
    site.add("Fair")
    for words, cause in {
        ("example",): "added in the browser",
        ("--timezone", "UTC"): "need a programme",
        ("--public-url", "example.org/plan"): "--public-url",
    }.items():
        ran = daywise("serve", *words, "--database", database, "--port", 0)
        assert ran.code == 2 and cause in ran.err
