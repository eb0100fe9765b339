"""Release 0.2.0"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql import sqltypes

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "reportjob",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("step_id", sa.Integer(), nullable=False),
        sa.Column("task", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"],
            ["game.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("reportjob") as table:
        table.create_index(table.f("ix_reportjob_game_id"), ["game_id"], unique=False)

    with op.batch_alter_table("game") as table:
        table.add_column(sa.Column("closed_until", sqltypes.UTCDateTime(), nullable=True))

    with op.batch_alter_table("inbox") as table:
        table.add_column(sa.Column("sealed", sa.LargeBinary(), nullable=True))

    with op.batch_alter_table("outbox") as table:
        table.add_column(sa.Column("sheet_id", sa.Integer(), nullable=True))

    with op.batch_alter_table("seat") as table:
        table.add_column(sa.Column("sheet_faulty", sa.Boolean(), nullable=False, server_default=sa.false()))
        table.add_column(sa.Column("later_sheets", sa.JSON(), nullable=False, server_default="{}"))
        table.add_column(sa.Column("held_id", sa.Integer(), nullable=True))

    with op.batch_alter_table("sheet") as table:
        table.add_column(sa.Column("written_at", sqltypes.UTCDateTime(), nullable=True))
