"""What a sheet would do if every rival stood still. The turn's own phases run it, on a position made from the view."""

from collections.abc import Sequence

from msgspec import Struct

from engine.dice import ScriptedDice
from engine.forms import Order
from engine.ruleset import Sheet
from games.warp_empires.actions import Action, Play
from games.warp_empires.chits import without
from games.warp_empires.combat import Field, Side
from games.warp_empires.events import Disbanded, ExtraRecruits, OrderDone, OrderSkipped
from games.warp_empires.imagine import bare_position
from games.warp_empires.phases.control import control
from games.warp_empires.phases.draw import least_wanted, note_discards
from games.warp_empires.phases.event_cards import play_events
from games.warp_empires.phases.move import move
from games.warp_empires.phases.recruit import recruit
from games.warp_empires.phases.revenue import revenue
from games.warp_empires.phases.standing import file_standing_orders
from games.warp_empires.phases.upkeep import upkeep
from games.warp_empires.turn import Turn
from games.warp_empires.view import View


class Clash(Struct, frozen=True):
    place: str
    enemy: str
    size: int
    guess: int | None  # the enemy's likely Force, if its stack is in view
    force: int  # the seat's, with any siege bonus and before any leader's bonus or card
    king: bool


class Forecast(Struct, frozen=True, kw_only=True):
    outcomes: list[OrderDone | OrderSkipped | None]  # one for each order; None where rivals decide
    clashes: list[Clash]
    gains: list[str]  # settlements entered with no fight
    opening: int
    cards: int  # at the lowest roll
    revenue: int
    recruits: int
    closing: int
    extra: bool  # the whole offer is bought
    disbanded: int
    hand: list[str]  # cards not played or discarded
    king_at: str | None
    king_guard: int  # the Force of the King's stack
    at_risk: list[str] = []  # cards of `hand` that the next draw may push out
    keeps: bool = False  # a KEEP order is in force, so new cards may go in their place


def after_moves(view: View, orders: Sequence[Order[Action]]) -> Turn:
    state = bare_position(view)
    state.mover = view.seat or ""
    turn = Turn(state, [Sheet(state.mover, orders)], ScriptedDice(then=1))
    for phase in (file_standing_orders, play_events, move):
        phase(turn)
    return turn


def forecast(view: View, orders: Sequence[Order[Action]]) -> Forecast:
    seat, turn = view.seat or "", after_moves(view, orders)
    clashes = _clashes(turn, view, seat)
    _check_commitments(turn, seat)
    guard = {place: view.module.force(at.units) for place, at in turn.armies_of(seat) if view.module.king in at.units}
    for phase in (revenue, recruit, upkeep, control, note_discards):
        phase(turn)
    player, ledger = turn.players[seat], turn.ledgers[seat]
    hand, rules = without(player.hand, player.discards), view.module.rules
    return Forecast(
        outcomes=[line.outcome for line in turn.sheets[seat]],
        clashes=clashes,
        gains=[at for at in turn.state.places(seat) if view.markers.get(at) != seat and not turn.enemy(at, seat)],
        opening=ledger.opening,
        cards=ledger.cards,
        revenue=ledger.revenue - ledger.blighted,
        recruits=ledger.recruits,
        closing=player.gold,
        extra=any(isinstance(event, ExtraRecruits) for event in turn.events),
        disbanded=sum(sum(event.units.values()) for event in turn.events if isinstance(event, Disbanded)),
        hand=hand,
        king_at=next(iter(guard), None),
        king_guard=sum(guard.values()),
        at_risk=least_wanted(player, hand, len(hand) + rules.draw - rules.hand),
        keeps=bool(player.ranking("KEEP")),
    )


def _clashes(turn: Turn, view: View, seat: str) -> list[Clash]:
    clashes = []
    for place, army in sorted(turn.armies_of(seat), key=lambda found: found[0]):
        if enemy := turn.enemy(place, seat):
            field = Field(view.module, view.atlas[place].revenue > 0)
            side = Side(seat, army.units, attacking=army.came_from is not None)
            strength = field.strength(side, Side(enemy.owner, [], attacking=False))
            size, guess = (view.stacks[place].size, view.estimate(place)) if place in view.theirs else (0, None)
            king = view.module.king in army.units
            clashes.append(Clash(place, enemy.owner, size, guess, strength.units + strength.siege, king))
    return clashes


def _check_commitments(turn: Turn, seat: str) -> None:
    """Of the PLAY lines that wait for an occasion, fail those that no rival's move could save."""
    hand = list(turn.players[seat].hand)
    for line in turn.lines(seat, Play):
        card, target = turn.module.cards[line.action.card], line.action.target
        army = turn.army(target or "", seat)
        if line.action.card not in hand:
            line.skip("no_card")
        elif card.effect == "move":
            line.skip("no_occasion")
        elif card.battle and card.spell and army and not turn.module.has_wizard(army.units):
            line.skip("no_wizard")
        else:
            hand.remove(line.action.card)
