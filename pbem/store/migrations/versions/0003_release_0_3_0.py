"""Release 0.3.0"""

import re
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql import sqltypes

revision = "0003"
down_revision = "0002"

Time, Text = sqltypes.UTCDateTime, sqltypes.AutoString


def _flag(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _with(name: str, kind: Any, default: str) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _add(table: str, *columns: sa.Column[Any]) -> None:
    for column in columns:
        op.add_column(table, column)


def _of_a_player(table: str, *columns: sa.Column[Any]) -> sa.Table:
    whose = sa.Column("player_id", sa.Integer(), sa.ForeignKey("player.id"), nullable=False, index=True)
    return op.create_table(table, sa.Column("id", sa.Integer(), primary_key=True), whose, *columns)


def upgrade() -> None:
    connection = op.get_bind()
    standby = connection.execute(sa.text("SELECT address, ruleset FROM standby ORDER BY id")).all()
    op.drop_table("standby")
    _of_a_player("standby", sa.Column("ruleset", Text(), nullable=False))
    _of_a_player("invitation", sa.Column("game_id", sa.Integer(), sa.ForeignKey("game.id"), nullable=False, index=True))
    absence = _of_a_player(
        "absence",
        sa.Column("game_id", sa.Integer()),
        sa.Column("first", Time(), nullable=False),
        sa.Column("last", Time(), nullable=False),
    )
    _add(
        "game",
        *map(_flag, ("by_invitation", "needs_record", "repeat")),
        _with("min_reliability", sa.Integer(), "0"),
        _with("origin", Text(), "gm"),
        sa.Column("maker_id", sa.Integer()),
        sa.Column("lobby_due_at", Time(), index=True),
        sa.Column("started_at", Time()),
        sa.Column("program", Text()),
        _with("first_state", sa.JSON(), "[]"),
        sa.Column("draft", sa.JSON()),
        _flag("released"),
        sa.Column("advice", sa.Boolean(), nullable=False, server_default=sa.true()),
    )
    _add("player", *map(_flag, ("name_chosen", "member")), sa.Column("applied_at", Time()))
    _add("player", _with("former_addresses", sa.JSON(), "[]"))
    _add("tenure", *map(_flag, ("stand_in", "moved")))
    _add("seat", *(_with(name, sa.JSON(), "[]") for name in ("barred", "guesses", "muted", "answers")))
    _add("seat", _with("note", Text(), ""), _flag("stopped"))
    _add("report", sa.Column("board", Text()))
    _add("outbox", sa.Column("unasked_at", Time(), index=True))
    for table in ("sheet", "report", "outbox"):
        _add(table, _with("files", sa.JSON(), "[]"))
    _add("sheet", _with("checked", Text(), ""))
    op.create_table(
        "blob",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("game_id", sa.Integer(), sa.ForeignKey("game.id"), nullable=False),
        sa.Column("digest", Text(), nullable=False),
        _flag("in_result"),
        sa.Column("until", Time(), index=True),
        sa.Column("packed", sa.LargeBinary(), nullable=False),
        sa.UniqueConstraint("game_id", "digest"),
    )
    op.create_table(
        "news",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("game_id", sa.Integer(), sa.ForeignKey("game.id"), nullable=False),
        sa.Column("kind", Text(), nullable=False),
        sa.Column("step_id", sa.Integer()),
    )
    _add("game", _with("struck_words", sa.JSON(), "[]"))
    _add("seat", _with("read_turn", sa.Integer(), "0"))
    _add("sheet", _with("left_out", sa.JSON(), "[]"))
    _add("message", _flag("is_read"))
    _add("login", *(_with(name, Text(), "") for name in ("name", "wanted")))
    op.execute("UPDATE message SET is_read = true")
    op.execute("UPDATE seat SET read_turn = (SELECT turn - 1 FROM game WHERE game.id = seat.game_id)")
    op.create_table(
        "sentform",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("key", Text(), nullable=False, unique=True),
        sa.Column("at", Time(), nullable=False, index=True),
        *(sa.Column(name, Text(), nullable=False) for name in ("address", "location", "notice")),
    )
    op.alter_column("seat", "player_name", new_column_name="gm_address")
    op.alter_column("inbox", "sealed", new_column_name="encrypted")

    data = _Data(connection)
    data.follow_moves()
    data.move_to_people(standby, absence)
    data.mark_stand_ins()
    data.reword_held_requests()
    with op.batch_alter_table("game") as game:
        game.drop_column("invited")
        game.drop_column("absences")


def _key(address: str) -> str:
    local, _, domain = address.partition("@")
    name, plus, tag = local.partition("+")
    return f"{name.replace('.', '')}{plus}{tag}@gmail.com" if domain in ("gmail.com", "googlemail.com") else address


class _Data:
    def __init__(self, connection: sa.Connection) -> None:
        self.run, schema = connection.execute, sa.MetaData()
        schema.reflect(connection)
        self.tables = schema.tables
        self.people: dict[str, int] = {row.key: row.player_id for row in self.rows("playeraddress")}

    def rows(self, table: str) -> list[Any]:
        return list(self.run(self.tables[table].select().order_by(self.tables[table].c.id)))

    def set(self, table: str, number: int, **values: object) -> None:
        self.run(self.tables[table].update().where(self.tables[table].c.id == number).values(values))

    def add(self, table: str, **values: object) -> int:
        number: int = self.run(
            self.tables[table].insert().values(values).returning(self.tables[table].c.id)
        ).scalar_one()
        return number

    def person(self, address: str) -> int:
        if _key(address) not in self.people:
            self.people[_key(address)] = self.add("player", name="", format="all", endings=[])
            self.add("playeraddress", key=_key(address), address=address, player_id=self.people[_key(address)])
        return self.people[_key(address)]

    def follow_moves(self) -> None:
        """Only the games' logs knew of a person's former addresses."""
        former: dict[int, list[str]] = {}
        for entry in reversed(self.rows("entry")):
            moved = re.fullmatch(r"\w+ moved from (\S+) to (\S+)\.", entry.text)
            if moved and _key(moved[1]) not in self.people and (player := self.people.get(_key(moved[2]))):
                self.people[_key(moved[1])] = player
                former.setdefault(player, []).append(moved[1])
        for player, addresses in former.items():
            self.set("player", player, former_addresses=addresses)

    def move_to_people(self, standby: Any, absence: sa.Table) -> None:
        holders = {}
        for seat in self.rows("seat"):
            holders[seat.game_id, seat.name] = seat.player_id
            watcher = self.person(seat.address) if seat.role == "observer" and seat.address else None
            asked = [self.person(address) for address in seat.offered_to]
            gm_address = seat.gm_address if seat.role == "gm" else ""
            self.set("seat", seat.id, player_id=watcher or seat.player_id, offered_to=asked, gm_address=gm_address)
        for address, ruleset in standby:
            self.add("standby", player_id=self.person(address), ruleset=ruleset)
        for game in self.rows("game"):
            self.set("game", game.id, by_invitation=bool(game.invited))
            for player in {self.person(address) for address in game.invited if "@" in address}:
                self.add("invitation", game_id=game.id, player_id=player)
                self.set("player", player, member=True)
            for seat, *span in game.absences:
                first, last = map(datetime.fromisoformat, span)
                if holder := holders.get((game.id, seat)):
                    self.run(absence.insert().values(player_id=holder, game_id=game.id, first=first, last=last))

    def mark_stand_ins(self) -> None:
        game, step, tenure = (self.tables[name] for name in ("game", "step", "tenure"))
        setup = sa.select(sa.func.min(step.c.at)).where(step.c.game_id == game.c.id)
        self.run(game.update().values(started_at=setup.scalar_subquery()))
        games = {row.id: row for row in self.rows("game")}
        for held in self.rows("tenure"):
            started = games[held.game_id].started_at
            if held.until and (started is None or held.until <= started):  # they left before the start
                self.run(tenure.delete().where(tenure.c.id == held.id))
            elif started and held.since > started:
                self.set("tenure", held.id, stand_in=True)
            if not games[held.game_id].practice:
                self.set("player", held.player_id, member=True)

    def reword_held_requests(self) -> None:
        for held in (row for row in self.rows("held") if not row.done):
            request = held.request
            if held.kind == "request":
                # A reminder showed its orders alone, so a CONFIRM may carry out no more than those.
                changes = [one for one in request["commands"] if one[0] in ("ADD", "PASS", "DROP", "CHANGE")]
                reminded = request["orders"] or any(one[0] != "ADD" for one in changes)
                self.set("held", held.id, request=request | {"commands": changes if reminded else request["commands"]})
            elif held.kind == "corrections":
                guesses = [[order, order] for order in request["orders"]]
                self.set("held", held.id, kind="guesses", request={"orders": [], "commands": [], "guesses": guesses})
