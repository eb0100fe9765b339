"""Messages between seats. Only their text is relayed: never an address, a header or an attachment."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

from engine.lines import fold
from engine.names import Names
from pbem.addresses import ANY_ADDRESS
from pbem.errors import PbemError
from pbem.hosting import gm_seats
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.sending import rate_limits
from pbem.hosting.sending.outbox import compose, names_for, queue
from pbem.mail.tokens import blank_tokens
from pbem.passwords import blank_issued, blank_passwords
from pbem.store.schema import Message, Seat

ANONYMOUS = "Anonymous"  # muted as if it were a seat, since muting a writer by name would unmask them
LONGEST = 50_000
MESSAGES_AN_HOUR = 60
REPEATS_A_DAY = 4


_STARTS_A_SECRET = re.compile(
    r"\W{0,6}(?:SIGNON\b|(?i:signon \S+ \S+ \S*\d|set password\b(?! \S+ \S+ \S)|#[a-z-]+ \S+ \S+ \S))"
)
_SIGNS_ON = re.compile(r"(?i)(?:\b(?:s[ign]{2,3}|log)[ _-]?[oi]n\b|^\W*#[a-z-]+):? +(\S+) +(\S+)(?: +(\S+))?")


def looks_like_a_sign_on(hosted: HostedGame, text: str) -> bool:
    """A faulty one too. A sentence that only mentions the word does not."""
    line = fold(text[:500])
    if _STARTS_A_SECRET.match(line) or re.fullmatch(r"(?i)\W*(?:signoff|#end)\W*", line):
        return True
    names = Names([hosted.game.name, *(seat.name for seat in hosted.seats)])
    for found in _SIGNS_ON.finditer(line):
        *before, last = filter(None, found.groups())
        names_a_place = names.is_whole(before[0]) or names.is_near(before[0]) or names.is_whole(before[-1])
        is_whole_line = not line[: found.start()].strip(";>-* ") and not line[found.end() :].strip()
        is_like_a_password = (
            any(not word.rstrip(".,!?").isalpha() for word in (before[-1], last)) and not last.isdigit()
        )
        if names_a_place and (is_whole_line or is_like_a_password):
            return True
    return False


def without_secrets(sender: Seat, text: str) -> str:
    """Signatures and quoted headers give away what their writer never meant to send."""
    text = blank_issued(blank_tokens(text))
    text = "\n".join(blank_passwords(line) if _STARTS_A_SECRET.match(line) else line for line in text.split("\n"))
    return ANY_ADDRESS.sub("(address withheld)", text) if sender.role == "player" else text


def admit(hosted: HostedGame, sender: Seat, text: str, readers: str = "", repeatable: bool = False) -> None:
    """The caps on whatever one seat has us mail to others. They end a loop between two robots."""
    size = len(text.encode())
    if size > LONGEST:
        raise PbemError(f"A message may have {LONGEST // 1000} KB, and this has {-(-size // 1000)}. Shorten it.")
    if rate_limits.count(hosted.work, f"press {sender.id}") > MESSAGES_AN_HOUR * (1 + repeatable):
        raise PbemError("You have sent too many messages within an hour. Send this one again later.")
    words = re.sub(r"\d+", "", text) if len(text) > 30 else text  # a robot numbers its answers
    same = f"press {sender.id} {readers} {hashlib.sha256(words.encode()).hexdigest()[:16]}"
    if not repeatable and rate_limits.count(hosted.work, same, rate_limits.DAY) > REPEATS_A_DAY:
        raise PbemError(f"You have sent these very words {REPEATS_A_DAY} times within a day. Send others.")


def _parts(names: str) -> list[str]:
    return [part for part in re.split(r"\s*(?:,|&|\band\b)\s*", names, flags=re.IGNORECASE) if part] or [names]


def recipients_named(hosted: HostedGame, names: str) -> list[Seat]:
    return list({seat.id: seat for seat in (hosted.seat(part, gm=True) for part in _parts(names))}.values())


def is_near_a_seat(hosted: HostedGame, names: str) -> bool:
    """Whether one of the names is a misspelling."""
    known = Names([GM, *(seat.name for seat in hosted.players)])
    return any(known.suggest(part) for part in _parts(names) if not known.matches(part))


def send(
    hosted: HostedGame, sender: Seat, recipients: Sequence[Seat] | None, text: str, anonymous: bool = False
) -> list[Seat]:
    """With no recipients, to everyone. Gives the seats that have someone to read it."""
    private_to_gm = recipients is not None and all(seat.role == "gm" for seat in recipients)
    if not hosted.game.press and sender.role != "gm" and not private_to_gm:
        raise PbemError("This game has no press. You can still write to the GM.", mail="Use PRESS TO GM.")
    text = without_secrets(sender, text).strip("\n")
    if not text.strip():
        raise PbemError("The message is empty, so nothing was sent.")
    if sender.role != "gm":
        admit(hosted, sender, text, ",".join(str(seat.id) for seat in recipients or ()))
    return deliver(hosted, sender, recipients, text, anonymous)


def deliver(
    hosted: HostedGame, sender: Seat, recipients: Sequence[Seat] | None, text: str, anonymous: bool = False
) -> list[Seat]:
    """A message that has passed the caps, or a bot's."""
    everyone = [seat for seat in hosted.audience if seat is not sender]
    named = [one for seat in recipients or () for one in (gm_seats.seats_of(hosted) if seat.role == "gm" else [seat])]
    readers = [
        seat for seat in (everyone if recipients is None else named) if hosted.address(seat) and not seat.stopped
    ]
    readers = [seat for seat in readers if (ANONYMOUS if anonymous else sender.name) not in seat.muted]
    facts: dict[str, Any] = {
        "sender": None if anonymous else GM if sender.role == "gm" else sender.name,
        "to": None if recipients is None else [seat.name for seat in recipients],
        "text": text,
    }
    desk = hosted.seat(GM, gm=True)  # all the GMs share its copies
    for seat in {seat.id: seat for seat in (desk if one.role == "gm" else one for one in (sender, *readers))}.values():
        if seat.role != "observer":
            is_own = seat is sender or (seat is desk and sender.role == "gm")
            hosted.work.session.add(Message(seat_id=seat.id, at=hosted.work.now, is_read=is_own, **facts))
    for seat in readers:
        page = compose(hosted, seat, hosted.templates.render("mail/press.j2", **names_for(hosted, seat), **facts))
        press_from = 0 if anonymous else sender.id
        queue(hosted.work, "press", hosted.address(seat) or "", page, hosted=hosted, seat=seat, press_from=press_from)
    return readers


def announce(hosted: HostedGame, text: str) -> list[Seat]:
    readers = send(hosted, hosted.seat(GM, gm=True), None, text)
    hosted.log(f"The GM announced: {' '.join(blank_passwords(text).split())[:200]}")
    return readers
