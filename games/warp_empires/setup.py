"""A new game: its options, its map and the opening position."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, structs

from engine.decks import Deck
from engine.dice import Dice, seed_from
from engine.events import EVERYONE, Event
from engine.names import either
from engine.ruleset import Options, RuleError, Seating
from engine.validation import refuse
from games.warp_empires import chits
from games.warp_empires.atlas import Atlas
from games.warp_empires.chits import without
from games.warp_empires.events import ScenarioBegan
from games.warp_empires.fairness import evened
from games.warp_empires.maps import RANDOM, SMALL, fixed_map, random_map
from games.warp_empires.module import Module, Unit
from games.warp_empires.phases.draw import deal_offers, draw_cards
from games.warp_empires.scenario.format import Scenario, entries, named_seats, read_scenario
from games.warp_empires.scenario.land import atlas_of, capitals_for
from games.warp_empires.scenario.laying import check_free, lay
from games.warp_empires.state import SHARED, Player, Seen, Sighting, Stack, State
from games.warp_empires.turn import Turn
from games.warp_empires.validate import validate


class WarpOptions(Options, frozen=True, kw_only=True):
    map: Annotated[str, Meta(description="One of the module's, random, or small. Left empty, its first.")] = ""
    turns: Annotated[
        Literal["simultaneous", "sequential"],
        Meta(description="simultaneous, or sequential for the printed order: one player to a deadline."),
    ] = "simultaneous"
    turn_limit: Annotated[int, Meta(ge=0, le=500, description="The last turn. 0 takes the module's.")] = 0
    kings_immune: Annotated[bool, Meta(description="false lets cards kill or control a king, as printed.")] = True
    module: Annotated[str, Meta(description="A TOML file with a module of your own, to play in this one's place.")] = ""
    house_rules: Annotated[str, Meta(description="A TOML file of changes to the module's tables.")] = ""
    scenario: Annotated[str, Meta(description="A TOML file with the position to start from.")] = ""
    deal: Annotated[
        Literal["classic", "fair"],
        Meta(description="classic, or fair for evened land, equal armies and a pile that never runs dry."),
    ] = "classic"


def map_name(module: Module, options: WarpOptions) -> str:
    names = [*module.maps, RANDOM, SMALL] if module.random_map else list(module.maps)
    for name in names:
        if options.map.lower() in ("", name.lower()):
            return name
    raise RuleError(f'{module.title} has no map "{options.map}". Choose {either(names)}.')


def seating(module: Module, options: WarpOptions) -> Seating:
    """The numbers of players for whom a deal works, found by trying each. If none does, the first cause is raised."""
    scenario = read_scenario(module, options.scenario)
    named = named_seats(scenario)
    names = named if scenario.seats else tuple(dict.fromkeys([*named, *module.seats.names]))
    counts, causes = [], []
    for count in range(max(module.seats.least, len(named)), len(names) + 1):
        try:
            new_game(module, names[:count], options, Dice(seed_from("trial")))
            counts.append(count)
        except RuleError as cause:
            causes.append(cause)
    if not counts:
        raise causes[0]
    return Seating(names, counts[0], counts[-1], named)


def new_game(module: Module, seats: Sequence[str], options: WarpOptions, dice: Dice) -> tuple[State, list[Event]]:
    names, least = module.seats.names, module.seats.least
    if len(seats) < least or len(set(seats) & set(names)) < len(seats):
        raise RuleError(f"{module.title} needs at least {least} different seats out of {either(names, 'and')}.")
    scenario = read_scenario(module, options.scenario)
    seats = sorted(seats, key=[*entries(scenario.seats), *seats].index)
    atlas, capitals = _land(module, options, scenario, seats, dice)
    state = State(
        module=structs.replace(module, maps={}, random_map=None),
        atlas=atlas,
        turn_limit=options.turn_limit or module.victory.turn_limit,
        kings_immune=options.kings_immune,
        mover=seats[0] if options.turns == "sequential" else None,
        players={seat: Player(capital, module.setup.gold) for seat, capital in zip(seats, capitals, strict=True)},
        refills=options.deal == "fair",
    )
    for key in seats if module.rules.decks == "own" else [SHARED]:
        state.decks[key] = Deck.shuffled(module.deck, dice.stream("deck"))
    for key in seats if module.rules.piles == "own" else [SHARED]:
        state.piles[key] = list(module.chits)
    if options.scenario:
        lay(state, scenario)

    def without_given(part: str, among: Sequence[str]) -> list[str]:
        return [seat for seat in among if getattr(scenario.players.get(seat), part, None) is None]

    unarmed = without_given("forces", state.living)
    _place_named_units(state, module.maps[atlas.name].garrisons if atlas.name in module.maps else {}, unarmed)
    _deal_units(state, dice, unarmed, alike=options.deal == "fair")
    _place_markers(state, without_given("holds", state.living))
    state.stacks = {place: Stack(at.owner, sorted(at.units)) for place, at in sorted(state.stacks.items()) if at.units}
    turn = Turn(state, [], dice)
    for seat in without_given("hand", state.active):
        draw_cards(turn, seat)
    deal_offers(turn, without_given("offer", state.active))
    if options.scenario:
        validate(state)
        turn.events.append(ScenarioBegan(EVERYONE, state.turn))
    return state, turn.events


def _land(
    module: Module, options: WarpOptions, scenario: Scenario, seats: Sequence[str], dice: Dice
) -> tuple[Atlas, Sequence[str]]:
    """The map and each seat's capital. A fair deal leaves a scenario's map as it is."""
    name = map_name(module, options)
    if scenario.land:
        atlas = atlas_of(module, scenario.land, fixed_map(module, name) if name in module.maps else None)
        capitals = _capitals(module, atlas.name, len(seats), dice) if atlas.name in module.maps else ()
    elif name not in module.maps and module.random_map:
        if scenario.rebels or any(it.capital or it.holds or it.forces for it in scenario.players.values()):
            refuse("map", "the file names territories, so it needs a map that is not random")
        atlas, capitals = random_map(module, module.random_map, len(seats), dice.stream("map"), name == SMALL)
    else:
        atlas, capitals = fixed_map(module, name), _capitals(module, name, len(seats), dice)
    if options.scenario:
        capitals = capitals_for(module, atlas, scenario, seats, capitals)
    if options.deal == "fair" and not scenario.land:
        listed = module.maps[name].handicaps if name in module.maps else {}
        handicaps = {at: listed[at][len(seats) - module.seats.least] if at in listed else 0 for at in capitals}
        atlas = evened(atlas, handicaps, module.terrains)
    return atlas, capitals


def _capitals(module: Module, name: str, players: int, dice: Dice) -> Sequence[str]:
    plan = module.maps[name]
    capitals = plan.capitals[players - module.seats.least]
    return dice.stream("capitals").shuffled(capitals) if plan.by_lot else capitals


def _post(state: State, seat: str, place: str, units: Sequence[str]) -> None:
    check_free(state, place, seat)
    state.stacks.setdefault(place, Stack(seat, [])).units += units


def _place_named_units(state: State, garrisons: dict[str, dict[str, tuple[str, ...]]], seats: Sequence[str]) -> None:
    module = state.module
    for seat in without(state.living, seats):
        if module.king and module.king not in state.units(seat):
            _post(state, seat, state.players[seat].capital, [module.king])
    capitals = [player.capital for player in state.players.values()]
    for seat in seats:
        player = state.players[seat]
        postings = [("setup.units", player.capital, module.setup.units)]
        for place, units in garrisons.get(player.capital, {}).items():
            # A scenario may have drawn the place away, or given it to another.
            if place == player.capital or (
                place in state.atlas.distances(player.capital) and place not in (*state.stacks, *capitals)
            ):
                postings.append((f"maps.{state.atlas.name}.garrisons.{player.capital}.{place}", place, units))
        for key, place, units in postings:
            counted = [unit for unit in units if module.units[unit].count]
            if short := without(counted, state.pile(seat)):
                raise RuleError(f"{key} is wrong: the pile has too few {short[0]} for {len(state.players)} players.")
            state.pile(seat)[:] = without(state.pile(seat), counted)
            _post(state, seat, place, units)
        if module.king:
            player.king_seen = player.king_seen or Sighting(player.capital, 0)
        if module.setup.units:
            state.seen[player.capital] = Seen(module.tally(module.setup.units), len(module.setup.units))


def _deal_units(state: State, dice: Dice, seats: Sequence[str], alike: bool) -> None:
    """If `alike`, the first seat draws, and the others get the same."""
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
        drawn: list[str] = []
        for seat in seats:
            pile = state.pile(seat)
            if alike and drawn:
                while without(drawn, pile):
                    state.add_chit_set()
                pile[:] = without(pile, drawn)
            else:
                among = [unit for unit in pile if fits(module.units[unit])]
                drawn = chits.draw(pile, count, dice.stream("setup"), among)
            if len(drawn) < count:
                raise RuleError(f"setup.{key} is wrong: the pile has too few for {len(state.players)} players.")
            state.stacks[state.players[seat].capital].units += drawn


def _place_markers(state: State, seats: Sequence[str]) -> None:
    atlas, markers = state.atlas, {}
    if state.module.setup.surroundings:
        for place in atlas.settlements:
            claims = [seat for seat, player in state.players.items() if player.capital in atlas[place].borders]
            if len(claims) == 1:
                markers[place] = claims[0]
    markers.update((player.capital, seat) for seat, player in state.players.items())
    markers.update((place, stack.owner) for place, stack in state.stacks.items())
    state.markers = {at: seat for at, seat in markers.items() if seat in seats and atlas[at].revenue} | state.markers
