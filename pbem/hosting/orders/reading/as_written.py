"""A moderated game's mail. All that a player wrote is their orders, but for the lines that start with a slash."""

from collections.abc import Sequence

from engine.lines import read_line
from pbem.hosting.orders.reading.classify import Classifier
from pbem.hosting.orders.reading.messages import closes, opens
from pbem.hosting.orders.receipts import Note
from pbem.mail.replies import IN_A_FILE, Piece, Reply, Source
from pbem.mail_commands import Trait, read_command, split_verb

_OWN = (Source.OWN, Source.TAIL, Source.CITED, Source.ECHO)  # orders are often an edited copy of a report's own lines
_MOST_SHOWN = 10


def own_lines(pieces: Sequence[Piece], reply: Reply, our_address: str) -> tuple[list[str], list[Note]]:
    """Those of the mail's body, and what the receipt says of the rest. Our own mail is only counted."""
    body = [piece for piece in pieces if piece.place != IN_A_FILE]
    cut = [piece for piece in body if piece.origin not in _OWN and piece.text.strip()]
    theirs = [piece.as_typed for piece in cut if piece.origin is not Source.INSIDE or reply.typed(piece)]
    shown = [text for text in theirs if our_address not in text]
    note = Note(
        "left_out", {"count": len(cut), "lines": shown[:_MOST_SHOWN], "more": len(shown[_MOST_SHOWN:])}, below=True
    )
    return [piece.as_typed for piece in body if piece.origin in _OWN], [note] if cut else []


def parted(judge: Classifier, lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """The orders, and the lines for the service."""
    orders: list[str] = []
    commands: list[str] = []
    in_press = False
    for text in lines:
        has_slash = text.lstrip().startswith("/")
        is_command = has_slash and bool(split_verb(read_line(text).text) or opens(judge, text) or closes(text))
        (commands if is_command or in_press else orders).append(text)
        in_press = not closes(text) and (in_press or (has_slash and bool(opens(judge, text))))
    return trimmed(orders), commands


def missing_slash(orders: Sequence[str]) -> list[Note]:
    command = read_command(read_line(orders[0])) if orders else None
    is_likely = command and (command.has(Trait.MESSAGE) or (len(orders) == 1 and command.syntax.handler))
    return [Note("lacks_slash", {"verb": command.verb})] if command and is_likely else []


def trimmed(lines: list[str]) -> list[str]:
    written = [at for at, text in enumerate(lines) if text.strip()]
    return lines[written[0] : written[-1] + 1] if written else []
