"""Every route of one event, and of the site, with every kind of token of another event."""

import re
from contextlib import closing
from dataclasses import replace

from attending import PROGRAMME
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient
from hosting import invitation, invited

from daywise.store import Kind
from daywise.store.schema import metadata
from daywise.web import Limits
from daywise.web.hosting import SiteApp
from daywise.web.hosting.access import COOKIE
from daywise.web.limits import Rate

PLENTY = Rate(10**6, 10**6)  # A 429 would hide what lies behind it.
PRIVATE = {"interests": ["xylography"], "picks": [{"activity": "moons"}], "bearer": True}
VARYING = re.compile(r'\d\d:\d\d:\d\d|nonce="[^"]*"')


def tokens_of(host, site, slug):
    organiser = invited(host, slug)
    with closing(site.open(site.listing(slug))) as store:
        secret = store.organisers.reset_secret()
    organiser.post(f"/{slug}/organiser", data={"secret": secret}, follow_redirects=False)
    session = organiser.post(f"/{slug}/api/attendees", json=PRIVATE).json()["token"]
    organiser.patch(f"/{slug}/api/me", json={"name": "Xenia"}, headers={"Authorization": f"Bearer {session}"})
    tokens = {"session": session, "secret": secret, "invitation": invitation(host, slug).partition("?t=")[2]}
    for kind in set(Kind) - {Kind.SESSION}:
        link = organiser.post(f"/{slug}/api/me/links/{kind}", headers={"Authorization": f"Bearer {session}"})
        tokens[kind.value] = link.json()["token"]
    [tokens["organiser"]] = [cookie.value for cookie in organiser.cookies.jar]
    return tokens


def answers(client, app, prefix, uids, token):
    """What each route says to the token, given at once as header, every cookie, path, query and body."""
    names = [COOKIE, *(f"daywise_{role}{uid}" for uid in uids for role in ("", "organiser_"))]
    headers = {"Authorization": f"Bearer {token}", "Cookie": "; ".join(f"{name}={token}" for name in names)}
    values = {"token": token, "slug": "gala", "kind": "share", "action": "archive"}
    found = {}
    for route in iter_route_contexts(app.routes):
        url = prefix + re.sub(r"\{(\w+).*?\}", lambda match: values.get(match[1], "1"), route.path)
        form = {"data": {"token": token, "secret": token, "slug": "gala", "title": "Mine"}}
        body = {"json": {"token": token}} if route.path.startswith("/api") else form
        for method in route.methods or ():
            response = client.request(method, url, headers=headers, params={"t": token}, **body)
            client.cookies.clear()
            found[method, route.path] = response.status_code, VARYING.sub("", response.text)
    return found


def contents(store):
    with store.database.read() as connection:
        return {table.name: connection.execute(table.select()).all() for table in metadata.sorted_tables}


def test_a_token_of_one_event_is_worth_nothing_at_another_or_at_the_site(site, host, add_event):
    add_event("fair", replace(PROGRAMME, title="Hidden fair"), publish=False)
    gala = add_event("gala")
    foreign, own = tokens_of(host, site, "fair"), tokens_of(host, site, "gala")
    site_app = SiteApp(site, Limits(attendee=PLENTY, guesses=PLENTY))
    gala_app = site_app.mounts.wake(gala)
    uids = []
    for listing in site.listings().values():
        with closing(site.open(listing)) as store:
            uids.append(store.programmes.current().uid)
    store = gala_app.state.event.store
    own_session = {"Authorization": f"Bearer {own['session']}"}

    with TestClient(site_app, follow_redirects=False) as client:
        assert client.get("/gala/api/me", headers=own_session).json()["name"] == "Xenia"
        before = contents(store)
        for app, prefix in ((gala_app, "/gala"), (site_app.pages, "")):
            to_a_stranger = answers(client, app, prefix, uids, "x" * 32)
            assert len(to_a_stranger) > 15
            assert not re.search("Xenia|xylography|Hidden", str(to_a_stranger))
            for kind, token in foreign.items():
                assert answers(client, app, prefix, uids, token) == to_a_stranger, kind
        assert contents(store) == before
        assert [one.public for one in site.listings().values()] == [False, True]
        # The same walk does tell a token that is valid.
        assert "Xenia" in str(answers(client, gala_app, "/gala", uids, own["share"]))
