"""A game's status, and the ways from one to another."""

from enum import StrEnum


class Status(StrEnum):
    FORMING = "forming"
    RUNNING = "running"
    PAUSED = "paused"
    HELD = "held"  # a turn has run, and its reports wait for the GM
    ENDED = "ended"


TRANSITIONS: dict[Status, frozenset[Status]] = {
    Status.FORMING: frozenset({Status.RUNNING, Status.ENDED}),
    Status.RUNNING: frozenset({Status.PAUSED, Status.HELD, Status.ENDED}),
    Status.PAUSED: frozenset({Status.RUNNING, Status.HELD, Status.ENDED}),  # the GM may run a paused game's turn
    Status.HELD: frozenset({Status.RUNNING, Status.PAUSED, Status.ENDED}),  # paused by a rollback
    Status.ENDED: frozenset({Status.PAUSED}),  # likewise
}

OPEN = (Status.RUNNING, Status.PAUSED)  # orders are taken
STARTED = (*OPEN, Status.HELD)
UNFINISHED = (Status.FORMING, *STARTED)

# Why something cannot be done, after the game's name.
EXPLANATIONS = {
    Status.FORMING: "has not started yet.",
    Status.RUNNING: "is already running.",
    Status.PAUSED: "is paused; the GM can resume it.",
    Status.HELD: "has a turn whose reports wait for the GM to release them.",
    Status.ENDED: "has ended; its reports can still be read.",
}

COMMANDS = {Status.FORMING: "`pbem game start` starts it.", Status.HELD: "`pbem turn release` sends them."}
