"""What a seat's lines ask for."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from engine.grammar import Order
from pbem.hosting.receipts import Fault, Forecast, Note
from pbem.mail_commands import Command

MOST_LINES = 5000


@dataclass
class Request:
    orders: list[str] = field(default_factory=list)  # in canonical spelling
    commands: list[Command] = field(default_factory=list)
    queries: list[Order[Any]] = field(default_factory=list)
    errors: list[Fault] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # like orders, but in a quote or signature
    commented: bool = False  # a line of the order form still has its ";"
    notes: list[Note] = field(default_factory=list)  # for the receipt
    written_at: datetime | None = None  # the date of its mail
    forecast: Forecast | None = None  # of the sheet that it would leave, where that was worked out ahead

    @property
    def verbs(self) -> list[str]:
        return list(dict.fromkeys(command.verb for command in self.commands))

    @property
    def adds(self) -> bool:
        """Whether its orders join the sheet, and do not replace it."""
        return any(command.verb in ("ADD", "DROP", "CHANGE") for command in self.commands)

    @property
    def asks_anything(self) -> bool:
        return bool(self.orders or self.errors or self.commands or self.queries)
