"""Schemathesis against the OpenAPI spec of a server that this starts on loopback. Any 5xx is a failure.

    python benchmarks/fuzzing.py [sqlite] [postgres] [--examples 50] [--seed 0]

Each operation is called as a fresh attendee, so that none is hidden behind a deleted account or a spent rate limit.
Half of the generated activity ids and rooms are replaced by real ones, so that requests get as far as the planner.
"""

import argparse
import sys
import zlib
from collections import Counter
from contextlib import chdir
from tempfile import TemporaryDirectory
from typing import Any

import hypothesis
import schemathesis
from schemathesis import GenerationMode
from servers import Client, Server, postgres

from daywise.formats import example

PROGRAMME = example()
ROOMS = [room.name for room in PROGRAMME.rooms]
REAL = {"activity": PROGRAMME.ids, "id": PROGRAMME.ids, "room": ROOMS}


def realistic(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: realistic(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [realistic(inner, name) for inner in value]
    if isinstance(value, str) and name in REAL and (throw := zlib.crc32(ascii(value).encode())) % 2:
        return REAL[name][throw // 2 % len(REAL[name])]
    return value


def fuzz(name: str, database: str, examples: int, seed: int) -> bool:
    statuses, failures = Counter[int](), []
    with Server("example", "--database", database, "--now", f"{PROGRAMME.days[0]}T11:10") as server:
        schema = schemathesis.openapi.from_url(f"http://127.0.0.1:{server.port}/openapi.json")
        schema.config.generation.update(with_security_parameters=False)
        operations = [result.ok() for result in schema.get_all_operations()]

        def run(operation: Any, mode: GenerationMode) -> None:
            client = Client(server.port)

            @hypothesis.seed(seed)
            @hypothesis.settings(
                max_examples=examples,
                deadline=None,
                database=None,
                phases=[hypothesis.Phase.generate],
                suppress_health_check=list(hypothesis.HealthCheck),
            )
            @hypothesis.given(operation.as_strategy(generation_mode=mode))
            def call(case: Any) -> None:
                if not client.token:
                    client.join(interests=["jazz"])
                case.body, case.query, case.path_parameters = map(
                    realistic, (case.body, case.query, case.path_parameters)
                )
                response = case.call(headers={"Authorization": f"Bearer {client.token}"}, allow_redirects=False)
                statuses[response.status_code] += 1
                if response.status_code >= 500:
                    failures.append(f"{operation.label}: {case.path_parameters!a} {case.query!a} {case.body!a}"[:500])
                if response.status_code in (401, 429):
                    client.token = ""

            try:
                call()
            except (hypothesis.errors.Unsatisfiable, schemathesis.core.control.SkipTest):
                assert mode is GenerationMode.NEGATIVE, operation.label  # an operation without input has no wrong one

        for operation in operations:
            for mode in GenerationMode:
                run(operation, mode)
    print(f"{name}: {len(operations)} operations, {statuses.total():,} requests, {len(failures)} with a 5xx")
    print(f"  statuses {dict(sorted(statuses.items()))}", *failures[:10], sep="\n  ", flush=True)
    if failures:
        print(*server.log[-40:], sep="")
    return not failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("databases", nargs="*", metavar="sqlite|postgres")
    parser.add_argument("--examples", type=int, default=50, help="valid ones for each operation, and as many invalid")
    parser.add_argument("--seed", type=int, default=0)
    options, results = parser.parse_args(), []
    databases = options.databases or ["sqlite", "postgres"]
    with TemporaryDirectory() as folder, chdir(folder):
        if "sqlite" in databases:
            results.append(fuzz("SQLite", "event.db", options.examples, options.seed))
        if "postgres" in databases:
            with postgres() as cluster:
                results.append(fuzz("PostgreSQL", cluster.url, options.examples, options.seed))
    sys.exit(not (results and all(results)))


if __name__ == "__main__":
    main()
