"""The programme becomes a history of source versions with overlays, and a waiting version is no longer the draft.

The first release wrote moves into its copy of the source, so they are part of the first version here. It works on plain
JSON and imports nothing of Daywise, so that it stays right however the model changes.
"""

import secrets
import time
import zlib
from typing import Any

import orjson
import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Json = dict[str, Any]

event = sa.table("event", sa.column("revision"), sa.column("unedited", sa.LargeBinary), sa.column("source"))
documents = sa.table("documents", sa.column("name", sa.Text), sa.column("stamp"), sa.column("content", sa.LargeBinary))


def upgrade() -> None:
    versions = op.create_table(
        "versions",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("programme", sa.LargeBinary, nullable=False),
    )
    history = op.create_table(
        "history",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("made", sa.BigInteger, nullable=False),
        sa.Column("version", sa.Integer, sa.ForeignKey("versions.number"), nullable=False),
        sa.Column("overlay", sa.LargeBinary, nullable=False),
        sa.Column("step", sa.LargeBinary, nullable=False),
    )
    op.add_column("cancelled", sa.Column("content", sa.LargeBinary))

    connection = op.get_bind()
    if stored := connection.execute(sa.select(event)).first():
        title = _read(connection, "reading").get("title", "")
        overlay = orjson.dumps({"edits": _read(connection, "edits"), "title": title})
        step = orjson.dumps({"origin": "upgrade"})
        connection.execute(sa.insert(versions).values(number=1, programme=zlib.compress(stored.unedited)))
        connection.execute(
            sa.insert(history).values(number=1, made=int(time.time()), version=1, overlay=overlay, step=step)
        )
        # After any revision, it is unknown whether the source is still that of the last start.
        start = {"reading": stored.source, "title": title, "named": bool(title), "version": int(stored.revision == 1)}
        _write(connection, "starts", orjson.dumps({"taken": start}))
        _keep_waiting(connection)
        name = documents.c.name
        connection.execute(sa.delete(documents).where((name == "edits") | name.startswith("~draft")))
    op.drop_column("event", "unedited")
    op.drop_column("event", "source")


def _keep_waiting(connection: sa.Connection) -> None:
    """The draft was a whole programme, even if it came from moves."""
    draft = _read(connection, "~draft")
    if not draft.get("id"):
        return
    origin = "url" if draft["origin"] == "url" else "upload"
    name = "your moves and repeats" if draft["origin"] == "trial" else draft["name"]
    proposal = {"id": draft["id"], "origin": origin, "name": name}
    _write(connection, "waiting", orjson.dumps({"proposals": {origin: proposal}}))
    _write(connection, f"waiting/{origin}", orjson.dumps(_read(connection, f"~draft-programme-{draft['id']}")))


def _read(connection: sa.Connection, name: str) -> Json:
    return orjson.loads(connection.scalar(sa.select(documents.c.content).where(documents.c.name == name)) or b"{}")


def _write(connection: sa.Connection, name: str, content: bytes) -> None:
    connection.execute(sa.insert(documents).values(name=name, stamp=secrets.randbits(31), content=content))
