"""A game's status, and the ways from one to another."""

from enum import StrEnum


class Status(StrEnum):
    FORMING = "forming"
    RUNNING = "running"
    PAUSED = "paused"
    CLOSED = "closed"  # a moderated turn takes no more orders, and waits for its result
    HELD = "held"  # a turn has run, and its reports wait for the GM
    ENDED = "ended"


TRANSITIONS: dict[Status, frozenset[Status]] = {
    Status.FORMING: frozenset({Status.RUNNING, Status.ENDED}),
    Status.RUNNING: frozenset({Status.PAUSED, Status.CLOSED, Status.HELD, Status.ENDED}),
    Status.PAUSED: frozenset({Status.RUNNING, Status.CLOSED, Status.HELD, Status.ENDED}),  # the GM may run its turn
    Status.CLOSED: frozenset({Status.RUNNING, Status.PAUSED, Status.HELD, Status.ENDED}),
    Status.HELD: frozenset({Status.RUNNING, Status.PAUSED, Status.ENDED}),  # paused by a rollback
    Status.ENDED: frozenset({Status.PAUSED}),  # likewise
}

OPEN = (Status.RUNNING, Status.PAUSED)  # orders are taken
SETTLING = (Status.CLOSED, Status.HELD)  # a turn is over, and its players are yet to be told
STARTED = (*OPEN, *SETTLING)
UNFINISHED = (Status.FORMING, *STARTED)

# Why something cannot be done, after the game's name.
EXPLANATIONS = {
    Status.FORMING: "has not started yet.",
    Status.RUNNING: "is already running.",
    Status.PAUSED: "is paused; the GM can resume it.",
    Status.CLOSED: "has closed its orders for this turn, and waits for the result.",
    Status.HELD: "has a turn whose reports wait for the GM to release them.",
    Status.ENDED: "has ended; its reports can still be read.",
}

COMMANDS = {
    Status.CLOSED: "`pbem game resume` opens them again.",
    Status.FORMING: "`pbem game start` starts it.",
    Status.HELD: "`pbem turn release` sends them.",
}
