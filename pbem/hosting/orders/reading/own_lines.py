"""Choosing the lines of a mail to act on, and naming whatever else its writer may have meant."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from engine.lines import read_line
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.reading.classify import Classifier
from pbem.hosting.orders.reading.messages import closes, opens
from pbem.hosting.orders.reading.wraps import MOST_BREAKS, Reads, continues_an_order, rejoin
from pbem.hosting.turns.reporting import find_report
from pbem.mail.headings import is_bare_attribution
from pbem.mail.replies import Piece, Reply, Sent, Source
from pbem.reports.guard import Guard
from pbem.store.schema import Seat

MOST_LOOKED_AT = 600
_UNREAD = (Reads.FAULTY, Reads.CHAT)
_QUOTES = (Source.INSIDE, Source.QUOTED, Source.ECHO, Source.CITED)


def _with_whole_messages(judge: Classifier, pieces: Sequence[Piece]) -> list[Piece]:
    """Between PRESS and ENDPRESS everything is the player's own, whatever it resembles, unless a real quote cuts in."""
    pieces, start = list(pieces), None
    for at, piece in enumerate(pieces):
        if piece.origin is Source.INSIDE or (piece.origin is Source.QUOTED and piece.marked):
            start = None
        elif piece.origin is Source.OWN and opens(judge, piece.text):
            start = at
        elif start is not None and closes(piece.text):
            pieces[start : at + 1] = [Piece(inner.as_typed, Source.OWN) for inner in pieces[start : at + 1]]
            start = None
    return pieces


def latest_report(hosted: HostedGame, seat: Seat) -> Sent:
    def load() -> tuple[str, str]:
        try:
            report = find_report(hosted, seat)
        except PbemError:
            return "", ""
        return report.text, report.html

    return Sent(load)


def _under_a_bare_heading(pieces: list[Piece]) -> list[Piece]:
    """ "Ann wrote:" could be a line of a story, but among orders it starts a quote, which may have no marks."""
    written = [at for at, piece in enumerate(pieces) if piece.text.strip()]
    for at, following in pairwise(written):
        is_own = pieces[at].origin is pieces[following].origin is Source.OWN
        if is_own and is_bare_attribution(pieces[at].text) and pieces[at].place >= 0:
            quoted = [
                replace(p, origin=Source.QUOTED) if p.origin is Source.OWN and p.place >= 0 else p for p in pieces
            ]
            return pieces[:at] + quoted[at:]
    return pieces


def gather_prose(pieces: Sequence[Piece], reply: Reply) -> tuple[list[str], list[str]]:
    """The lines of a post or of a reply to press, and what was typed into the quote."""
    lines: list[str] = []
    strays: list[str] = []
    last_own = max((at for at, piece in enumerate(pieces) if piece.origin is Source.OWN and piece.text), default=0)
    for at, piece in enumerate(pieces):
        if piece.origin in (Source.OWN, Source.TAIL, Source.CITED, Source.RETURNED):
            lines.append(piece.as_typed.rstrip())
            continue
        lines += [""] * bool(lines and lines[-1])
        text = piece.text.strip()
        is_sentence = piece.origin is Source.INSIDE and (text.count(" ") > 1 or text.endswith((".", "!")))
        is_command = text.startswith("/") and (piece.origin is Source.INSIDE or (piece.marked and at < last_own))
        typed = piece.origin is Source.OUTSIDE or ((is_sentence or is_command) and reply.typed(piece))
        if text and typed and not text.startswith(";") and len(strays) < MOST_LOOKED_AT:
            strays.append(text)
    return lines, strays


def gather(judge: Classifier, pieces: Sequence[Piece], reply: Reply) -> tuple[list[str], list[str]]:
    """The lines to act on, and the strays: those that look like orders, but stand where they may not be meant."""
    pieces = _with_whole_messages(judge, pieces)
    if judge.prose:
        return gather_prose(pieces, reply)
    lines: list[str] = []
    strays: list[str] = []
    guard, hints, looked_at = Guard(judge.ruleset, judge.view), judge.ruleset.grammar.hints, 0
    report = latest_report(judge.hosted, judge.seat)

    def run_from(at: int) -> list[str]:
        return [other.text for other in pieces[at : at + 1 + MOST_BREAKS] if other.origin is pieces[at].origin]

    def is_pasted(at: int) -> bool:
        """The words around the order form come along with it, and many name the game's things."""
        text = pieces[at].text
        may_be = len(lines) < MOST_LOOKED_AT and bool(read_line(text).text) and not judge.is_order(text)
        above = "".join([piece.text for piece in pieces[max(at - 3, 0) : at] if piece.text.strip()][-1:])
        below = "".join([piece.text for piece in pieces[at + 1 : at + 4] if piece.text.strip()][:1])
        is_ours = may_be and any(sent.wrote(text, above, below) for sent in (reply.sent, report))
        is_ours = is_ours and judge.gives(text) in _UNREAD
        return is_ours and not continues_an_order(lines, run_from(at), judge.reads)

    def is_a_line_of_ours(text: str) -> bool:
        return text.strip() in reply.sent.lines or text.strip() in report.lines

    pieces = _under_a_bare_heading(pieces)
    for at, piece in enumerate(pieces):
        if piece.origin is Source.OWN:
            if judge.is_order(piece.text) and not judge.is_strict(piece.text) and is_a_line_of_ours(piece.text):
                strays.append(piece.text.strip())
                lines.append("")
            else:
                lines.append("" if is_pasted(at) else piece.text)
            continue
        if piece.origin is Source.RETURNED:
            # No line of ours starts with a verb in capitals, so such a line is the player's.
            lines.append(piece.text if guard.is_order(piece.text) and not is_a_line_of_ours(piece.text) else "")
            continue
        if lines and lines[-1]:
            lines.append("")
        if piece.marked and piece.text.strip() in reply.sent.lines:
            continue
        quoted, word = piece.origin in _QUOTES, piece.text.lstrip().partition(" ")[0]
        unusual = (len(word) > 3 and word.isupper() and word.isalpha()) or word in hints
        if not word or looked_at > MOST_LOOKED_AT or (quoted and not (unusual or guard.could_be_order(piece.text))):
            continue
        looked_at += 1
        typed = reply.typed(piece) if quoted else True
        if typed is False:
            continue
        text = piece.text if judge.reads(piece.text) is Reads.CHAT else rejoin(run_from(at), 0, judge.gives)[0]
        reads = judge.reads(text)
        in_our_mail = bool(typed) and piece.origin is Source.INSIDE
        if (reads is Reads.ORDER and in_our_mail) or (
            reads in (Reads.ORDER, Reads.COMMAND) and piece.origin is Source.TAIL
        ):
            lines.append(text)
        elif reads is Reads.ORDER or (typed and _is_worth_naming(judge, piece, text, reads)):
            strays.append(text.strip())
    return lines, strays


def _is_worth_naming(judge: Classifier, piece: Piece, text: str, reads: Reads) -> bool:
    """Signatures say "Lead Engineer", disclaimers end in "stop", and older mail is full of sentences."""
    if reads is Reads.COMMAND:
        return piece.origin is not Source.SIGNATURE or not read_line(text).text[:1].islower()
    return reads is Reads.FAULTY and (
        piece.origin in (Source.INSIDE, Source.OUTSIDE, Source.TAIL) or judge.is_meant(text)
    )
