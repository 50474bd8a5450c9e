"""A device can subscribe to reminders."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "subscriptions",
        sa.Column("session", sa.Text, sa.ForeignKey("tokens.digest", ondelete="CASCADE"), primary_key=True),
        sa.Column("endpoint", sa.Text, nullable=False, unique=True),
        sa.Column("p256dh", sa.Text, nullable=False),
        sa.Column("auth", sa.Text, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("contact", sa.Text, nullable=False),
        sa.Column("sent", sa.Text, nullable=False),
        sa.Column("version", sa.Integer),
        sa.Column("due", sa.BigInteger),
    )
