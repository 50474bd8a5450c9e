"""Do fifty idle events cost at most twice the memory of one?

    python benchmarks/hosting.py [PROGRAMME] [--events 50] [--idle-seconds 300]

Two servers run side by side, one with a single event and one with fifty copies of it. The figure is the resident
memory of all of a server's processes: before anyone has come, just after an attendee has made a plan at every event,
and once all are idle again. Each time the background worker has been round every event. It takes about eight
minutes, most of them waiting. Linux only.
"""

import argparse
import re
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from servers import Client, Server

from daywise.formats import example, read_programme
from daywise.programme import Programme
from daywise.service.hosting import HostedEvent, Site
from daywise.service.hosting.rounds import IN_USE_SECONDS, ROUND_SECONDS
from daywise.store import Store
from daywise.web.hosting.mounts import IDLE_SECONDS

LEEWAY_SECONDS = 15


def fill(database: str, programme: Programme, events: int) -> list[str]:
    """Returns the events' slugs."""
    with closing(Store(database)) as store:
        site = Site(store)
        for _ in range(events):
            listing = site.add(programme.title)
            with closing(site.open(listing)) as event:
                event.programmes.start_over(programme, name="", reread=False)
            HostedEvent(site, listing).publish()
        return list(site.listings())


def megabytes(process: int) -> float:
    """Of the process and all that it has started."""
    folder = Path("/proc", str(process))
    own = int(re.search(r"VmRSS:\s*(\d+)", (folder / "status").read_text())[1]) / 1024
    children = [int(child) for file in folder.glob("task/*/children") for child in file.read_text().split()]
    return own + sum(map(megabytes, children))


def report(moment: str, one: Server, many: Server) -> None:
    small, large = (megabytes(server.process.pid) for server in (one, many))
    print(f"{moment:<22} {small:6.0f} MB {large:6.0f} MB {large / small:6.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programme", nargs="?", help="by default the built-in festival")
    parser.add_argument("--events", type=int, default=50)
    parser.add_argument("--idle-seconds", type=int, default=IDLE_SECONDS)
    options = parser.parse_args()
    programme = read_programme(options.programme) if options.programme else example()
    with TemporaryDirectory(dir=".") as folder, ExitStack() as running:
        slugs = {}
        for events in (1, options.events):
            database = f"{folder}/{events}.db"
            filled = fill(database, programme, events)
            server = Server("--database", database, "--idle-seconds", options.idle_seconds)
            slugs[running.enter_context(server)] = filled
        print(f"{len(programme.activities):,} activities; 1 event, {options.events} events, and the ratio")
        time.sleep(ROUND_SECONDS + LEEWAY_SECONDS)
        report("Idle since the start", *slugs)
        for server, names in slugs.items():
            for slug in names:
                like = {"picks": [{"activity": programme.ids[0]}]}
                status, content = Client(server.port).ask("POST", f"/{slug}/api/attendees", like)
                assert status == 201, content
        report("Just after the visits", *slugs)
        time.sleep(max(options.idle_seconds, IN_USE_SECONDS + ROUND_SECONDS) + LEEWAY_SECONDS)
        report("Idle again", *slugs)


if __name__ == "__main__":
    main()
