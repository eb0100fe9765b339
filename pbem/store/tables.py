"""The schema. A change here needs a migration. JSON columns must be assigned anew, never changed in place."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field, SQLModel


class Row(SQLModel):
    id: int = Field(default=None, primary_key=True)  # set on flush


class Setting(SQLModel, table=True):
    """The token secret, the places in the mailbox, and other single facts."""

    key: str = Field(primary_key=True)
    value: Any = Field(sa_type=JSON)


class Game(Row, table=True):
    name: str = Field(unique=True)
    ruleset: str
    options: dict[str, Any] = Field(sa_type=JSON)
    seed: str
    seed_typed: bool = False
    status: str = "forming"  # one of hosting.lifecycle.Status
    pause_reason: str = ""
    revision: int = 0  # counts changes to the game and its seats; a turn commits only if there was none meanwhile
    closed_until: datetime | None = None  # no sheet changes before then, so that its turn can be played
    step_id: int | None = None  # the position in force
    turn: int = 0  # the one open for orders; the last one, once the game has ended
    label: str = ""
    mail_mark: int = 0  # mail up to this inbox row came before the open turn did
    winners: list[str] | None = Field(default=None, sa_type=JSON)
    ending: str = ""

    size: int
    invited: list[str] = Field(default_factory=list, sa_type=JSON)
    press: bool = True
    anonymous: bool = False
    passwords_only: bool = False
    hold_reports: bool = False
    practice: bool = False

    schedule: str
    timezone: str
    early: int | None = None  # seconds
    absence_days: int = 14
    absences: list[list[str]] = Field(default_factory=list, sa_type=JSON)  # seat, first instant, last instant
    deadline: datetime | None = None
    deadline_fixed: bool = False  # the GM set it
    all_in_at: datetime | None = None
    run_asked: bool = False
    due_at: datetime | None = Field(default=None, index=True)  # derived from the four above
    remind_at: datetime | None = Field(default=None, index=True)
    created_at: datetime


class Seat(Row, table=True):
    """A place at the table. The GM and each observer have one too, for their mail and credentials."""

    __table_args__ = (UniqueConstraint("game_id", "name"),)

    game_id: int = Field(foreign_key="game.id")
    name: str
    role: str = "player"  # or gm, observer
    address: str | None = Field(default=None, index=True)  # None: a bot, or nobody
    player_name: str = ""
    password_hash: str = ""
    password_chosen: bool = False
    salt: str  # part of every token; a new one voids them all
    round: int = 0  # an orders token lasts while this stays as it was
    awaited: bool = False
    out: bool = False
    sheet_id: int | None = None
    sheet_faulty: bool = False  # its last mail of orders had errors, so the turn does not run early
    later_sheets: dict[str, list[str]] = Field(default_factory=dict, sa_type=JSON)  # by the number of their turn
    held_id: int | None = None  # orders for the open turn that wait for its CONFIRM
    misses: int = 0
    for_takeover: bool = False
    wait: bool = False
    draw: bool = False
    timezone: str | None = None
    format: str = "all"
    bounce: str = ""


class FiledSheet(Row, table=True):
    """Every version of a seat's orders. Seat.sheet_id names the one in force."""

    __tablename__ = "sheet"

    seat_id: int = Field(foreign_key="seat.id")
    turn: int
    previous_id: int | None = None
    lines: list[str] | None = Field(sa_type=JSON)  # None: withdrawn
    origin: str
    filed_at: datetime
    written_at: datetime | None = None  # by the clock of whoever mailed it
    first_at: datetime  # of the seat's first sheet this turn, which holds its place in the order of arrival
    first_id: int | None = None  # parts those that came in the same second


class Step(Row, table=True):
    """One entry in a game's record, with the position after it."""

    __table_args__ = (Index("ix_step_game_turn", "game_id", "turn"),)

    game_id: int = Field(foreign_key="game.id")
    kind: str  # setup, turn, join, leave, edit, rollback or end
    turn: int
    label: str = ""
    parent_id: int | None = None
    void: bool = False  # rolled back
    at: datetime
    rules_version: int
    state_version: int
    digest: str
    given: dict[str, Any] = Field(sa_type=JSON)  # what went in: the seats, the sheets, a note
    before: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)  # what a rollback restores to each seat
    scores: dict[str, int] = Field(default_factory=dict, sa_type=JSON)
    state: str
    events: str = "[]"
    public: str = ""  # the spectator's page, as markup
    board: str | None = None  # the spectator's board


class Report(Row, table=True):
    __table_args__ = (Index("ix_report_game_seat_turn", "game_id", "seat", "turn"),)

    game_id: int = Field(foreign_key="game.id")
    seat: str  # "" for the observers' copy
    turn: int
    void: bool = False
    archived: bool = Field(default=False, index=True)
    subject: str
    draft: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    calendar: str | None = None
    text: str
    html: str
    data: str
    png: bytes | None = None


class ReportJob(Row, table=True):
    """Reports that a step calls for. They are written once it has committed, so that no writer waits for them."""

    game_id: int = Field(foreign_key="game.id", index=True)
    step_id: int
    task: dict[str, Any] = Field(sa_type=JSON)  # a hosting.report_jobs.Task


class Inbox(Row, table=True):
    __table_args__ = (Index("ix_inbox_status_arrived", "status", "arrived_at", "id"),)

    digest: str = Field(unique=True)
    status: str = "new"  # then done, ignored, aside, or waiting (for its game to resume)
    tries: int = 0
    note: str = ""
    game_id: int | None = None
    junk: bool = False
    arrived_at: datetime
    sender: str
    subject: str
    size: int
    pruned: bool = Field(default=False, index=True)
    raw: bytes
    sealed: bytes | None = None  # the whole of it, encrypted, while it is kept to be read again


class Outbox(Row, table=True):
    __table_args__ = (Index("ix_outbox_status_priority", "status", "priority", "id"),)

    message_id: str = Field(unique=True)
    status: str = "queued"  # then sent, failed or cancelled
    priority: int
    attempts: int = 0
    retry_at: datetime | None = None
    error: str = ""
    queued_at: datetime
    sent_at: datetime | None = Field(default=None, index=True)
    kind: str
    recipient: str
    game_id: int | None = Field(default=None, index=True)
    seat_id: int | None = None
    turn: int | None = None
    sheet_id: int | None = None  # the sheet whose lines it numbers
    report_id: int | None = None  # whose bodies it carries
    format: str = "all"
    subject: str
    headers: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    password: str | None = None  # put into the text as it is sent, and then forgotten
    pruned: bool = Field(default=False, index=True)
    text: str = ""
    html: str = ""
    record: bytes | None = None


class Held(Row, table=True):
    """A request that waits for CONFIRM."""

    kind: str
    address: str  # who may confirm it
    seat_id: int | None = Field(default=None, index=True)
    salt: str  # part of its token
    done: bool = False
    at: datetime
    request: dict[str, Any] = Field(sa_type=JSON)


class Entry(Row, table=True):
    """A line of `pbem game log`."""

    game_id: int = Field(foreign_key="game.id", index=True)
    at: datetime
    text: str


class Trouble(SQLModel, table=True):
    """Something that the GM has been told of, and that has not ended."""

    key: str = Field(primary_key=True)
    at: datetime
    text: str


class Tally(SQLModel, table=True):
    """How often something has happened since a time."""

    key: str = Field(primary_key=True)
    since: datetime = Field(index=True)
    count: int = 0
