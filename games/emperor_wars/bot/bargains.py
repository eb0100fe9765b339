"""What the bot makes of a trade, a gift or a price for its vote. It sells dearer than it buys."""

from collections.abc import Sequence
from math import ceil

from msgspec.structs import replace

from engine.diplomacy import Answer, Offer, Verdict
from engine.ruleset import STRONG
from games.emperor_wars.actions import Goods, Trade, VotePrice
from games.emperor_wars.bot.cards import near_victory
from games.emperor_wars.bot.court import candidate
from games.emperor_wars.bot.judge import chance_in
from games.emperor_wars.bot.strong import offers
from games.emperor_wars.goods import spelt
from games.emperor_wars.legality import bar_to_transfer
from games.emperor_wars.realm import Realm
from games.emperor_wars.tables import Stock
from games.emperor_wars.view import View

_VOTE_PRICE = 0.15  # of a fleet, for each vote
_PLANET_TURNS = 8  # of yield that a planet is reckoned at
_TOLERANCE = 0.98  # a trade may leave it this share of its chance of winning


def weigh(view: View, offer: Offer, agreed: Sequence[Offer], level: str) -> Answer:
    deal: Trade = offer.action
    if isinstance(deal, VotePrice):
        return _weigh_vote(view, offer, agreed)
    left = replace(view, realm=without(view, agreed))
    if level == STRONG and f"TRADE {spelt(deal.get)} FOR {spelt(deal.give)} WITH {offer.sender}" in offers(left):
        return Answer(offer, "agreed")
    verdict = _verdict(left, offer.sender, deal)
    short = ceil(worth(left, deal.get, selling=True) - worth(left, deal.give))
    if verdict == "too little":
        better = replace(deal, give=_with_more(deal.give, short))
        left.realm.houses[offer.sender].firebirds += short  # it names its price to one who cannot pay it, too
        if _verdict(left, offer.sender, better) == "agreed":
            return Answer(offer, verdict, f"TRADE {spelt(better.give)} FOR {spelt(better.get)} WITH {view.house}")
    return Answer(offer, verdict)


def _verdict(view: View, sender: str, deal: Trade) -> Verdict:
    """`deal` is as the sender wrote it. No card is for sale, since any answer would tell what is in the hand."""
    realm, house = view.realm, view.house
    if deal.get == Goods():
        return "agreed"
    if deal.get.cards or bar_to_transfer(realm, house, sender, deal.get):
        return "not for sale"
    if sender == realm.regent and (realm.rogue or realm.terms > 1):
        return "leader"
    if worth(view, deal.give) < worth(view, deal.get, selling=True):
        return "too little"
    if bar_to_transfer(realm, sender, house, deal.give):
        return "unpaid"
    after = realm.copy()
    _hand_over(after, house, sender, deal.get)
    _hand_over(after, sender, house, deal.give)
    return "agreed" if chance_in(after, house) >= _TOLERANCE * chance_in(realm, house) else "no gain"


def _weigh_vote(view: View, offer: Offer, agreed: Sequence[Offer]) -> Answer:
    realm, house, buyer = view.realm, view.house, offer.sender
    if buyer in view.truces.breakers:
        return Answer(offer, "distrust")
    if buyer == realm.regent and realm.terms > 1:
        return Answer(offer, "leader")
    is_sold = any(isinstance(other.action, VotePrice) for other in agreed)
    if is_sold or realm.rogue or realm.vote_cancelled or not (realm.votes(house) and realm.eligible(buyer)):
        return Answer(offer, "not for sale")
    is_ahead = all(realm.votes(house) > realm.votes(rival) for rival in realm.rivals(house))
    if is_ahead or realm.regent == house or (near_victory(realm) and candidate(view) != buyer):
        return Answer(offer, "no gain")
    price = ceil(_VOTE_PRICE * view.tables.prices.fleet * realm.votes(house))
    if worth(view, offer.action.give) >= price:
        return Answer(offer, "agreed")
    return Answer(offer, "too little", f"GIVE {price} FB TO {house} FOR ITS VOTE")


def worth(view: View, goods: Goods, selling: bool = False) -> float:
    """In Firebirds."""
    realm, prices = view.realm, view.tables.prices
    bought_and_sold: dict[Stock, tuple[float, float]] = {
        "firebirds": (1, 1),
        "research": (0.5, 1.25),
        "church": (0.5, 2),
        "guild": (0.5, 2),
        "fleets": (0.75 * prices.fleet, 1.5 * prices.fleet),
        "scepters": (0.25 * prices.fleet, 1.5 * prices.fleet),
    }
    total = sum(bought_and_sold[stock][selling] * amount for stock, amount in goods.stocks.items())
    turns = _PLANET_TURNS if selling else min(_PLANET_TURNS, realm.turn_limit - realm.turn) / 2
    total += sum(turns * (realm.planets[name].production + selling) for name in goods.planets)
    return total + prices.tech * len(goods.techs) * (3 if selling else 0.75) + prices.card * len(goods.cards) / 2


def without(view: View, agreed: Sequence[Offer]) -> Realm:
    """The realm once the bot has given what it promised. What it is to get may yet not come."""
    realm = view.realm.copy()
    for offer in agreed:
        _hand_over(realm, view.house, offer.sender, offer.action.get)
    return realm


def _hand_over(realm: Realm, giver: str, taker: str, goods: Goods) -> None:
    for house, sign in ((realm.houses[giver], -1), (realm.houses[taker], 1)):
        for stock, amount in goods.stocks.items():
            setattr(house, stock, house.amount(stock) + sign * amount)
    for planet in goods.planets:
        realm.planets[planet].holder = taker
    for tech in goods.techs:
        realm.houses[giver].techs.remove(tech)
        realm.houses[taker].techs.append(tech)


def _with_more(goods: Goods, firebirds: int) -> Goods:
    others = {stock: amount for stock, amount in goods.stocks.items() if stock != "firebirds"}
    return replace(goods, stocks={"firebirds": min(goods.stocks.get("firebirds", 0) + firebirds, 999), **others})
