"""The deal, and the first Fate phase."""

from collections import Counter

from engine.decks import Deck
from engine.dice import Dice
from engine.events import EVERYONE, Event
from games.emperor_wars.events import ScenarioStarted
from games.emperor_wars.house_rules import tables_under
from games.emperor_wars.phases.fate import discover_planet
from games.emperor_wars.realm import House, Ministry, Realm
from games.emperor_wars.round import Round
from games.emperor_wars.scenario import complete, place
from games.emperor_wars.scenario_file import HouseSetup, Scenario, read_scenario
from games.emperor_wars.state import EmperorWarsOptions, Secrets, Standing, State
from games.emperor_wars.tables import REBELS


def setup(options: EmperorWarsOptions, dice: Dice) -> tuple[State, list[Event]]:
    now = Round(_undealt(options, dice), (), dice)
    if not options.scenario:
        _deal(now, Scenario(), options.deal == "fair")
        return now.state, now.events
    scenario = read_scenario(options.scenario, now.tables)
    place(now, scenario)
    _deal(now, scenario, options.deal == "fair")
    if options.turn_limit != EmperorWarsOptions().turn_limit:
        scenario.turn_limit = options.turn_limit
    complete(now, scenario)
    return now.state, [ScenarioStarted(EVERYONE)]


def _undealt(options: EmperorWarsOptions, dice: Dice) -> State:
    tables = tables_under(options.house_rules)
    start = tables.start
    realm = Realm(
        turn_limit=options.turn_limit,
        houses={
            name: House(scepters=start.scepters, fleets=start.fleets, nobles=start.nobles) for name in tables.house
        },
        planets={},
        ministries={name: Ministry(None, card.fleets) for name, card in tables.ministry.items()},
        house_rules=options.house_rules,
    )
    for planet in tables.imperial_planets:
        realm.put_planet(planet.name, None)
    return State(
        realm,
        {house: Secrets([], Standing.under(tables)) for house in tables.house},
        Deck.shuffled(tables.fate, dice.stream("fate deck")),
        Deck.shuffled((card.name for card in tables.planets), dice.stream("planet deck")),
    )


def _deal(now: Round, scenario: Scenario, fair: bool) -> None:
    """All that the scenario leaves out."""
    realm, tables, deck = now.realm, now.tables, now.state.planet_deck
    held_back = [name for name in deck.pile if name in scenario.planets and scenario.planets[name].owner]
    deck.pile = [name for name in deck.pile if name not in held_back]
    given = {name: scenario.houses.get(name, HouseSetup()) for name in tables.house}
    houses = [name for name in given if not given[name].eliminated]
    for name, count in _shares(now, houses).items():
        for _ in range(count):
            planet = _rarest(now, name) if fair else deck.pile[0]
            deck.pile.remove(planet)
            realm.put_planet(planet, name)
    for name in houses:
        house, power = realm.houses[name], tables.house[name]
        house.research = sum(tables.planet_type[realm.planets[held].type].ruins for held in realm.planets_of(name))
        if fair:
            house.firebirds += power.fair_firebirds
            house.nobles += power.fair_nobles
        if given[name].cards is None:
            discards, now.state.fate.discards = now.state.fate.discards, []  # a scenario's stay where it put them
            now.draw(name, 1 + power.extra_cards)
            now.state.fate.discards = discards
    if not realm.planets_of(REBELS):
        discover_planet(now, REBELS)
    deck.pile += held_back


def _shares(now: Round, houses: list[str]) -> dict[str, int]:
    """How many planets each House is dealt. If a scenario leaves too few, those with fewest come first."""
    held = {name: len(now.realm.planets_of(name)) for name in houses}
    shares = dict.fromkeys(houses, 0)
    for _ in now.state.planet_deck.pile if houses else ():
        poorest = min(houses, key=lambda name: held[name] + shares[name])
        shares[poorest] += held[poorest] + shares[poorest] < now.tables.start.planets
    return shares


def _rarest(now: Round, house: str) -> str:
    """The deck's first planet of the type that the House has least of, so that all end with the same types."""
    held = Counter(now.realm.planets[name].type for name in now.realm.planets_of(house))
    types, cards = list(now.tables.planet_type), now.tables.planet
    return min(now.state.planet_deck.pile, key=lambda name: (held[cards[name].type], types.index(cards[name].type)))
