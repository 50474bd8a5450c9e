"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "event",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("uid", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("programme", sa.LargeBinary, nullable=False),
        sa.Column("unedited", sa.LargeBinary, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("simulated", sa.Boolean, nullable=False),
    )
    op.create_table(
        "cancelled",
        sa.Column("activity", sa.Text, primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
    )
    op.create_table(
        "documents",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("stamp", sa.BigInteger, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "attendees",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("updated", sa.BigInteger, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("consent", sa.Boolean, nullable=False),
        sa.Column("interests", sa.Text, nullable=False),
        sa.Column("wishes", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("plan", sa.LargeBinary),
        sa.Column("circumstances", sa.Text, nullable=False),
        sa.Column("undo", sa.LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "picks",
        sa.Column("attendee", sa.Integer, sa.ForeignKey("attendees.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("activity", sa.Text, primary_key=True),
        sa.Column("level", sa.Text, nullable=False),
        sa.Column("start", sa.Text),
        sa.Column("daily", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tokens",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("attendee", sa.Integer, sa.ForeignKey("attendees.id", ondelete="CASCADE"), nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("created", sa.BigInteger, nullable=False),
    )
    op.create_index("tokens_by_attendee", "tokens", ["attendee"])
    op.create_table(
        "follows",
        sa.Column("follower", sa.Integer, sa.ForeignKey("attendees.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("link", sa.Text, sa.ForeignKey("tokens.digest", ondelete="CASCADE"), primary_key=True),
    )
    op.create_index("follows_by_link", "follows", ["link"])
