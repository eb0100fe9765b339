"""The deal, and the first Fate phase."""

from engine.decks import Deck
from engine.dice import Dice
from engine.events import Event
from games.emperor_wars.phases.fate import fate
from games.emperor_wars.realm import House, Ministry, Planet, Realm
from games.emperor_wars.round import Round
from games.emperor_wars.state import EmperorWarsOptions, Secrets, Standing, State
from games.emperor_wars.tables import FATE, HOUSES, MINISTRIES, PLANET_TYPES, PLANETS, TABLES


def setup(options: EmperorWarsOptions, dice: Dice) -> tuple[State, list[Event]]:
    start, shuffle = TABLES.start, dice.stream("planet deck")
    planet_deck = Deck.shuffled((card.name for card in TABLES.planets), shuffle)
    planets = {card.name: Planet(card.type, None) for card in TABLES.imperial_planets}
    houses = {}
    for house in HOUSES:
        dealt = {name: Planet(PLANETS[name].type, house) for name in planet_deck.draw(start.planets, shuffle)}
        ruins = sum(PLANET_TYPES[planet.type].ruins for planet in dealt.values())
        houses[house] = House(scepters=start.scepters, fleets=start.fleets, nobles=start.nobles, research=ruins)
        planets |= dealt
    ministries = {name: Ministry(None, card.fleets) for name, card in MINISTRIES.items()}
    state = State(
        Realm(turn_limit=options.turn_limit, houses=houses, planets=planets, ministries=ministries),
        {house: Secrets([], Standing()) for house in HOUSES},
        Deck.shuffled(FATE, dice.stream("fate deck")),
        planet_deck,
    )
    now = Round(state, (), dice)
    fate(now)
    return state, now.events
