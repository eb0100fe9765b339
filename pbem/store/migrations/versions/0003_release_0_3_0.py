"""Release 0.3.0"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql import sqltypes

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("report", sa.Column("board", sqltypes.AutoString(), nullable=True))
    op.alter_column("inbox", "sealed", new_column_name="encrypted")
