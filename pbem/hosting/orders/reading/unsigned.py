"""Leaving a writer's signature out of a post or of press, and saying so."""

from engine.lines import read_line
from pbem.hosting.orders.reading.classify import Classifier
from pbem.hosting.orders.receipts import Note
from pbem.mail import signatures
from pbem.store.schema import Player


def _keeps(text: str) -> bool:
    return len(text) < 20 and read_line(text).text.lower() == "/keep"


def unsigned(judge: Classifier, lines: list[str], name: str | None) -> tuple[list[str], list[Note]]:
    if name is None or any(map(_keeps, lines)):
        return [text for text in lines if not _keeps(text)], []
    player = judge.hosted.work.get(Player, judge.seat.player_id) if judge.seat.player_id else None
    start = signatures.find(lines, name, player.endings if player else ())
    left_out = [text for text in lines[start:] if text.strip()]
    return lines[:start], [Note("signature", {"lines": left_out})] if left_out else []
