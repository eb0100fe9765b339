"""Phase 5, Event. The text gives it no rules; ruling: one card from each House in rotation, until all are played."""

from collections.abc import Sequence

from engine.events import EVERYONE
from engine.forms import Order
from games.emperor_wars.actions import Play
from games.emperor_wars.diplomacy import negator
from games.emperor_wars.events import CardPlayed, Excommunicated, TechLost
from games.emperor_wars.fortunes import eliminate_the_fallen, revolt, strip_offices
from games.emperor_wars.legality import bar_to_play
from games.emperor_wars.phases.city import found_cities
from games.emperor_wars.phases.fate import discover_planet
from games.emperor_wars.phases.intrigue import scheme, targets
from games.emperor_wars.realm import Realm
from games.emperor_wars.round import Round
from games.emperor_wars.tables import TREACHERY, EventCard


def event(now: Round) -> None:
    while any(_plays(now, house) for house in now.initiative):
        for house in now.initiative:
            for order in _plays(now, house):
                if _play(now, house, order):
                    break


def _plays(now: Round, house: str) -> list[Order[Play]]:
    return [order for order in now.orders(house, Play) if order.action.card != TREACHERY]


def _play(now: Round, house: str, order: Order[Play]) -> bool:
    """False if the card stays where it is, which does not use the House's go."""
    play, card = order.action, now.tables.event[order.action.card]
    if bar := bar_to_play(now.realm, house, now.playable(house), play):
        now.skip(house, order, bar)
        return False
    if card.effect == "inquisition" and play.target not in now.realm.least("church"):
        now.skip(house, order, "not_least")
        return False
    if card.effect == "intrigue":
        play = Play(card.name, targets(now, house)[0])
    now.hand(house).remove(card.name)
    negated_by = negator(now, house, card.name, _threatened(now.realm, card, play.target))
    now.emit(CardPlayed(EVERYONE, house, card.name, order.action.target, negated_by))
    if negated_by:
        now.settle(house, order, "failed", "negated")
    else:
        now.settle(house, order)
        _take_effect(now, house, card, play)
        eliminate_the_fallen(now)
    now.state.fate.discard(card.name)  # last, so that Vau Meddling cannot draw itself
    return True


def _threatened(realm: Realm, card: EventCard, target: str | None) -> Sequence[str | None]:
    """Whom the card is aimed at, for Diplomacy."""
    match card.effect:
        case "rebellion" if target:
            return [realm.planets[target].holder]
        case "cancel_vote" if not realm.rogue:
            return [realm.regent]
        case "wipe":
            return [house for house in realm.living if card.stock in realm.favors(house)]
        case "embargo":
            return realm.least("guild")
    return [target]


def _take_effect(now: Round, house: str, card: EventCard, play: Play) -> None:
    realm, target = now.realm, play.target or ""
    match card.effect:
        case "explore":
            discover_planet(now, house)
        case "gain":
            now.change(house, card.stock, card.amount, "event", card.name)
        case "city":
            found_cities(now, house, target, 1, free=True)
        case "intrigue":
            scheme(now, house, "card", list(dict.fromkeys([target, *targets(now, house)])))
        case "treaty":
            now.treaties.append((target, house))
        case "cancel_vote":
            realm.vote_cancelled = True
        case "drain":
            now.change(target, card.stock, -card.amount, "event", card.name)
        case "steal":
            now.steal(house, target, card.stock, card.amount, "event", card.name)
        case "rebellion":
            revolt(now, target)
        case "excommunicate":
            _excommunicate(now, target)
        case "inquisition" if play.tech:
            realm.houses[target].techs.remove(play.tech)
            now.emit(TechLost(EVERYONE, target, play.tech))
        case "draw":
            now.draw(house, card.amount)
        case "peace":
            now.peace = True
        case "wipe":
            for victim in realm.living:
                if held := realm.houses[victim].amount(card.stock):
                    now.change(victim, card.stock, -held, "event", card.name)
        case "embargo":
            for victim in realm.least("guild"):
                now.change(victim, card.stock, -card.amount, "event", card.name)


def _excommunicate(now: Round, name: str) -> None:
    """Ruling: this turn is the ban's first, and of two bans the longer stands."""
    house, turns = now.realm.houses[name], now.dice.stream("excommunication").roll()
    house.excommunicated_until = max(house.excommunicated_until, now.realm.turn + turns - 1)
    house.church = 0
    now.emit(Excommunicated(EVERYONE, name, turns, house.excommunicated_until))
    strip_offices(now, name)
