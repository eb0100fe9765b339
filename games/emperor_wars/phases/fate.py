"""Phase 1, Fate. Its draw closes the Court before, so that players see the cards; its discard opens the Campaign."""

from engine.events import EVERYONE
from games.emperor_wars.actions import BuyCard, Discard, Learn, Play
from games.emperor_wars.events import CardBought, CardsDiscarded, PlanetDiscovered
from games.emperor_wars.round import Round
from games.emperor_wars.tables import REBELS


def fate(now: Round) -> None:
    for house in now.realm.living:
        now.draw(house, 1 + now.tables.house[house].extra_cards + buy_card(now, house))
    discover_planet(now, REBELS)


def buy_card(now: Round, house: str) -> bool:
    bought = False
    for order in now.orders(house, BuyCard):
        if bought:
            now.refuse(house, order, "one_card")
        elif bought := now.pay(house, now.tables.prices.card, "card"):
            now.emit(CardBought(EVERYONE, house))
            now.settle(house, order)
        else:
            now.skip(house, order, "unaffordable")
    return bought


def discover_planet(now: Round, holder: str) -> None:
    for name in now.state.planet_deck.draw(1, now.dice.stream("planet deck")):
        now.realm.put_planet(name, holder)
        now.emit(PlanetDiscovered(EVERYONE, name, holder))


def hand_limit(now: Round) -> None:
    for house in now.realm.living:
        excess = len(now.hand(house)) - now.tables.rules.hand_limit
        going = _first_to_go(now, house)[: max(excess, 0)]
        for order in now.orders(house, Discard):
            gone = [card in going for card in order.action.cards]
            if all(gone):
                now.settle(house, order)
            else:
                now.settle(house, order, "partly" if any(gone) else "unused", "within_limit")
        if going:
            now.discard(house, *going)
            now.emit(CardsDiscarded((house,), going, "hand_limit"))


def _first_to_go(now: Round, house: str) -> list[str]:
    """Those named, then the oldest, then the KEEP list from its end, and last what this sheet means to use."""
    named = [card for order in now.orders(house, Discard) for card in order.action.cards]
    wanted = [order.action.card for order in now.orders(house, Play)]
    wanted += [order.action.tech for order in now.orders(house, Learn)]
    wanted += now.standing(house).keep
    rest = sorted(now.hand(house), key=lambda card: (1, -wanted.index(card)) if card in wanted else (0, 0))
    return list(dict.fromkeys(named + rest))
