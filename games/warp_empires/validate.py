"""Whether a game can go on from a state that a GM may have edited."""

from itertools import chain

from engine.truces import validate_truces
from engine.validation import known, require
from games.warp_empires.module import REBELS
from games.warp_empires.modulechecks import check_tables
from games.warp_empires.state import MOST_CHIT_SETS, SHARED, State


def validate(state: State) -> None:
    validate_truces(state.truces, state.players)
    check_tables(state.module)
    _check_atlas(state)
    _check_board(state)
    _check_players(state)
    rules = state.module.rules
    for key, stores, mode in (("decks", state.decks, rules.decks), ("piles", state.piles, rules.piles)):
        wanted = list(state.players) if mode == "own" else [SHARED]
        require(sorted(stores) == sorted(wanted), f"{key} must have exactly these entries: {', '.join(wanted)}.")
    for key, deck in state.decks.items():
        known(f"decks.{key}", deck.pile + deck.discards, state.module.cards, "card")
    for key, pile in state.piles.items():
        known(f"piles.{key}", pile, set(state.module.chits), "chit")
    known("captured", state.captured, state.module.units, "unit")
    require(1 <= state.chit_sets <= MOST_CHIT_SETS, f"chit_sets must be from 1 to {MOST_CHIT_SETS}.")
    for memory in (state.seen, *(player.seen for player in state.players.values())):
        known("seen", (unit for seen in memory.values() for unit in seen.units), state.module.units, "unit")


def _check_atlas(state: State) -> None:
    territories = state.atlas.territories
    for place, territory in territories.items():
        key = f"atlas.territories.{place}"
        known(key, [territory.terrain], state.module.terrains, "terrain")
        known(key, territory.borders, territories, "territory")
        mutual = all(place in territories[other].borders for other in territory.borders)
        require(territory.cells and mutual, f"{key} needs a cell, and neighbours that border it in return.")


def _check_board(state: State) -> None:
    atlas = state.atlas
    known("stacks", state.stacks, [place for place in atlas.territories if atlas[place].passable], "passable territory")
    for place, stack in state.stacks.items():
        known(f"stacks.{place}", [stack.owner], [*state.living, REBELS], "living seat")
        known(
            f"stacks.{place}", stack.units, [REBELS] if stack.owner == REBELS else state.module.units, "unit of theirs"
        )
        require(stack.units, f"stacks.{place} has no units. Remove it, or give it one.")
    known("markers", state.markers, atlas.settlements, "territory with revenue")
    known("markers", state.markers.values(), state.living, "living seat")
    known("blighted", state.blighted, atlas.settlements, "territory with revenue")
    known("battles", state.battles, atlas.territories, "territory")
    for trail in state.trails:
        known("trails", trail.path, atlas.territories, "territory")
        known("trails", [trail.owner], state.players, "seat")


def _check_players(state: State) -> None:
    module = state.module
    known("players", state.players, module.seats.names, "seat")
    for seat, player in state.players.items():
        key = f"players.{seat}"
        known(f"{key}.capital", [player.capital], state.atlas.territories, "territory")
        if player.king_seen:
            known(f"{key}.king_seen", [player.king_seen.place], state.atlas.territories, "territory")
        known(f"{key}.hand", player.hand + player.discards, module.cards, "card")
        known(f"{key}.hands_seen", player.hands_seen, state.players, "seat")
        known(f"{key}.hands_seen", chain(*player.hands_seen.values()), module.cards, "card")
        known(f"{key}.deck_seen", player.deck_seen, module.cards, "card")
        known(f"{key}.offer", player.offer, module.chits, "chit")
        require(player.gold >= 0, f"{key}.gold cannot be below 0.")
        require(len(player.hand) <= module.rules.hand, f"{key}.hand may hold {module.rules.hand} cards at most.")
        if module.king and player.out is None:
            kings = state.units(seat).count(module.king)
            require(kings == 1, f"{seat} must have exactly one {module.king} on the map, or be out.")
    require(state.turn >= 1, "turn must be 1 or more.")
    if state.result:
        known("result.winners", state.result.winners, state.players, "seat")
    else:
        require(len(state.living) > 1, "A game that has no result needs two living seats.")
        known("mover", [state.mover], [*state.living, None], "living seat")
