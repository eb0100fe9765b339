"""The schema. A change here needs a migration. JSON columns must be assigned anew, never changed in place."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlmodel import Field, SQLModel
from sqlmodel._compat import SQLModelConfig

from pbem.store.packed_text import PackedText


class Row(SQLModel):
    model_config = SQLModelConfig(defer_build=True)  # rows are never validated, and building for that is slow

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
    status: str = "forming"  # one of hosting.statuses.Status
    pause_reason: str = ""
    revision: int = 0  # counts changes to the game and its seats; a turn commits only if there was none meanwhile
    closed_until: datetime | None = None  # no sheet changes before then, so that its turn can be played
    step_id: int | None = None  # the position in force
    turn: int = 0  # the one open for orders; the last one, once the game has ended
    label: str = ""
    mail_mark: int = 0  # mail up to this inbox row came before the open turn did
    winners: list[str] | None = Field(default=None, sa_type=JSON)
    ending: str = ""
    struck: int = 0  # how many posts have been, so that a published site notices
    struck_words: list[str] = Field(default=[], sa_type=JSON)  # digests, so that sheets drop them too

    size: int
    by_invitation: bool = False
    min_reliability: int = 0  # per cent, to join it
    needs_record: bool = False  # so that people with no record cannot
    origin: str = "gm"  # or how a player made it: play, create
    maker_id: int | None = None  # the player who may start it or call it off
    repeat: bool = False  # another like it opens when it starts
    lobby_due_at: datetime | None = Field(default=None, index=True)  # when it has been forming for long enough
    started_at: datetime | None = None
    program: str | None = None  # the name, in the config, of what settles its turns
    first_state: list[Any] = Field(default=[], sa_type=JSON)  # the files that its opening is given
    draft: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))  # the open turn's Result so far
    released: bool = False  # that draft is to be sent
    press: bool = True
    advice: bool = True
    anonymous: bool = False
    passwords_only: bool = False
    hold_reports: bool = False
    practice: bool = False
    private: bool = False  # kept out of LIST, OBSERVE, the site and the standings
    league: str | None = None

    schedule: str
    timezone: str
    early: int | None = None  # seconds
    grace: int | None = None  # seconds for which a turn waits for a silent player
    graces: int = 2  # how often it does so for each
    absence_days: int = 14
    deadline: datetime | None = None
    deadline_fixed: bool = False  # the GM set it
    grace_until: datetime | None = None
    early_cancelled: bool = False  # by an extension, until another sheet comes
    all_in_at: datetime | None = None
    run_asked: bool = False
    due_at: datetime | None = Field(default=None, index=True)  # derived from those above
    remind_at: datetime | None = Field(default=None, index=True)
    resume_at: datetime | None = Field(default=None, index=True)
    created_at: datetime

    @property
    def closes_at(self) -> datetime | None:
        """The deadline, or the end of the grace that has followed it."""
        return self.grace_until or self.deadline


class Player(Row, table=True):
    """A person. One who was erased keeps this row, with no name or address, so that others' ratings stand."""

    name: str = ""
    name_chosen: bool = False  # otherwise it follows the From of their mail
    member: bool = False  # they have had a seat or an invitation, or were let in
    applied_at: datetime | None = None  # they have asked to be let in
    former_addresses: list[str] = Field(default=[], sa_type=JSON)  # kept so that erasing finds them
    timezone: str | None = None
    format: str = "all"
    endings: list[str] = Field(default=[], sa_type=JSON)  # hashes of how their latest mails ended


class PlayerAddress(Row, table=True):
    key: str = Field(unique=True)  # the same for all its spellings
    address: str
    player_id: int = Field(foreign_key="player.id", index=True)


class Tenure(Row, table=True):
    """A player's time in a seat."""

    player_id: int = Field(foreign_key="player.id", index=True)
    game_id: int = Field(foreign_key="game.id", index=True)
    seat: str
    since: datetime
    until: datetime | None = None
    stand_in: bool = False  # they took the seat over after the start
    moved: bool = False  # the seat went on under an address of another player's, whose result it is


class Absence(Row, table=True):
    player_id: int = Field(foreign_key="player.id", index=True)
    game_id: int | None = None  # all of their games, if none
    first: datetime
    last: datetime


class Invitation(Row, table=True):
    player_id: int = Field(foreign_key="player.id", index=True)
    game_id: int = Field(foreign_key="game.id", index=True)


class Attendance(Row, table=True):
    """A turn for which a player was asked for orders."""

    player_id: int = Field(foreign_key="player.id", index=True)
    game_id: int = Field(foreign_key="game.id", index=True)
    turn: int
    in_time: bool


class Standby(Row, table=True):
    """Someone who would take a vacated seat."""

    player_id: int = Field(foreign_key="player.id", index=True)
    ruleset: str = ""  # any, if none


class Seat(Row, table=True):
    """A place at the table. The GM and each observer have one too, for their mail and credentials."""

    __table_args__ = (UniqueConstraint("game_id", "name"),)

    game_id: int = Field(foreign_key="game.id")
    name: str
    role: str = "player"  # or gm, observer
    address: str | None = Field(default=None, index=True)  # None: a bot, or nobody
    player_id: int | None = Field(default=None, index=True)
    gm_address: str = ""  # for a GM, the address to which its password was issued
    barred: list[str] = Field(default=[], sa_type=JSON)  # its player's addresses that it was moved from
    password_hash: str = ""
    password_chosen: bool = False
    salt: str  # part of every token; a new one voids them all
    round: int = 0  # an orders token lasts while this stays as it was
    awaited: bool = False
    out: bool = False
    sheet_id: int | None = None
    sheet_faulty: bool = False  # it had errors, or is its last player's, so the turn does not run early
    guesses: list[list[str]] = Field(default=[], sa_type=JSON)  # unanswered: each line, and our guess at it
    later_sheets: dict[str, list[str]] = Field(default={}, sa_type=JSON)  # by the number of their turn
    held_id: int | None = None  # orders for the open turn that wait for its CONFIRM
    misses: int = 0
    graces_used: int = 0
    in_grace: bool = False  # the open turn waits for it
    for_takeover: bool = False
    offered_to: list[int] = Field(default=[], sa_type=JSON)  # the standbys who have been asked
    offer_at: datetime | None = Field(default=None, index=True)  # when the next of them is asked
    bot_level: str | None = Field(default=None, index=True)  # None is the steady bot
    bot_orders: str = ""  # what a stronger one has thought out
    bot_step_id: int | None = None  # for which position
    answers: list[list[Any]] = Field(default=[], sa_type=JSON)  # a bot's, to the offers that are open
    wait: bool = False
    draw: bool = False
    timezone: str | None = None
    format: str = "all"
    bounce: str = ""
    note: str = ""  # its player's own
    muted: list[str] = Field(default=[], sa_type=JSON)  # the seats whose press it does not get
    stopped: bool = False  # it is out, and its player wants no more mail
    read_turn: int = 0  # the last post of a story that it has been shown on the web


class FiledSheet(Row, table=True):
    """Every version of a seat's orders. Seat.sheet_id names the one in force."""

    __tablename__ = "sheet"

    seat_id: int = Field(foreign_key="seat.id")
    turn: int
    previous_id: int | None = None
    lines: list[str] | None = Field(sa_type=JSON)  # None: withdrawn
    files: list[Any] = Field(default=[], sa_type=JSON)  # each an engine.results.File
    checked: str = ""  # what the game's program said of it
    left_out: list[str] = Field(default=[], sa_type=JSON)  # typed with it on the web, and not understood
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
    before: dict[str, Any] = Field(default={}, sa_type=JSON)  # what a rollback restores to each seat
    scores: dict[str, int] = Field(default={}, sa_type=JSON)
    state: str = Field(sa_type=PackedText)
    events: str = Field(default="[]", sa_type=PackedText)
    public: str = Field(default="", sa_type=PackedText)  # the spectator's page, as markup
    board: str | None = Field(default=None, sa_type=PackedText)  # the spectator's board


class Report(Row, table=True):
    __table_args__ = (Index("ix_report_game_seat_turn", "game_id", "seat", "turn"),)

    game_id: int = Field(foreign_key="game.id")
    seat: str  # "" for the observers' copy
    turn: int
    part: str = ""  # sets apart a turn's further reports: one after an edit, or a whisper
    thread: str = ""  # this and the next are as in engine.ruleset.Mailing
    reply_starts: str = ""
    void: bool = False
    archived: bool = Field(default=False, index=True)
    subject: str
    draft: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    calendar: str | None = None
    files: list[Any] = Field(default=[], sa_type=JSON)  # to attach
    text: str = Field(sa_type=PackedText)
    html: str = Field(sa_type=PackedText)
    data: str = Field(sa_type=PackedText)
    board: str | None = Field(default=None, sa_type=PackedText)  # its map, which is drawn when it is needed
    png: bytes | None = None  # in place of `board`, in a report that was stored with its pictures
    whole_png: bytes | None = None

    @property
    def has_map(self) -> bool:
        return bool(self.board or self.png)


class Blob(Row, table=True):
    """A file's bytes, once for each game."""

    __table_args__ = (UniqueConstraint("game_id", "digest"),)
    game_id: int = Field(foreign_key="game.id")
    digest: str
    in_result: bool = False  # otherwise it is only a player's, and is erased with them
    until: datetime | None = Field(default=None, index=True)  # it came in a mail that is held
    packed: bytes


class ReportJob(Row, table=True):
    """Reports that a step calls for. They are written once it has committed, so that no writer waits for them."""

    game_id: int = Field(foreign_key="game.id", index=True)
    step_id: int
    task: dict[str, Any] = Field(sa_type=JSON)  # a hosting.turns.report_jobs.Task


class Inbox(Row, table=True):
    __table_args__ = (Index("ix_inbox_status_arrived", "status", "arrived_at", "id"),)

    digest: str = Field(unique=True)
    status: str = "new"  # then done, ignored, aside, or waiting (for its game to resume)
    tries: int = 0
    note: str = ""
    for_digest: str | None = Field(default=None, index=True)  # a stranger's words, until the GM has been sent them
    game_id: int | None = None
    junk: bool = False
    arrived_at: datetime
    sender: str
    subject: str
    size: int
    pruned: bool = Field(default=False, index=True)
    raw: bytes
    encrypted: bytes | None = None  # the whole of it, while it is kept to be read again


class Outbox(Row, table=True):
    __table_args__ = (Index("ix_outbox_status_priority", "status", "priority", "id"),)

    message_id: str = Field(unique=True)
    status: str = "queued"  # then sent, failed or cancelled; before, "checking" while a program reads its sheet
    priority: int
    unasked_at: datetime | None = Field(default=None, index=True)  # when it was queued, if no credential asked for it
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
    reply_starts: str = ""  # put above any post that answers it
    format: str = "all"
    subject: str
    headers: dict[str, str] = Field(default={}, sa_type=JSON)
    password: str | None = None  # put into the text as it is sent, and then forgotten
    pruned: bool = Field(default=False, index=True)
    text: str = ""
    html: str = ""
    record: bytes | None = None
    files: list[Any] = Field(default=[], sa_type=JSON)  # to attach


class News(Row, table=True):
    """Something to post where the club talks."""

    game_id: int = Field(foreign_key="game.id")
    kind: str  # a macro of mail/news.j2
    step_id: int | None = None  # the position that it tells of


class Message(Row, table=True):
    """Press, as one seat got or sent it."""

    seat_id: int = Field(foreign_key="seat.id", index=True)
    at: datetime
    sender: str | None  # None if it was anonymous
    to: list[str] | None = Field(sa_type=JSON)  # None if it went to all
    text: str
    is_read: bool = False  # on the web


class Login(Row, table=True):
    """A sign-in link, which becomes a browser's session once it is spent."""

    digest: str = Field(unique=True)  # of the link's token, and then of the cookie's
    address: str = Field(index=True)
    is_spent: bool = False
    name: str = ""  # of someone who is signing up
    wanted: str = ""  # the page that led to signing in
    until: datetime
    unlocked: dict[str, str] = Field(default={}, sa_type=JSON)  # by seat, the password hash that it matched


class SentForm(Row, table=True):
    """A form of the web that has been acted on, so that a second copy gets the same answer and does nothing."""

    key: str = Field(unique=True)
    address: str
    at: datetime = Field(index=True)
    location: str
    notice: str  # HTML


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
