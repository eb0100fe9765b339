"""Phase 7, Technology."""

from engine.events import EVERYONE
from games.emperor_wars.actions import Learn, Research
from games.emperor_wars.events import ResearchBought, TechLearned
from games.emperor_wars.legality import bar_to_tech
from games.emperor_wars.round import Round


def technology(now: Round) -> None:
    for house in now.realm.living:
        for order in now.orders(house, Research):
            if _buy_research(now, house, order.action.points):
                now.emit(ResearchBought(EVERYONE, house, order.action.points))
                now.settle(house, order)
            else:
                now.skip(house, order, "unaffordable")
        _learn(now, house)


def _buy_research(now: Round, house: str, points: int, tech: str = "") -> bool:
    if paid := now.pay(house, points, "research", tech):
        now.realm.houses[house].research += points
    return paid


def _learn(now: Round, name: str) -> None:
    """The first line that can be met, buying whatever research it lacks. The others are its fallbacks."""
    house, learned = now.realm.houses[name], False
    for order in now.orders(name, Learn):
        tech = order.action.tech
        if learned:
            now.settle(name, order, "unused", "one_tech")
        elif bar := bar_to_tech(now.realm, name, now.playable(name), tech):
            now.skip(name, order, bar)
        elif learned := _buy_research(now, name, max(now.tables.prices.tech - house.research, 0), tech):
            house.research -= now.tables.prices.tech
            house.techs.append(tech)
            now.discard(name, tech)
            now.emit(TechLearned(EVERYONE, name, tech))
            now.settle(name, order)
        else:
            now.skip(name, order, "unaffordable")
