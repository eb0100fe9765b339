"""A state as a scenario's data. The order of the deck, and what players remember, are no part of it."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from games.warp_empires.actions import Use
from games.warp_empires.atlas import Atlas
from games.warp_empires.chits import without
from games.warp_empires.maps import fixed_map, rows_of
from games.warp_empires.module import REBELS, Module
from games.warp_empires.spelling import unit_list
from games.warp_empires.state import SHARED, State


def printed(state: State, module: Module) -> dict[str, Any]:
    """`module` is the game's with its maps, which the state's copy lacks."""
    data = {
        "turn": state.turn,
        "seats": ", ".join(state.players),
        "mover": state.mover,
        "blighted": ", ".join(state.blighted),
        "captured": unit_list(state.module, state.captured),
        "discards": _discards(state, SHARED),
        "refills": state.refills,
        "chit_sets": state.chit_sets if state.chit_sets > 1 else None,
        "map": _land(module, state.atlas),
        "rebels": {place: len(stack.units) for place, stack in state.stacks.items() if stack.owner == REBELS},
        "players": {seat: _realm(state, seat) for seat in state.players},
    }
    return {key: value for key, value in data.items() if value}


def _cards(cards: Iterable[str]) -> str:
    """In their order, which for a hand is their age."""
    runs = ((card, len(list(run))) for card, run in groupby(cards))
    return ", ".join(f"{count} {card}" if count > 1 else card for card, count in runs)


def _discards(state: State, key: str) -> str:
    return _cards(sorted(state.decks[key].discards)) if key in state.decks else ""


def _land(module: Module, atlas: Atlas) -> str | dict[str, Any]:
    """A map of the module's is given by its name, and by what differs."""
    usual = fixed_map(module, atlas.name) if atlas.name in module.maps else None
    is_drawn = usual is None or rows_of(usual) != rows_of(atlas) or usual.territories.keys() != atlas.territories.keys()
    territories: dict[str, list[str]] = {}
    for place, territory in atlas.territories.items():
        if is_drawn or (usual and usual[place].terrain != territory.terrain):
            territories.setdefault(territory.terrain, []).append(place)
    if not territories:
        return atlas.name
    rows = {"rows": list(rows_of(atlas))} if is_drawn else {}
    return {
        "name": atlas.name,
        **rows,
        "territories": {name: ", ".join(places) for name, places in territories.items()},
    }


def _realm(state: State, seat: str) -> dict[str, Any]:
    player, module = state.players[seat], state.module
    captured = without(state.unplaced(seat), state.piles[seat]) if seat in state.piles else []
    spent: dict[str, Any] = {"discards": _discards(state, seat), "captured": unit_list(module, captured)}
    seen, fallen = player.king_seen, [name for name in state.players if name not in state.living]
    extras = spent | {
        "standing": [text for text, it in player.standing.items() if not (isinstance(it, Use) and it.rival in fallen)],
        "discarding": _cards(player.discards),
        "king_seen": seen and {"place": seen.place, "turn": seen.turn},
        "out": player.out,
    }
    extras = {key: value for key, value in extras.items() if value}
    if player.out is not None:
        return {"capital": player.capital} | extras
    return {
        "capital": player.capital,
        "gold": player.gold,
        "holds": ", ".join(state.places(seat)),
        "hand": _cards(player.hand),
        "offer": unit_list(module, player.offer),
        **extras,
        "forces": {place: unit_list(module, it.units) for place, it in state.stacks.items() if it.owner == seat},
    }
