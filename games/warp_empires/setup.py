"""A new game: its options, its map and the opening position."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, structs

from engine.decks import Deck
from engine.dice import Dice
from engine.events import Event
from engine.names import either
from engine.ruleset import Options, RuleError
from games.warp_empires import chits
from games.warp_empires.atlas import Atlas
from games.warp_empires.maps import RANDOM, fixed_map, random_map
from games.warp_empires.module import Module, Unit
from games.warp_empires.phases.draw import draw
from games.warp_empires.state import SHARED, Player, Seen, Sighting, Stack, State
from games.warp_empires.turn import Turn


class WarpOptions(Options, frozen=True, kw_only=True):
    map: Annotated[str, Meta(description="A map of the module's, or random. Left empty, its first: europe.")] = ""
    turns: Annotated[
        Literal["simultaneous", "sequential"],
        Meta(description="simultaneous, or sequential for the printed order: one player to a deadline."),
    ] = "simultaneous"
    turn_limit: Annotated[int, Meta(ge=0, le=500, description="The last turn. 0 takes the module's: 40.")] = 0
    kings_immune: Annotated[bool, Meta(description="false lets cards kill or control a King, as printed.")] = True
    module: Annotated[str, Meta(description="A TOML file with a module of your own, to play in this one's place.")] = ""


def map_name(module: Module, options: WarpOptions) -> str:
    names = [*module.maps, RANDOM] if module.random_map else list(module.maps)
    for name in names:
        if options.map.lower() in ("", name.lower()):
            return name
    raise RuleError(f'{module.title} has no map "{options.map}". Choose {either(names)}.')


def new_game(module: Module, seats: Sequence[str], options: WarpOptions, dice: Dice) -> tuple[State, list[Event]]:
    names, least = module.seats.names, module.seats.least
    if len(seats) < least or len(set(seats) & set(names)) < len(seats):
        raise RuleError(f"{module.title} needs at least {least} different seats out of {either(names, 'and')}.")
    atlas, capitals = _map(module, map_name(module, options), len(seats), dice)
    state = State(
        module=structs.replace(module, maps={}, random_map=None),
        atlas=atlas,
        turn_limit=options.turn_limit or module.victory.turn_limit,
        kings_immune=options.kings_immune,
        mover=seats[0] if options.turns == "sequential" else None,
        players={seat: Player(capital, module.setup.gold) for seat, capital in zip(seats, capitals, strict=True)},
    )
    for key in seats if module.rules.decks == "own" else [SHARED]:
        state.decks[key] = Deck.shuffled(module.deck, dice.stream("deck"))
    for key in seats if module.rules.piles == "own" else [SHARED]:
        state.piles[key] = list(module.chits)
    _place_named_units(state, module.maps[atlas.name].garrisons if atlas.name in module.maps else {})
    _deal_units(state, dice)
    _place_markers(state)
    state.stacks = {place: Stack(at.owner, sorted(at.units)) for place, at in sorted(state.stacks.items()) if at.units}
    turn = Turn(state, [], dice)
    draw(turn)
    return state, turn.events


def _map(module: Module, name: str, players: int, dice: Dice) -> tuple[Atlas, Sequence[str]]:
    if name == RANDOM and module.random_map:
        return random_map(module, module.random_map, players, dice.stream("map"))
    plan = module.maps[name]
    capitals = plan.capitals[players - module.seats.least]
    return fixed_map(module, name), dice.stream("capitals").shuffled(capitals) if plan.by_lot else capitals


def _place_named_units(state: State, garrisons: dict[str, dict[str, tuple[str, ...]]]) -> None:
    module = state.module
    for seat, player in state.players.items():
        postings = [("setup.units", player.capital, module.setup.units)]
        for place, units in garrisons.get(player.capital, {}).items():
            postings.append((f"maps.{state.atlas.name}.garrisons.{player.capital}.{place}", place, units))
        for key, place, units in postings:
            for unit in (unit for unit in units if module.units[unit].count):
                if unit not in state.pile(seat):
                    raise RuleError(
                        f"The module's {key} is wrong: the pile has too few {unit} for {len(state.players)} players."
                    )
                state.pile(seat).remove(unit)
            state.stacks.setdefault(place, Stack(seat, [])).units += units
        if module.king:
            player.king_seen = Sighting(player.capital, 0)
        if module.setup.units:
            state.seen[player.capital] = Seen(module.tally(module.setup.units), len(module.setup.units))


def _deal_units(state: State, dice: Dice) -> None:
    module, setup = state.module, state.module.setup
    leaders = setup.leaders
    if leaders == "most":
        # Equal shares of three quarters of the leaders, rounded up where the pile allows it.
        sharers = len(state.players) if module.rules.piles == "shared" else 1
        stock = min(sum(module.units[unit].leader for unit in pile) for pile in state.piles.values())
        leaders = min(stock // sharers, -(-3 * stock // (4 * sharers)))
    deals: list[tuple[str, int, Callable[[Unit], bool]]] = [
        ("leaders", leaders, lambda unit: unit.leader),
        ("troops", setup.troops, lambda unit: not unit.leader),
        ("random", setup.random, lambda unit: True),
    ]
    for key, count, fits in deals:
        for seat, player in state.players.items():
            pile = state.pile(seat)
            drawn = chits.draw(pile, count, dice.stream("setup"), [unit for unit in pile if fits(module.units[unit])])
            if len(drawn) < count:
                raise RuleError(
                    f"The module's setup.{key} is wrong: the pile has too few for {len(state.players)} players."
                )
            state.stacks[player.capital].units += drawn


def _place_markers(state: State) -> None:
    atlas = state.atlas
    if state.module.setup.surroundings:
        for place in atlas.settlements:
            claims = [seat for seat, player in state.players.items() if player.capital in atlas[place].borders]
            if len(claims) == 1:
                state.markers[place] = claims[0]
    state.markers.update((place, stack.owner) for place, stack in state.stacks.items() if atlas[place].revenue)
