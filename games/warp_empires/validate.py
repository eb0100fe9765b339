"""Whether a game can go on from a state that a GM may have edited."""

from collections.abc import Collection, Iterable

from engine.ruleset import RuleError
from games.warp_empires.module import REBELS
from games.warp_empires.modulefile import check_tables
from games.warp_empires.state import SHARED, State


def validate(state: State) -> None:
    check_tables(state.module)
    _check_atlas(state)
    _check_board(state)
    _check_players(state)
    rules = state.module.rules
    for key, stores, mode in (("decks", state.decks, rules.decks), ("piles", state.piles, rules.piles)):
        wanted = list(state.players) if mode == "own" else [SHARED]
        if sorted(stores) != sorted(wanted):
            raise RuleError(f"{key} must have exactly these entries: {', '.join(wanted)}.")
    for key, deck in state.decks.items():
        _known(f"decks.{key}", deck.pile + deck.discards, state.module.cards, "card")
    for key, pile in state.piles.items():
        _known(f"piles.{key}", pile, state.module.chits, "chit")
    _known("captured", state.captured, state.module.units, "unit")


def _known(key: str, names: Iterable[str | None], among: Collection[str], noun: str) -> None:
    for name in names:
        if name is not None and name not in among:
            raise RuleError(f'{key} names "{name}", which is no {noun} in this game.')


def _check_atlas(state: State) -> None:
    territories = state.atlas.territories
    for place, territory in territories.items():
        key = f"atlas.territories.{place}"
        _known(key, [territory.terrain], state.module.terrains, "terrain")
        _known(key, territory.borders, territories, "territory")
        if not territory.cells or any(place not in territories[other].borders for other in territory.borders):
            raise RuleError(f"{key} needs a cell, and neighbours that border it in return.")


def _check_board(state: State) -> None:
    atlas = state.atlas
    _known(
        "stacks", state.stacks, [place for place in atlas.territories if atlas[place].passable], "passable territory"
    )
    for place, stack in state.stacks.items():
        _known(f"stacks.{place}", [stack.owner], [*state.living, REBELS], "living seat")
        _known(
            f"stacks.{place}", stack.units, [REBELS] if stack.owner == REBELS else state.module.units, "unit of theirs"
        )
        if not stack.units:
            raise RuleError(f"stacks.{place} has no units. Remove it, or give it one.")
    _known("markers", state.markers, atlas.settlements, "territory with revenue")
    _known("markers", state.markers.values(), state.living, "living seat")
    _known("blighted", state.blighted, atlas.settlements, "territory with revenue")
    _known("battles", state.battles, atlas.territories, "territory")
    for trail in state.trails:
        _known("trails", trail.path, atlas.territories, "territory")
        _known("trails", [trail.owner], state.players, "seat")


def _check_players(state: State) -> None:
    module = state.module
    _known("players", state.players, module.seats.names, "seat")
    for seat, player in state.players.items():
        key = f"players.{seat}"
        _known(f"{key}.capital", [player.capital], state.atlas.territories, "territory")
        if player.king_seen:
            _known(f"{key}.king_seen", [player.king_seen.place], state.atlas.territories, "territory")
        _known(f"{key}.hand", player.hand + player.discards, module.cards, "card")
        _known(f"{key}.offer", player.offer, module.chits, "chit")
        if player.gold < 0:
            raise RuleError(f"{key}.gold cannot be below 0.")
        if len(player.hand) > module.rules.hand:
            raise RuleError(f"{key}.hand may hold {module.rules.hand} cards at most.")
        if module.king and player.out is None and state.units(seat).count(module.king) != 1:
            raise RuleError(f"{seat} must have exactly one {module.king} on the map, or be out.")
    if state.turn < 1:
        raise RuleError("turn must be 1 or more.")
    if state.result:
        _known("result.winners", state.result.winners, state.players, "seat")
    elif len(state.living) < 2:
        raise RuleError("A game that has no result needs two living seats.")
    else:
        _known("mover", [state.mover], state.living, "living seat")
