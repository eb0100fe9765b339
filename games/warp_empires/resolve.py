"""The order in which a turn runs."""

from collections.abc import Sequence

from engine.dice import Dice
from engine.events import Event
from engine.ruleset import Sheet
from games.warp_empires.actions import Action
from games.warp_empires.events import OrderRefused, OrderSkipped
from games.warp_empires.forecast import forecast
from games.warp_empires.memory import glimpse, remember
from games.warp_empires.phases.battle import battle
from games.warp_empires.phases.control import control, lift_markers
from games.warp_empires.phases.draw import draw, note_discards, take_looks
from games.warp_empires.phases.event_cards import play_events
from games.warp_empires.phases.move import move
from games.warp_empires.phases.recruit import recruit
from games.warp_empires.phases.revenue import revenue
from games.warp_empires.phases.standing import file_standing_orders
from games.warp_empires.phases.upkeep import upkeep
from games.warp_empires.state import Sighting, State
from games.warp_empires.turn import Turn
from games.warp_empires.victory import advance, eliminate
from games.warp_empires.view import View, view_of


def _note_kings_on_show(turn: Turn) -> None:
    state = turn.state
    for place, stack in state.stacks.items():
        if turn.module.king in stack.units and state.top(place) == turn.module.king:
            turn.players[stack.owner].king_seen = Sighting(place, state.turn)


PHASES = (
    file_standing_orders,
    play_events,
    move,
    battle,
    lift_markers,
    eliminate,
    revenue,
    recruit,
    upkeep,
    control,
    eliminate,
    note_discards,
    Turn.store_stacks,
    _note_kings_on_show,
    advance,
)


def resolve(state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> list[Event]:
    turn = Turn(state, sheets, dice)
    seen = {seat: view_of(state, seat) for seat in turn.sheets}
    before = glimpse(state)
    for phase in PHASES:
        phase(turn)
    if state.result is None:
        draw(turn)
    take_looks(turn)
    remember(turn, before)
    for seat in turn.acting:
        turn.ledgers[seat].closing = state.players[seat].gold
        turn.events.append(turn.ledgers[seat])
    for sheet in sorted(sheets, key=lambda sheet: sheet.seat):
        if sheet.seat in seen:
            turn.events += _outcomes(turn, sheet, seen[sheet.seat])
    return turn.events


def _outcomes(turn: Turn, sheet: Sheet[Action], seen: View) -> list[Event]:
    """What became of each line. A failure is the player's own if the forecast foretold it."""
    lines = turn.sheets[sheet.seat]
    outcomes = [line.outcome or OrderSkipped((line.seat,), line.text, "out") for line in lines]
    if not any(isinstance(outcome, OrderSkipped) for outcome in outcomes):
        return list(outcomes)
    foretold = forecast(seen, sheet.orders).outcomes
    return [
        OrderRefused(outcome.to, outcome.order, outcome.reason)
        if isinstance(outcome, OrderSkipped) and outcome == expected
        else outcome
        for outcome, expected in zip(outcomes, foretold, strict=True)
    ]
