"""Why a well-formed line cannot be carried out in this position, with the remedy."""

from collections.abc import Sequence
from itertools import pairwise

from engine import hexes
from engine.forms import OrderError
from engine.names import either
from games.warp_empires.actions import BATTLE_CARDS, Buy, Discard, Extra, Move, Play, Use
from games.warp_empires.chits import without
from games.warp_empires.module import REBELS, Card
from games.warp_empires.view import View


def _listed(view: View, units: Sequence[str]) -> str:
    return either([f"{count} {unit}" for unit, count in view.module.tally(units).items()], "and")


def check_passable(view: View, place: str | None) -> None:
    if place and not view.atlas[place].passable:
        raise OrderError(f"{place} is {view.atlas[place].terrain} terrain, which no unit can enter.")


def check_move(order: Move, view: View) -> None:
    check_line_of_move(order, view)
    check_pace(order, view, ())


def check_line_of_move(order: Move, view: View) -> None:
    """What is wrong whatever the other lines say. They may take the slow units of a MOVE ALL elsewhere."""
    module, start = view.module, order.stops[0]
    for place in order.stops:
        check_passable(view, place)
    if start not in view.mine:
        stacks = f"Your stacks are at {either(list(view.mine), 'and')}." if view.mine else ""
        raise OrderError(f"You have no units at {start}, and a unit moves only once in a turn. {stacks}".strip())
    if len(set(order.stops)) < len(order.stops):
        raise OrderError("The move names a territory twice. Units that are to stay where they are need no order.")
    if missing := without(order.units, view.mine[start]):
        raise OrderError(f"{start} is short of {_listed(view, missing)}. It has {_listed(view, view.mine[start])}.")
    units = module.mobile(without(view.mine[start], order.units)) if order.everything else list(order.units)
    if forts := without(units, module.mobile(units)):
        raise OrderError(f"{forts[0]} cannot move. Leave them out of the order.")
    if not units:
        raise OrderError(f"That leaves nothing at {start} that can move.")
    _check_distance(order, view, module.mobile(units, module.fastest(units)) if order.everything else units)
    if not view.moves:
        raise OrderError("A move needs a Move card, and you hold none this turn. DISCARD makes room for new cards.")


def check_pace(order: Move, view: View, gone: Sequence[str]) -> list[str]:
    """Gives the units of a MOVE ALL, when other lines move those that are `gone`."""
    units = view.module.mobile(without(view.mine[order.stops[0]], [*order.units, *gone]))
    if order.everything and units:
        _check_distance(order, view, units)
    return units


def _check_distance(order: Move, view: View, units: list[str]) -> None:
    atlas, kinds, pace = view.atlas, view.module.kinds, view.module.pace(units)
    path = atlas.route(order.stops, pace, view.theirs)
    steps, start, end = len(path) - 1, order.stops[0], order.stops[-1]
    if 0 < steps <= pace:
        return
    direct = sum(hexes.distances(a, lambda place: atlas[place].borders)[b] for a, b in pairwise(order.stops) if path)
    if not path:
        raise OrderError(f"Impassable terrain cuts {end} off from {start}.")
    way = f"{end} is {steps} steps from {start}" + (" by that way" if len(order.stops) > 2 else "")
    if direct < steps:
        way += ", since no unit can cross impassable terrain"
    slow = [unit for unit in dict.fromkeys(units) if kinds[unit].steps < steps]
    if all(unit in slow for unit in units):
        remedy = f"This turn they can get as far as {path[pace]}."
        raise OrderError(f"{way}, and these units move {pace} at most. {remedy}")
    how = " with MOVE ALL BUT" if order.everything else ""
    remedy = f"Stop at {path[pace]}, or leave them behind{how}."
    raise OrderError(f"{way}: too far for {either(slow, 'and')}. {remedy}")


def _check_held(view: View, cards: Sequence[str]) -> None:
    if missing := without(cards, view.hand):
        held = view.hand.count(missing[0])
        hand = either(list(view.hand), "and") or "empty"
        raise OrderError(f"You hold {f'only {held}' if held else 'no'} {missing[0]}. Your hand is {hand}.")


def check_discard(order: Discard, view: View) -> None:
    _check_held(view, order.cards)


def check_play(order: Play, view: View) -> None:
    name, target, card = order.card, order.target, view.module.cards[order.card]
    _check_held(view, [name])
    if card.spell and not view.has_wizard:
        raise OrderError(f"{name} is a spell, and you have no wizard to cast it.")
    if target in view.realms and target not in view.rivals:
        raise OrderError(f"{target} is not one of your rivals. Choose {either(view.rivals)}.")
    if target in view.atlas:
        check_passable(view, target)
    if card.effect in ("move", "gold", "foresee"):
        if target:
            raise OrderError(f"{name} takes no target. Write: PLAY {name}")
    elif target is None:
        raise OrderError(f"Say where {name} is to be played. Write: PLAY {name} ON <territory>")
    elif target in view.atlas:
        _check_place(view, name, card, target)
    elif not (card.battle or card.reaction or card.effect == "spy"):
        raise OrderError(f"{name} is played on a territory, not on a player.")


def _check_place(view: View, name: str, card: Card, place: str) -> None:
    if card.terrain and view.atlas[place].terrain != card.terrain:
        raise OrderError(f"{name} needs {card.terrain} terrain, and {place} is {view.atlas[place].terrain}.")
    if card.effect == "blight" and place not in view.markers:
        raise OrderError(f"Nobody controls {place}, so it has no income to lose.")
    if card.effect in ("kill_leader", "kill_adjacent", "spy") and place not in view.theirs:
        raise OrderError(f"{name} is played on an enemy's stack before anything moves, and {place} has none.")
    if card.effect in ("kill_leader", "spy") and view.theirs[place].owner == REBELS:
        raise OrderError(f"The stack at {place} holds nothing but rebels.")
    if card.effect == "kill_adjacent" and not any(other in view.mine for other in view.atlas[place].borders):
        raise OrderError(f"{name} needs a stack of yours next to {place} before anything moves, and you have none.")


def check_buy(order: Buy, view: View) -> None:
    if not view.offer:
        raise OrderError("You have no recruits on offer this turn.")
    if missing := without(order.units, view.offer):
        if offered := view.offer.count(missing[0]):
            raise OrderError(
                f"Your offer has only {offered} of the {order.units.count(missing[0])} {missing[0]} that you ask for."
            )
        raise OrderError(f"Your offer is short of {_listed(view, missing)}. It is {_listed(view, view.offer)}.")
    if order.place not in view.musters:
        where = f"Choose {either(view.musters)}." if view.musters else "You have none."
        raise OrderError(f"Recruits appear only in a {either(view.module.recruit_in)} that you control. {where}")


def check_extra(order: Extra, view: View) -> None:
    if order.place and view.atlas[order.place].terrain not in view.module.recruit_in:
        raise OrderError(f"Recruits appear only in a {either(view.module.recruit_in)}, and {order.place} is none.")


def check_use(order: Use, view: View) -> None:
    check_passable(view, order.place)
    if order.card != BATTLE_CARDS and not (
        view.module.cards[order.card].battle or view.module.cards[order.card].reaction
    ):
        raise OrderError(f"USE is for battle cards and cards that cancel others. Play {order.card} with PLAY.")
