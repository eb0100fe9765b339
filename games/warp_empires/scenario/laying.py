"""Laying a scenario over a state: a bare one before the deal, or a running game."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from engine.lines import read_lines
from engine.validation import refuse
from games.warp_empires.actions import Extra, Rank, Use
from games.warp_empires.chits import without
from games.warp_empires.module import REBELS, Module
from games.warp_empires.orders import GRAMMAR
from games.warp_empires.phases.standing import MOST_STANDING_ORDERS
from games.warp_empires.scenario.format import Listing, Realm, Scenario, entries, named_seats, read_scenario, things
from games.warp_empires.scenario.land import atlas_of, place_in
from games.warp_empires.state import SHARED, Sighting, Stack, State
from games.warp_empires.validate import validate
from games.warp_empires.view import view_of


def edited(state: State, module: Module, text: str) -> State:
    """`module` is the game's with its maps, which the state's copy lacks."""
    scenario = read_scenario(state.module, text)
    if scenario.turn not in (None, state.turn):
        refuse("turn", f"the game is at turn {state.turn}, and an edit cannot change that; leave the line out")
    if scenario.seats is not None and set(scenario.seats) != set(state.players):
        refuse("seats", f"the game's seats are {', '.join(state.players)}, and an edit cannot change them")
    before = {place: (stack.owner, sorted(stack.units)) for place, stack in state.stacks.items()}
    if scenario.land and (atlas := atlas_of(module, scenario.land, state.atlas)) != state.atlas:
        state.atlas, state.trails, state.battles = atlas, [], []
        state.markers = {place: seat for place, seat in state.markers.items() if place in atlas.settlements}
        state.blighted = [place for place in state.blighted if place in atlas.settlements]
        for player in state.players.values():
            player.king_seen = player.king_seen if player.king_seen and player.king_seen.place in atlas else None
    lay(state, scenario)
    same = [place for place, stack in state.stacks.items() if before.get(place) == (stack.owner, sorted(stack.units))]
    state.seen = {place: seen for place, seen in state.seen.items() if place in same}
    for player in state.players.values():
        player.seen = {place: seen for place, seen in player.seen.items() if place in same}
    validate(state)
    return state


def lay(state: State, scenario: Scenario) -> None:
    module = state.module
    if strangers := without(named_seats(scenario), state.players):
        refuse("players", f"{strangers[0]} is not in this game, whose seats are {', '.join(state.players)}")
    if (scenario.turn or 1) > state.turn_limit:
        refuse("turn", f"the game ends after turn {state.turn_limit}; raise the option turn_limit")
    state.turn, state.chit_sets = scenario.turn or state.turn, scenario.chit_sets or state.chit_sets
    state.refills = state.refills if scenario.refills is None else scenario.refills
    if scenario.blighted is not None:
        state.blighted = _settlements(state, "blighted", scenario.blighted)
    if scenario.captured is not None:
        state.captured = things("captured", scenario.captured, module.unit_names, "unit")
    for seat, realm in scenario.players.items():
        _lay_realm(state, seat, realm)
    if state.result is None and len(state.living) < 2:
        refuse("players", "a game needs two seats that are not out")
    state.mover = scenario.mover or state.mover
    if state.mover and state.mover not in state.living and not scenario.mover:
        state.mover = next(iter(state.living), state.mover)
    _lay_stacks(state, scenario)
    _lay_markers(state, scenario.players)
    for seat, realm in scenario.players.items():
        if realm.standing is not None:
            _lay_standing_orders(state, seat, realm.standing)
    _restock(state, scenario)


def _settlements(state: State, key: str, listing: Listing) -> list[str]:
    places = [place_in(state.atlas, key, place) for place in entries(listing)]
    for place in without(dict.fromkeys(places), state.atlas.settlements):
        refuse(key, f"{place} is {state.atlas[place].terrain} terrain, which has no revenue")
    return list(dict.fromkeys(places))


def _lay_realm(state: State, seat: str, realm: Realm) -> None:
    module, player, key = state.module, state.players[seat], f"players.{seat}"
    if realm.capital:
        player.capital = place_in(state.atlas, f"{key}.capital", realm.capital)
    if realm.gold is not None:
        player.gold = realm.gold
    if realm.hand is not None:
        player.hand = things(f"{key}.hand", realm.hand, module.card_names, "card")
    if realm.discarding is not None:
        player.discards = things(f"{key}.discarding", realm.discarding, module.card_names, "card")
    if realm.offer is not None:
        player.offer = things(f"{key}.offer", realm.offer, module.unit_names, "unit")
        if len(player.offer) > module.rules.offer:
            refuse(f"{key}.offer", f"an offer has {module.rules.offer} recruits at most")
    if seen := realm.king_seen:
        player.king_seen = Sighting(place_in(state.atlas, f"{key}.king_seen", seen.place), seen.turn)
    if realm.out is not None:
        player.out = realm.out or None
    if player.out:
        player.gold, player.hand, player.offer, player.discards, player.king_seen = 0, [], [], [], None


def _given_stacks(state: State, scenario: Scenario) -> dict[str, dict[str, list[str]]]:
    """By owner, and then by place."""
    atlas, given = state.atlas, {}
    if scenario.rebels is not None:
        given[REBELS] = {place_in(atlas, "rebels", at): [REBELS] * count for at, count in scenario.rebels.items()}
    for seat, realm in scenario.players.items():
        if realm.forces is not None and seat in state.living:
            key, names = f"players.{seat}.forces", state.module.unit_names
            given[seat] = {
                place_in(atlas, key, at): things(f"{key}.{at}", it, names, "unit") for at, it in realm.forces.items()
            }
    return given


def _lay_stacks(state: State, scenario: Scenario) -> None:
    given, king = _given_stacks(state, scenario), state.module.king
    for place, stack in list(state.stacks.items()):
        own = given.get(stack.owner)
        if stack.owner not in (*state.living, REBELS) or (own is not None and (scenario.seats or place in own)):
            stack.units = []
        elif own and any(king in units for units in own.values()):
            stack.units = without(stack.units, [king])  # he has been moved
    for owner, stacks in given.items():
        for place, units in stacks.items():
            if units:
                check_free(state, place, owner)
                state.stacks[place] = Stack(owner, sorted(units))
    state.stacks = {place: stack for place, stack in sorted(state.stacks.items()) if stack.units}


def check_free(state: State, place: str, owner: str) -> None:
    stack = state.stacks.get(place)
    if stack and stack.units and stack.owner != owner:
        key = "rebels" if owner == REBELS else f"players.{owner}.forces"
        refuse(key, f"{place} already has a stack of {stack.owner}, and two sides cannot share a territory")


def _lay_markers(state: State, realms: Mapping[str, Realm]) -> None:
    claims: dict[str, str] = {}
    holders = {seat: realm.holds for seat, realm in realms.items() if realm.holds is not None and seat in state.living}
    for seat, holds in holders.items():
        for place in _settlements(state, f"players.{seat}.holds", holds):
            if claims.setdefault(place, seat) != seat:
                refuse(f"players.{seat}.holds", f"{claims[place]} holds {place} too")
    kept = {place: seat for place, seat in state.markers.items() if seat in state.living and seat not in holders}
    state.markers = kept | claims


def _lay_standing_orders(state: State, seat: str, texts: Sequence[str]) -> None:
    key = f"players.{seat}.standing"
    if len(texts) > MOST_STANDING_ORDERS:
        refuse(key, f"a seat can have {MOST_STANDING_ORDERS} standing orders at most")
    parsed = GRAMMAR.parse(view_of(state, seat), read_lines("\n".join(texts)))
    for problem in parsed.problems:
        refuse(key, f'"{problem.text}": {problem.message}')
    standing = {order.text: order.action for order in parsed.orders if isinstance(order.action, Use | Rank | Extra)}
    for text in [*(line.text for line in parsed.chat), *without((it.text for it in parsed.orders), standing)]:
        refuse(key, f'"{text}" is no standing order, or is given twice')
    state.players[seat].standing = standing


def _as_before(old: Iterable[str], stock: Sequence[str]) -> list[str]:
    """The stock, in the order that it had as far as it can be."""
    old = list(old)
    kept = without(old, (Counter(old) - Counter(stock)).elements())
    return kept + without(stock, kept)


def _restock(state: State, scenario: Scenario) -> None:
    """Piles and decks hold whatever is nowhere else. A scenario may put more in play than the box has."""
    module = state.module
    for key, pile in state.piles.items():
        stock, listing = state.unplaced(key), scenario.players.get(key, Realm()).captured
        if key == SHARED:
            captured = state.captured
        elif listing is None:
            captured = [unit for unit in without(stock, pile) if unit in state.captured]
        else:
            captured = things(f"players.{key}.captured", listing, module.unit_names, "unit")
        state.piles[key] = _as_before(pile, without(stock, captured))
    for key, deck in state.decks.items():
        stock = without(
            module.deck, [card for seat, it in state.players.items() if key in (SHARED, seat) for card in it.hand]
        )
        listing = scenario.discards if key == SHARED else scenario.players.get(key, Realm()).discards
        where = "discards" if key == SHARED else f"players.{key}.discards"
        discards = deck.discards if listing is None else things(where, listing, module.card_names, "card")
        spent = without(discards, without(discards, stock))
        deck.pile, deck.discards = _as_before(deck.pile, without(stock, spent)), _as_before(deck.discards, spent)
