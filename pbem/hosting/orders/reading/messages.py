"""Finding press among a player's lines, so that no slip sends a rival what was not meant for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.lines import fold, read_line
from pbem.errors import PbemError
from pbem.hosting.orders.reading.classify import Classifier, is_emphatic
from pbem.hosting.orders.reading.press_slips import is_a_heading, slip_in
from pbem.hosting.orders.reading.wraps import Reads
from pbem.hosting.sending import press
from pbem.mail_commands import Command

_OPENER = re.compile(r"(?i)/?(press|broadcast|announce)\b(?: to\b:?)? ?([^:]{0,200})(:.*)?")
_CLOSER = re.compile(r"(?i)/?end[ _-]?(?:press?s?|broadcast|announce)")
_INNER_CLOSER = re.compile(r"(?i)\bendpress\b[\s:,.]*(.*)")
_ANONYMOUS = re.compile(r"(?i)\W*(?:anon|an+on[iy]m\w*)\W*")


@dataclass
class Message:
    command: Command
    fault: str = ""  # why it cannot be sent
    length: int = 0  # how many lines it takes, its first included
    is_closed: bool = False  # by ENDPRESS, so that all of it is meant
    withheld: Sequence[str] = ()  # its lines that look like orders, if it is not sent


def closes(text: str) -> bool:
    return len(text) < 40 and bool(_CLOSER.fullmatch(read_line(text).text))


def opens(judge: Classifier, text: str) -> Message | None:
    """A line that starts a message, even a faulty one. A colon may be followed by its first words."""
    line = read_line(text[:2000])
    found = _OPENER.fullmatch(line.text)
    if found is None or (judge.is_prose(text) and not is_emphatic(line)):
        return None
    verb, names, inline = found[1].upper(), found[2].strip(), found[3]
    fault, plain = "", is_emphatic(line)
    if verb == "PRESS":
        try:
            press.recipients_named(judge.hosted, names)
            plain = not names.endswith("?")
        except PbemError as error:
            fault, plain = str(error), plain or press.is_near_a_seat(judge.hosted, names) or len(names.split()) == 1
            plain = plain and (is_emphatic(line) or line.text.lower().startswith("press to"))
    elif verb == "ANNOUNCE" and judge.seat.role != "gm":
        fault = judge.why("only_the_gm_announces")
    elif not names or _ANONYMOUS.fullmatch(names):
        plain = True
    else:
        fault = judge.why("heading_not_alone", verb=verb)
    if not plain:
        return None
    fault = judge.why("press_needs_a_slash") if judge.is_prose(text) else fault
    heading = read_line(f"{verb} {'TO ' * (verb == 'PRESS')}{names}")
    first_words = fold(text).partition(names)[2] if names else fold(text)
    return Message(Command(verb, (names,), heading, first_words.partition(":")[2].strip() if inline else ""), fault)


def _misspelt(judge: Classifier, text: str) -> Message | None:
    """Such as "PRES TO Gurati", under which nothing may be filed. "To Gurati" may start an order."""
    line = read_line(text[:300])
    if judge.prose or line.text[:3].lower() == "to " or not is_a_heading(judge, line.text, ()):
        return None
    if judge.reads(text) in (Reads.ORDER, Reads.COMMAND):
        return None
    return Message(Command("PRESS", ("",), line), judge.why("misspelt_heading"))


def read_message(judge: Classifier, lines: Sequence[str], at: int) -> Message | None:
    message = opens(judge, lines[at]) or _misspelt(judge, lines[at])
    if message is None:
        return None
    end = next((n for n in range(at + 1, len(lines)) if closes(lines[n]) or opens(judge, lines[n])), len(lines))
    closed = end < len(lines) and closes(lines[end])
    body = [*filter(None, [message.command.body]), *lines[at + 1 : end]]
    command, first = message.command, next((n for n, text in enumerate(body) if text.strip()), 0)
    if command.verb == "BROADCAST" and body and _ANONYMOUS.fullmatch(body[first]):
        command, body = command._replace(arguments=("anonymous",)), body[first + 1 :]
    message.command, message.length = command._replace(body="\n".join(body)), end - at + closed
    message.is_closed = closed
    if message.fault or not closed:
        run_on = [found[1] for text in body if (found := _INNER_CLOSER.search(text))]
        message.withheld = [text.strip() for text in (*run_on, *lines[at + 1 : end]) if _gives_away(judge, text)]
    may_be_signed = command.verb == "BROADCAST" and command.arguments[0] and "\n\n" in message.command.body.strip()
    if not (message.fault or closed) and (message.withheld or may_be_signed):
        message.fault = judge.why("no_endpress", orders_follow=bool(message.withheld))
    return message


def slip_of(judge: Classifier, command: Command, orders: Sequence[str]) -> str:
    """Why a message is not sent. `orders` are those of the same mail."""
    readers = press.recipients_named(judge.hosted, command.arguments[0]) if command.verb == "PRESS" else []
    return slip_in(judge, command.body, [seat.name for seat in readers], orders)


def _gives_away(judge: Classifier, text: str) -> bool:
    reads = judge.reads(text)
    if reads is not Reads.FAULTY:
        return reads is not Reads.CHAT or judge.ends_in_order(text)
    if all(problem.kind == "unread" for problem in judge.explain(text).problems) and not judge.query(read_line(text)):
        return False  # press is full of the game's names
    return read_line(text).text.partition(" ")[0].lower() not in judge.ruleset.grammar.hints
