"""Forgetting a person."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sqlmodel import col, delete, select

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.club import forming, handover, observers
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.operations import encrypted_mail
from pbem.hosting.people import players
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.mail.letter import Letter, part_text
from pbem.store import schema
from pbem.store.schema import Game, Inbox, Outbox, Player, PlayerAddress, Report, Seat, Step

ERASED = "(erased)"
_BATCH = 200


def _every(work: Work, rows_of: Any) -> Iterator[Any]:
    """A few rows at a time, since some are large."""
    last = 0
    while rows := work.session.exec(select(rows_of).where(rows_of.id > last).order_by(rows_of.id).limit(_BATCH)).all():
        yield from rows
        last = rows[-1].id
        work.session.flush()


def _scrub(row: Any, pattern: re.Pattern[str], *columns: str) -> bool:
    found = [name for name in columns if pattern.search(getattr(row, name) or "")]
    for name in found:
        setattr(row, name, pattern.sub(ERASED, getattr(row, name)))
    return bool(found)


def _mentions(work: Work, mail: Inbox, pattern: re.Pattern[str]) -> bool:
    raw = encrypted_mail.whole(work, mail)
    encoded = (part_text(part) for part in Letter(raw, mail.size).parts() if part.get_content_maintype() == "text")
    return bool(pattern.search(raw.decode(errors="replace"))) or any(map(pattern.search, encoded))


def _forget_mail(work: Work, is_theirs: Callable[[str], bool], anything: re.Pattern[str]) -> None:
    for mail in _every(work, Inbox):
        is_done_with = mail.status in ("done", "ignored")
        if is_theirs(mail.sender) or (is_done_with and _mentions(work, mail, anything)):
            mail.raw, mail.encrypted, mail.for_digest, mail.pruned = b"", None, None, True
        if is_theirs(mail.sender):
            mail.sender, mail.subject, mail.status = "", "", mail.status if is_done_with else "ignored"
        _scrub(mail, anything, "subject", "note", "for_digest")
    for sent in _every(work, Outbox):
        if is_theirs(sent.recipient):
            work.session.delete(sent)
        else:
            _scrub(sent, anything, "subject", "text", "html", "error")


def erase(work: Work, typed: str) -> list[str]:
    """The bot takes their seats. Gives the games whose sealed record still holds one of their addresses."""
    session, address = work.session, addresses.checked(typed)
    player = players.find(work, address)
    player = player or next((one for one in session.exec(select(Player)) if address in one.former_addresses), None)
    former = [old for old in player.former_addresses if players.find(work, old) is None] if player else []
    theirs = [*players.addresses_of(work, player.id), *former] if player else [address]
    keys = set(map(addresses.key_of, theirs))

    def is_theirs(other: str | None) -> bool:
        return addresses.key_of(other or "") in keys

    held = [
        seat
        for seat in session.exec(select(Seat)).all()
        if is_theirs(seat.address) or (player and seat.player_id == player.id)
    ]
    senders = [sender for sender in session.exec(select(Inbox.sender).distinct()) if is_theirs(sender)]
    if not (player or held or senders):
        raise PbemError(f"Nothing is known of {address}.", "`pbem player list` shows the players.")
    spellings = {*theirs, *senders, *(seat.address or address for seat in held), *map(addresses.mailbox_of, theirs)}
    names = {player.name} - {""} if player else set()
    if player:
        _forget_files(work, player)
    for seat in held:
        _unseat(HostedGame.of(work, seat.game_id), seat)
    an_address = "|".join(rf"(?<![\w.+-]){re.escape(spelling)}(?![\w-]|\.\w)" for spelling in spellings)
    by_address = re.compile(an_address, re.IGNORECASE)
    seat_names = set(session.exec(select(Seat.name).distinct()))
    anything = re.compile("|".join([f"(?i:{an_address})", *(rf"\b{re.escape(name)}\b" for name in names - seat_names)]))

    _forget_mail(work, is_theirs, anything)
    for entry in _every(work, schema.Entry):
        _scrub(entry, anything, "text")
    for message in _every(work, schema.Message):
        _scrub(message, anything, "text")
    for sheet in _every(work, schema.FiledSheet):
        if sheet.lines and by_address.search("\n".join(sheet.lines)):
            sheet.lines = [by_address.sub(ERASED, line) for line in sheet.lines]
    for report in _every(work, Report):
        report.archived &= not _scrub(report, by_address, "text", "html", "data")
    for kind in (schema.Held, schema.Login, PlayerAddress):
        for row in _every(work, kind):
            if is_theirs(row.address) or (kind is schema.Held and by_address.search(str(row.request))):
                session.delete(row)
    for sent in _every(work, schema.SentForm):
        if is_theirs(sent.address) or anything.search(sent.notice):
            session.delete(sent)
    for noted in [*session.exec(select(schema.Trouble)), *session.exec(select(schema.Tally))]:
        if anything.search(f"{noted.key} {getattr(noted, 'text', '')}"):
            session.delete(noted)
    for seat in _every(work, Seat):
        _scrub(seat, by_address, "note", "bounce")
    if player:
        for rows in (schema.Standby, schema.Invitation, schema.Absence):
            session.exec(delete(rows).where(col(rows.player_id) == player.id))
        for name, blank in Player(id=player.id).model_dump().items():
            setattr(player, name, blank)
    work.after_commit.append(lambda service: service.database.forget_old_pages())
    notes = session.exec(select(Game.name, Step.given).join(Step, col(Step.game_id) == Game.id))
    return sorted({name for name, given in notes if by_address.search(str(given))})


def _forget_files(work: Work, player: Player) -> None:
    """Those that they attached to their orders, unless a result has them too."""
    for tenure in work.session.exec(select(schema.Tenure).where(schema.Tenure.player_id == player.id)).all():
        filed = select(schema.FiledSheet).join(Seat).where(Seat.game_id == tenure.game_id, Seat.name == tenure.seat)
        for sheet in work.session.exec(filed.where(col(schema.FiledSheet.filed_at) >= tenure.since)).all():
            if sheet.files and sheet.filed_at <= (tenure.until or sheet.filed_at):
                theirs = col(schema.Blob.digest).in_([file["digest"] for file in sheet.files])
                others = select(schema.FiledSheet.files).join(Seat, col(Seat.sheet_id) == schema.FiledSheet.id)
                others = others.where(Seat.game_id == tenure.game_id, Seat.name != tenure.seat)
                shared = [file["digest"] for files in work.session.exec(others) for file in files]
                alone = ~col(schema.Blob.in_result), col(schema.Blob.digest).not_in(shared)
                work.session.exec(delete(schema.Blob).where(col(schema.Blob.game_id) == tenure.game_id, theirs, *alone))
                sheet.files = []


def _unseat(hosted: HostedGame, seat: Seat) -> None:
    if seat.role == "observer":
        observers.remove_observer(hosted, seat)
    elif hosted.game.status == Status.FORMING:
        forming.give_up_seat(hosted, seat)
    elif hosted.game.status == Status.ENDED:  # its result stands
        seat.address, seat.password_hash, seat.bounce, seat.timezone, seat.note, seat.barred = (
            None,
            "",
            "",
            None,
            "",
            [],
        )
    else:
        handover.remove_player(hosted, seat)
