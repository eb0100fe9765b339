"""The Move phase: the seats play one Move card each, in rotation, until no move is left."""

from typing import NamedTuple

from engine.events import EVERYONE
from games.warp_empires.actions import Move, Play
from games.warp_empires.chits import without
from games.warp_empires.events import Marched, Reason
from games.warp_empires.module import REBELS
from games.warp_empires.reactions import negated
from games.warp_empires.state import Trail
from games.warp_empires.turn import Army, Line, Turn


class March(NamedTuple):
    line: Line[Move]
    army: Army
    units: list[str]
    path: tuple[str, ...]


def move(turn: Turn) -> None:
    turn.state.trails = []
    seats = turn.acting
    while seats:
        seats = [seat for seat in seats if _play_next_card(turn, seat)]


def _play_next_card(turn: Turn, seat: str) -> bool:
    """Whether the seat played a card. Lines that fail on the way cost it neither a card nor its go."""
    cards, sheet = turn.module.cards, turn.sheets.get(seat, [])
    while True:
        moves = turn.lines(seat, Move)
        named = [line for line in turn.lines(seat, Play) if cards[line.action.card].effect == "move"]
        if not moves:
            return False
        choices = [card for card in turn.players[seat].hand if cards[card].effect == "move"]
        chooser = named.pop(0) if named and sheet.index(named[0]) < sheet.index(moves[0]) else None
        if named:
            moves = [line for line in moves if sheet.index(line) < sheet.index(named[0])]
        if chooser is None:
            choices = without(choices, (line.action.card for line in named))
        elif chooser.action.card in choices:
            choices = [chooser.action.card]
        else:
            chooser.skip("no_card")
            continue
        if not choices:
            for line in moves:
                line.skip("no_move_card")
        elif marches := _plan(turn, moves, max(cards[card].amount for card in choices)):
            fitting = [card for card in choices if cards[card].amount >= len(marches)]
            if chooser:
                chooser.done()
            _play(turn, seat, min(fitting, key=lambda card: cards[card].amount), marches)
            return True
        elif chooser:
            chooser.skip("no_occasion")


def _plan(turn: Turn, moves: list[Line[Move]], most: int) -> list[March]:
    """The first `most` lines that can be carried out together."""
    marches: list[March] = []
    for line in moves:
        if len(marches) == most:
            break
        march = _march(turn, line, marches)
        if isinstance(march, March):
            marches.append(march)
        else:
            line.skip(march)
    return marches


def _march(turn: Turn, line: Line[Move], planned: list[March]) -> March | Reason:
    seat, order, start = line.seat, line.action, line.action.stops[0]
    army = turn.army(start, seat)
    if army is None:
        return "no_units"
    # Rebels pin nobody: they rise before any move, so one of them could freeze a whole army unanswered.
    if any(other.owner not in (seat, REBELS) for other in turn.armies[start]):
        return "pinned"
    gone = [unit for march in planned if march.path[0] == start for unit in march.units]
    ready = turn.module.mobile(without(army.units, army.moved + gone))
    units = list(order.units)
    if order.everything:
        waiting = turn.lines(seat, Move)
        later = [other.action for other in waiting[waiting.index(line) + 1 :]]
        spoken_for = [u for other in later if other.stops[0] == start and not other.everything for u in other.units]
        units = without(ready, units + spoken_for)
    if not units or without(units, ready):
        return "no_units"
    # The way is chosen from the position that the player saw, so it is the one that the receipt gave.
    seen = [place for place, stack in turn.state.stacks.items() if stack.owner != seat]
    pace = turn.module.pace(units)
    path = turn.atlas.route(order.stops, pace, seen)
    if not 0 < len(path) - 1 <= pace:
        return "too_slow"
    halt = next((step for step, place in enumerate(path) if step and turn.enemy(place, seat)), len(path))
    return March(line, army, units, path[: halt + 1])


def _play(turn: Turn, seat: str, card: str, marches: list[March]) -> None:
    turn.spend(seat, card)
    entered = [place for march in marches for place in march.path[1:]]
    victims = [army.owner for place in entered for army in turn.armies.get(place, ())]
    victims += [turn.state.markers[march.path[-1]] for march in marches if march.path[-1] in turn.state.markers]
    if negated(turn, seat, card, "negate_move", victims, entered):
        for march in marches:
            march.line.skip("negated")
        return
    for line, army, units, path in marches:
        turn.take(path[0], army, units)
        turn.put(path[-1], seat, units, came_from=path[-2]).moved += units
        outcome = line.done()
        outcome.card, outcome.path, outcome.units = card, path, turn.module.tally(units)
        turn.state.trails.append(Trail(seat, path))
        turn.events.append(Marched(EVERYONE, seat, path, len(units)))
