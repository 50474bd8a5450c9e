"""Several steps can be undone, a daily pick can leave out days, and deleted attendees stay deleted over a restore."""

import orjson
import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

BATCH = 500  # attendees in memory at a time
UNNAMED_STEP = {"kind": "step.changed"}

attendees = sa.table("attendees", *map(sa.column, ("id", "version", "revision", "history")), sa.column("undo"))


def upgrade() -> None:
    steps = op.create_table(
        "steps",
        sa.Column("attendee", sa.Integer, sa.ForeignKey("attendees.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("undo", sa.LargeBinary, nullable=False),
    )
    op.create_table("deleted", sa.Column("attendee", sa.Integer, primary_key=True, autoincrement=False))
    op.add_column("picks", sa.Column("except_days", sa.Text))
    op.add_column("attendees", sa.Column("history", sa.Text, nullable=False, server_default="{}"))

    connection = op.get_bind()
    query = sa.select(attendees).where(attendees.c.undo.is_not(None)).order_by(attendees.c.id).limit(BATCH)
    last = 0
    while rows := connection.execute(query.where(attendees.c.id > last)).all():
        undos = [
            {"attendee": row.id, "id": row.version, "undo": _with_revision(row.undo, row.revision)} for row in rows
        ]
        connection.execute(sa.insert(steps), undos)
        histories = [{"who": row.id, "history": _history(row.version)} for row in rows]
        connection.execute(sa.update(attendees).where(attendees.c.id == sa.bindparam("who")), histories)
        last = rows[-1].id
    op.drop_column("attendees", "undo")


def _with_revision(undo: bytes, revision: int) -> bytes:
    """An undo did not outlast a revision, so its plan is for the same one as the account's."""
    head, _, plan = undo.partition(b"\n")
    return orjson.dumps(orjson.loads(head) | {"revision": revision}) + b"\n" + plan


def _history(version: int) -> str:
    return orjson.dumps({"steps": [{"id": version, "about": UNNAMED_STEP}]}).decode()
