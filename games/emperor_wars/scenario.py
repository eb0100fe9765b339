"""A position as a scenario, and a scenario laid over a position. A new game is dealt between `place` and `complete`."""

from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import asdict

from engine.dice import Dice
from engine.validation import refuse
from games.emperor_wars.fortunes import eliminate, empty_ministries, empty_throne, set_minister
from games.emperor_wars.realm import Realm
from games.emperor_wars.round import Round
from games.emperor_wars.scenario_file import DECK, NOBODY, HouseSetup, PlanetSetup, Scenario, read_scenario
from games.emperor_wars.state import Sighting, Standing, State
from games.emperor_wars.tables import BYZANTIUM, REBELS, STIGMATA, STIGMATA_FLEET, SYMBIOTS, Stock
from games.emperor_wars.validate import validate


def edited(state: State, text: str) -> State:
    now = Round(state, (), Dice(b"edit"))
    scenario = read_scenario(text, now.tables)
    place(now, scenario)
    complete(now, scenario)
    return state


def place(now: Round, scenario: Scenario) -> None:
    """The planets and cards that it gives to someone, taken from wherever they are."""
    for name, planet in scenario.planets.items():
        if planet.owner and name not in (BYZANTIUM, STIGMATA):
            if planet.owner == NOBODY:
                refuse(f"planets.{name}.owner", f"a planet that no House holds is with the {REBELS}, or in the {DECK}")
            _move_planet(now.state, name, planet.owner)
    fate, secrets = now.state.fate, now.state.secrets
    hands = {name: house.cards for name, house in scenario.houses.items() if house.cards is not None}
    named = [card for cards in (*hands.values(), scenario.discards or ()) for card in cards]
    if twice := next((card for card in named if named.count(card) > 1), None):
        refuse(f"The card {twice}", "the deck has one, and it is in two places")
    for name, own in secrets.items():
        if name in hands:
            fate.discards += own.hand
        own.hand = list(hands[name]) if name in hands else [card for card in own.hand if card not in named]
    if scenario.discards is not None:
        fate.pile, fate.discards = fate.pile + fate.discards, []
    fate.pile = [card for card in fate.pile if card not in named]
    fate.discards = [card for card in fate.discards if card not in named] + list(scenario.discards or ())


def _move_planet(state: State, name: str, owner: str) -> None:
    realm, deck = state.realm, state.planet_deck
    if owner == DECK:
        deck.pile += [name] if realm.planets.pop(name, None) else []
    elif name in realm.planets:
        realm.planets[name].holder = owner
    else:
        (deck.pile if name in deck.pile else deck.discards).remove(name)
        realm.put_planet(name, owner)


def complete(now: Round, scenario: Scenario) -> None:
    """All the rest, none of which a deal may change."""
    realm = now.realm
    _copy(scenario, realm, "turn", "round", "turn_limit", "vote_cancelled")
    for name, planet in scenario.planets.items():
        _develop(now.state, name, planet)
    for name, house in scenario.houses.items():
        _furnish(now, name, house)
    _throne(realm, scenario)
    _ministries(realm, scenario)
    for name, house in scenario.houses.items():
        if house.eliminated and not realm.houses[name].eliminated:
            eliminate(now, name)
    _copy(scenario, realm, "retired_scepters")
    given = scenario.battlefields
    realm.battlefields = [name for name in realm.battlefields if name in realm.planets] if given is None else [*given]
    scepters = realm.retired_scepters + sum(house.scepters for house in realm.houses.values())
    realm.extra_scepters = scepters - now.tables.start.scepters * len(realm.houses)
    validate(now.state)


def _copy(given: Struct, onto: Struct, *keys: str) -> None:
    for key in keys:
        if (value := getattr(given, key)) is not None:
            setattr(onto, key, value)


def _develop(state: State, name: str, given: PlanetSetup) -> None:
    if given.owner == DECK and (given.cities or given.type not in (None, state.realm.tables.planet[name].type)):
        refuse(f"planets.{name}", "a planet in the deck has no cities or type of its own")
    if given.owner == DECK or (given.type is None and given.cities is None):
        return
    if name not in state.realm.planets:
        _move_planet(state, name, REBELS)
    planet = state.realm.planets[name]
    if given.type not in (None, planet.type):
        planet.cities = 0
    _copy(given, planet, "type", "cities")


def _furnish(now: Round, name: str, given: HouseSetup) -> None:
    house, secrets = now.realm.houses[name], now.state.secrets[name]
    if given.eliminated is False:
        house.eliminated = False
    if given.church is None and (given.excommunicated_until or 0) >= now.realm.turn:
        house.church = 0
    _copy(given, house, *get_args(Stock), "excommunicated_until")
    house.techs = house.techs if given.techs is None else list(given.techs)
    if given.standing:
        appoint = secrets.standing.appoint | (given.standing.appoint or {})
        _copy(given.standing, secrets.standing, *Standing.__struct_fields__)
        secrets.standing.appoint = {post: houses for post, houses in appoint.items() if houses}
    if given.seen is not None:
        secrets.seen = {}
    for card, seen in (given.seen or {}).items():
        if seen.house is None:
            refuse(f"houses.{name}.seen.{card}", "it needs the house in whose hand it was seen")
        secrets.seen[card] = Sighting(seen.house, seen.turn or now.realm.turn)


def _throne(realm: Realm, scenario: Scenario) -> None:
    owner = scenario.planets.get(BYZANTIUM, PlanetSetup()).owner
    regent = scenario.regent or owner
    if owner not in (None, regent) or regent in (DECK, REBELS, SYMBIOTS):
        refuse(f"planets.{BYZANTIUM}.owner", "it belongs to the Regent; give that House as regent")
    if regent and regent != realm.regent:
        empty_throne(realm)
        realm.planets[BYZANTIUM].holder = None if regent == NOBODY else regent
    if scenario.rogue_since is not None:
        realm.rogue_since = scenario.rogue_since or None
    if (realm.rogue_since or 0) > realm.turn:
        refuse("rogue_since", f"the coup cannot be later than turn {realm.turn}")
    realm.terms = max(realm.terms, 1) if realm.regent and not realm.rogue else 0
    _copy(scenario, realm, "terms")
    if realm.rogue:
        empty_ministries(realm)
    elif realm.regent and (post := realm.ministry_of(realm.regent)):
        set_minister(realm, post, None)


def _ministries(realm: Realm, scenario: Scenario) -> None:
    owner = scenario.planets.get(STIGMATA, PlanetSetup()).owner
    posts = {name: post.minister for name, post in scenario.ministries.items() if post.minister}
    if owner == SYMBIOTS:
        realm.planets[STIGMATA].holder = SYMBIOTS
    elif owner:
        if owner in (DECK, REBELS) or posts.setdefault(STIGMATA_FLEET, owner) != owner:
            refuse(f"planets.{STIGMATA}.owner", f"it belongs to the Minister of the {STIGMATA_FLEET}, or to Symbiots")
        realm.planets[STIGMATA].holder = None
    for name, minister in posts.items():
        set_minister(realm, name, None if minister == NOBODY else minister)
    for name, post in scenario.ministries.items():
        _copy(post, realm.ministries[name], "fleets")


def printed(state: State) -> dict[str, Any]:
    """All but the order of the decks, which is shuffled anew."""
    realm = state.realm
    planets = {name: _planet(realm, name) for name in sorted(realm.planets, key=lambda name: _by_holder(realm, name))}
    return {
        "turn": realm.turn,
        "round": realm.round,
        "turn_limit": realm.turn_limit,
        "regent": realm.regent or NOBODY,
        "terms": realm.terms or None,
        "rogue_since": realm.rogue_since or 0,
        "vote_cancelled": realm.vote_cancelled,
        "retired_scepters": realm.retired_scepters,
        "battlefields": ", ".join(realm.battlefields),
        "discards": ", ".join(sorted(state.fate.discards)),
        "ministries": {
            name: {"minister": post.minister or NOBODY, "fleets": post.fleets}
            for name, post in realm.ministries.items()
        },
        "planets": planets | {name: {"owner": DECK} for name in realm.undiscovered},
        "houses": {name: _house(state, name) for name in realm.tables.house},
    }


def _by_holder(realm: Realm, name: str) -> tuple[int, str]:
    return [*realm.houses, REBELS, SYMBIOTS, None].index(realm.planets[name].holder), name


def _planet(realm: Realm, name: str) -> dict[str, Any]:
    """One that goes with an office has no owner of its own, so that a GM changes the office in one place."""
    planet = realm.planets[name]
    with_an_office = name in (BYZANTIUM, STIGMATA) and planet.holder != SYMBIOTS
    return {"owner": None if with_an_office else planet.holder, "type": planet.type, "cities": planet.cities}


def _house(state: State, name: str) -> dict[str, Any]:
    house, secrets = state.realm.houses[name], state.secrets[name]
    defaults = asdict(Standing.under(state.realm.tables))
    standing = {verb: value for verb, value in asdict(secrets.standing).items() if value != defaults[verb]}
    seen = {card: asdict(sighting) for card, sighting in secrets.seen.items()}
    rest = {"cards": secrets.hand, "standing": standing or None, "seen": seen or None}
    written: dict[str, Any] = _written(asdict(house) | rest)
    return written


def _written(value: Any) -> Any:
    """Lists as players write them."""
    if isinstance(value, dict):
        return {key: _written(inner) for key, inner in value.items()}
    return ", ".join(value) if isinstance(value, list | tuple) else value
