"""A sheet as the web's table has it: one list, in which each entry knows the typed lines that it came from.

The text is always the whole sheet, so the mail's commands that amend one have no place in it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from engine.choices import Purse
from engine.lines import read_line
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import filing, forecasts
from pbem.hosting.orders.reading.request import Passage, Request
from pbem.hosting.orders.reading.sorting import read_text
from pbem.hosting.orders.receipts import Fault, Forecast
from pbem.hosting.turns import sheets
from pbem.mail_commands import Command
from pbem.passwords import blank_passwords
from pbem.store.schema import Seat

MOST_LEFT_OUT = 100
_NO_COMMAND = "The sheet takes orders alone. Use ✕ to take one off; press and settings have pages of their own."
_NO_QUERY = "This is a question. Put it under “Ask a question”."
_NO_PASS = "A sheet that has orders cannot also pass."

Kind = Literal["ok", "note", "fails", "error", "guess", "chat", "pass", "heading", "later"]


@dataclass
class Entry:
    kind: Kind
    text: str
    first: int  # of its typed lines
    length: int
    notes: list[str] = field(default_factory=list)
    costs: list[tuple[int, str]] = field(default_factory=list)
    fix: str = ""
    rest: list[str] = field(default_factory=list)  # what its lines become without it
    mended: list[str] = field(default_factory=list)  # and with its fix in its place

    @property
    def is_left_out(self) -> bool:
        return self.kind in ("error", "guess", "chat")


class Listed(NamedTuple):
    request: Request
    entries: list[Entry]
    forecast: Forecast
    purses: Sequence[Purse]
    is_changed: bool  # from what is in force
    is_filed: bool  # it is in force, and filing it again would change nothing

    @property
    def left_out(self) -> list[str]:
        return [blank_passwords(entry.text[:1000]) for entry in self.entries if entry.is_left_out][:MOST_LEFT_OUT]

    @property
    def passes_unasked(self) -> bool:
        return "PASS" in self.request.verbs and not any(entry.kind == "pass" for entry in self.entries)


def _left_out_in_force(hosted: HostedGame, seat: Seat) -> list[str]:
    sheet = hosted.sheet(seat)
    return list(dict.fromkeys([*(sheet.left_out if sheet else ()), *(line for line, _ in seat.guesses)]))


def text_in_force(hosted: HostedGame, seat: Seat) -> str:
    """With the lines that came with it and were not understood, so that they can be mended."""
    return "\n".join([*sheets.lines_in_force(hosted, seat), *_left_out_in_force(hosted, seat)])


def was_filed(hosted: HostedGame, seat: Seat, turn: int, text: str) -> bool:
    """Whether the text is that of the seat's last sheet for a turn that has closed."""
    sheet = sheets.last_for(hosted, seat, turn)
    typed = [line.strip() for line in text.splitlines() if line.strip()]
    return not typed or (sheet is not None and sorted(typed) == sorted([*(sheet.lines or ()), *sheet.left_out]))


def _entries(passage: Passage, typed: str, has_orders: bool) -> Iterator[Entry]:
    verbs, place = [command.verb for command in passage.commands], (passage.first, passage.length)
    found = [Entry("ok", order, *place) for order in passage.orders]
    for fault in passage.errors:
        found.append(Entry("guess" if fault.fix else "error", fault.text, *place, [fault.message], fix=fault.fix or ""))
    for entry in found:
        entry.rest = [other.text for other in found if other is not entry]
        entry.mended = [other.fix if other is entry else other.text for other in found] if entry.fix else []
    if found or not read_line(typed).text:
        yield from found
    elif "FOR TURN" in verbs:
        yield Entry("heading", typed, *place)
    elif verbs == ["PASS"]:
        yield Entry("error", typed, *place, [_NO_PASS]) if has_orders else Entry("pass", typed, *place)
    elif verbs or passage.asks:
        yield Entry("error", typed, *place, [_NO_COMMAND if verbs else _NO_QUERY])
    else:
        yield Entry("later" if passage.is_later and passage.is_understood else "chat", typed, *place)


def _mark(entries: list[Entry], forecast: Forecast, purses: Sequence[Purse]) -> None:
    """The forecast numbers the good orders from 1."""
    orders = [entry for entry in entries if entry.kind == "ok"]
    for number, entry in enumerate(orders, 1):
        entry.costs = [(purse.costs[number], purse.name) for purse in purses if number in purse.costs]
    for warning in forecast.warnings:
        entry = orders[warning.line - 1]
        entry.kind = "fails" if warning.fails or entry.kind == "fails" else "note"
        entry.notes.append(warning.message)


def _span_headings(entries: list[Entry], lines: int) -> None:
    """Taking a FOR TURN off takes all that stands under it, which would otherwise be for this turn."""
    end = lines + 1
    for entry in reversed([entry for entry in entries if entry.kind == "heading"]):
        entry.length, end = end - entry.first, entry.first


def read(hosted: HostedGame, seat: Seat, text: str) -> Listed:
    """It is costly, and needs no write lock."""
    typed, lines, in_force = read_text(hosted, seat, text), text.split("\n"), sheets.lines_in_force(hosted, seat)
    sheets.require_room(hosted, typed.orders)
    entries = [
        entry
        for one in typed.passages
        for entry in _entries(one, " ".join(lines[one.first - 1 :][: one.length]).strip(), bool(typed.orders))
    ]
    _span_headings(entries, len(lines))
    kinds, commands = {entry.kind for entry in entries}, [one for one in typed.commands if one.verb == "FOR TURN"]
    is_blank = not typed.orders and not any(entry.is_left_out for entry in entries)
    if "pass" in kinds or (is_blank and (in_force or not commands)):
        commands.append(Command("PASS", (), read_line("PASS")))
    errors = [Fault(it.text, it.notes[0], it.first, it.fix or None) for it in entries if it.kind in ("error", "guess")]
    forecast = forecasts.forecast_of(hosted, seat, typed.orders)
    request = replace(typed, commands=commands, errors=errors, queries=[], forecast=forecast, passages=[])
    request.written_at = hosted.work.now
    orders = sheets.parse_sheet(hosted, seat, typed.orders).orders
    purses = hosted.ruleset.purses(hosted.view(seat), orders, forecast.expected)
    _mark(entries, forecast, purses)

    receipt = filing.check(hosted, seat, request)
    for fault in receipt.errors[len(errors) :]:  # a FOR TURN that cannot be filed
        for entry in (entry for entry in entries if entry.kind == "heading" and entry.text.upper() == fault.text):
            entry.kind, entry.notes = "error", [fault.message]
    listed, has_sheet = Listed(request, entries, forecast, purses, True, False), hosted.sheet(seat) is not None
    is_as_it_was = text.strip() == text_in_force(hosted, seat) or (
        (typed.orders, set(listed.left_out)) == (in_force, set(_left_out_in_force(hosted, seat)))
        and all(seat.later_sheets.get(turn) == planned for turn, planned in receipt.later.items())
        and (has_sheet or "pass" not in kinds)
    )
    would_release = (seat.sheet_faulty or bool(seat.guesses)) and not errors
    return listed._replace(is_changed=not is_as_it_was, is_filed=is_as_it_was and has_sheet and not would_release)
