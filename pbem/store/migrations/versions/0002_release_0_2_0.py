"""Release 0.2.0"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql import sqltypes

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "login",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("digest", sqltypes.AutoString(), nullable=False),
        sa.Column("address", sqltypes.AutoString(), nullable=False),
        sa.Column("is_spent", sa.Boolean(), nullable=False),
        sa.Column("until", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("unlocked", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
    )
    with op.batch_alter_table("login") as table:
        table.create_index(table.f("ix_login_address"), ["address"], unique=False)

    op.create_table(
        "player",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sqltypes.AutoString(), nullable=False),
        sa.Column("timezone", sqltypes.AutoString(), nullable=True),
        sa.Column("format", sqltypes.AutoString(), nullable=False),
        sa.Column("endings", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "standby",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("address", sqltypes.AutoString(), nullable=False),
        sa.Column("ruleset", sqltypes.AutoString(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "attendance",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("in_time", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"],
            ["game.id"],
        ),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["player.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("attendance") as table:
        table.create_index(table.f("ix_attendance_game_id"), ["game_id"], unique=False)
        table.create_index(table.f("ix_attendance_player_id"), ["player_id"], unique=False)

    op.create_table(
        "playeraddress",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sqltypes.AutoString(), nullable=False),
        sa.Column("address", sqltypes.AutoString(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["player.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
    )
    with op.batch_alter_table("playeraddress") as table:
        table.create_index(table.f("ix_playeraddress_player_id"), ["player_id"], unique=False)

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

    op.create_table(
        "tenure",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("seat", sqltypes.AutoString(), nullable=False),
        sa.Column("since", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("until", sqltypes.UTCDateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["game_id"],
            ["game.id"],
        ),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["player.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("tenure") as table:
        table.create_index(table.f("ix_tenure_game_id"), ["game_id"], unique=False)
        table.create_index(table.f("ix_tenure_player_id"), ["player_id"], unique=False)

    op.create_table(
        "message",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("seat_id", sa.Integer(), nullable=False),
        sa.Column("at", sqltypes.UTCDateTime(), nullable=False),
        sa.Column("sender", sqltypes.AutoString(), nullable=True),
        sa.Column("to", sa.JSON(), nullable=True),
        sa.Column("text", sqltypes.AutoString(), nullable=False),
        sa.ForeignKeyConstraint(
            ["seat_id"],
            ["seat.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("message") as table:
        table.create_index(table.f("ix_message_seat_id"), ["seat_id"], unique=False)

    with op.batch_alter_table("game") as table:
        table.add_column(sa.Column("closed_until", sqltypes.UTCDateTime(), nullable=True))
        table.add_column(sa.Column("struck", sa.Integer(), nullable=False, server_default="0"))
        table.add_column(sa.Column("private", sa.Boolean(), nullable=False, server_default=sa.false()))
        table.add_column(sa.Column("league", sqltypes.AutoString(), nullable=True))
        table.add_column(sa.Column("grace", sa.Integer(), nullable=True))
        table.add_column(sa.Column("graces", sa.Integer(), nullable=False, server_default="2"))
        table.add_column(sa.Column("grace_until", sqltypes.UTCDateTime(), nullable=True))
        table.add_column(sa.Column("early_cancelled", sa.Boolean(), nullable=False, server_default=sa.false()))
        table.add_column(sa.Column("resume_at", sqltypes.UTCDateTime(), nullable=True))
        table.create_index(table.f("ix_game_resume_at"), ["resume_at"], unique=False)

    with op.batch_alter_table("inbox") as table:
        table.add_column(sa.Column("for_digest", sqltypes.AutoString(), nullable=True))
        table.add_column(sa.Column("sealed", sa.LargeBinary(), nullable=True))
        table.create_index(table.f("ix_inbox_for_digest"), ["for_digest"], unique=False)

    with op.batch_alter_table("outbox") as table:
        table.add_column(sa.Column("sheet_id", sa.Integer(), nullable=True))
        table.add_column(sa.Column("reply_starts", sqltypes.AutoString(), nullable=False, server_default=""))

    with op.batch_alter_table("report") as table:
        table.add_column(sa.Column("part", sqltypes.AutoString(), nullable=False, server_default=""))
        table.add_column(sa.Column("thread", sqltypes.AutoString(), nullable=False, server_default=""))
        table.add_column(sa.Column("reply_starts", sqltypes.AutoString(), nullable=False, server_default=""))
        table.add_column(sa.Column("whole_png", sa.LargeBinary(), nullable=True))

    with op.batch_alter_table("seat") as table:
        table.add_column(sa.Column("player_id", sa.Integer(), nullable=True))
        table.add_column(sa.Column("sheet_faulty", sa.Boolean(), nullable=False, server_default=sa.false()))
        table.add_column(sa.Column("later_sheets", sa.JSON(), nullable=False, server_default="{}"))
        table.add_column(sa.Column("held_id", sa.Integer(), nullable=True))
        table.add_column(sa.Column("graces_used", sa.Integer(), nullable=False, server_default="0"))
        table.add_column(sa.Column("in_grace", sa.Boolean(), nullable=False, server_default=sa.false()))
        table.add_column(sa.Column("offered_to", sa.JSON(), nullable=False, server_default="[]"))
        table.add_column(sa.Column("offer_at", sqltypes.UTCDateTime(), nullable=True))
        table.add_column(sa.Column("bot_level", sqltypes.AutoString(), nullable=True))
        table.add_column(sa.Column("bot_orders", sqltypes.AutoString(), nullable=False, server_default=""))
        table.add_column(sa.Column("bot_step_id", sa.Integer(), nullable=True))
        table.create_index(table.f("ix_seat_bot_level"), ["bot_level"], unique=False)
        table.create_index(table.f("ix_seat_offer_at"), ["offer_at"], unique=False)
        table.create_index(table.f("ix_seat_player_id"), ["player_id"], unique=False)

    with op.batch_alter_table("sheet") as table:
        table.add_column(sa.Column("written_at", sqltypes.UTCDateTime(), nullable=True))
    _make_players(op.get_bind())


def _key(address: str) -> str:
    local, _, domain = address.partition("@")
    name, plus, tag = local.partition("+")
    return f"{name.replace('.', '')}{plus}{tag}@gmail.com" if domain in ("gmail.com", "googlemail.com") else address


def _make_players(connection: sa.Connection) -> None:
    """One for each address that holds a seat. Who held a seat before is not known."""
    schema = sa.MetaData()
    schema.reflect(connection)
    game, seat, step, player = (schema.tables[name] for name in ("game", "seat", "step", "player"))
    players: dict[str, int] = {}
    held = sa.select(seat, game.c.created_at).join(game, game.c.id == seat.c.game_id)
    for row in connection.execute(
        held.where(seat.c.role == "player", seat.c.address.is_not(None)).order_by(seat.c.id)
    ).all():
        key = _key(row.address)
        if key not in players:
            players[key] = connection.execute(
                player.insert().values(name="", format="all", endings=[]).returning(player.c.id)
            ).scalar_one()
            connection.execute(
                schema.tables["playeraddress"].insert().values(key=key, address=row.address, player_id=players[key])
            )
        known = {"name": row.player_name, "timezone": row.timezone, "format": row.format != "all" and row.format}
        if known := {name: value for name, value in known.items() if value}:
            connection.execute(player.update().where(player.c.id == players[key]).values(known))
        connection.execute(seat.update().where(seat.c.id == row.id).values(player_id=players[key]))
        whose = {"player_id": players[key], "game_id": row.game_id}
        connection.execute(schema.tables["tenure"].insert().values(whose | {"seat": row.name, "since": row.created_at}))

        ran = sa.select(step.c.turn, step.c.before).where(
            step.c.game_id == row.game_id, step.c.kind == "turn", ~step.c.void
        )
        turns = [(turn, before.get(row.name, {})) for turn, before in connection.execute(ran.order_by(step.c.turn))]
        misses_after = [*(before.get("misses", 0) for _, before in turns[1:]), row.misses]
        for (turn, before), after in zip(turns, misses_after, strict=False):
            missed = after > before.get("misses", 0)
            if before.get("salt") == row.salt and (missed or before.get("sheet_id")):
                connection.execute(
                    schema.tables["attendance"].insert().values(whose | {"turn": turn, "in_time": not missed})
                )
