"""What a sheet would do if no rival acted, found by running the real phases on a game imagined from the view."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from engine.dice import Dice
from engine.diplomacy import without_truce_orders
from engine.forms import Order
from engine.ruleset import Sheet
from games.emperor_wars.actions import Action, Attack, Bid, Play, Purge, Trade
from games.emperor_wars.events import Accounts, Ballot, CardsDiscarded, FleetsDisbanded, Outcome, Reason
from games.emperor_wars.imagine import known_state
from games.emperor_wars.muster import fleets_against, muster
from games.emperor_wars.odds import chance
from games.emperor_wars.phases.city import city
from games.emperor_wars.phases.coup import coup
from games.emperor_wars.phases.event import event
from games.emperor_wars.phases.fate import buy_card, hand_limit
from games.emperor_wars.phases.fleet import fleet
from games.emperor_wars.phases.influence import church_donations, guild_bribes
from games.emperor_wars.phases.production import production
from games.emperor_wars.phases.standing import standing_orders
from games.emperor_wars.phases.technology import technology
from games.emperor_wars.phases.trade import exchange
from games.emperor_wars.phases.upkeep import upkeep
from games.emperor_wars.phases.vote import ballot
from games.emperor_wars.phases.war import obstacle, ranked_attacks
from games.emperor_wars.realm import Realm
from games.emperor_wars.round import Round
from games.emperor_wars.tables import TREACHERY
from games.emperor_wars.view import Target, View

Caution: TypeAlias = Literal["low_bid", "disbanding", "idle_treachery", "crowns_rival", "influence_lost"]


class Trouble(Struct, frozen=True):
    order: str
    reason: Reason
    partly: bool = False
    line: int = 0
    fails: bool = True  # otherwise it is cut short, or is not needed


class Prospect(Struct, frozen=True):
    order: str
    target: Target
    with_treachery: int | None  # the chance, if the sheet ties that card to this attack


class Forecast(Struct, kw_only=True):
    accounts: Accounts
    after: Realm  # before any battle or vote
    troubles: list[Trouble]
    discards: list[str]
    cautions: list[Caution]
    prospects: list[Prospect]
    ballot: Ballot | None
    hand: list[str] = []  # what is left of it


def forecast(view: View, orders: Sequence[Order[Action]]) -> Forecast | None:
    if view.seat not in view.realm.living or view.realm.ending:
        return None
    now = Round(known_state(view), [Sheet(view.house, without_truce_orders(orders))], Dice(b"forecast"))
    cautions: list[Caution] = []
    prospects: list[Prospect] = []
    cast = None
    standing_orders(now)
    if view.realm.round == "Campaign":
        prospects = _campaign(now, view, cautions)
    else:
        cast = _court(now, view, cautions)
    return Forecast(
        accounts=now.accounts(view.house),
        after=now.realm,
        troubles=[
            Trouble(fact.order, fact.reason, status == "partly", order.line, status in ("skipped", "refused"))
            for order, fact in now.answered
            for status in [fact.status if isinstance(fact, Outcome) else "refused"]
            if fact.reason
        ],
        discards=[card for fact in now.events if isinstance(fact, CardsDiscarded) for card in fact.cards],
        cautions=cautions,
        prospects=prospects,
        ballot=cast,
        hand=[card for card in view.hand if card in now.hand(view.house)],
    )


def _campaign(now: Round, view: View, cautions: list[Caution]) -> list[Prospect]:
    house = view.house
    for phase in (hand_limit, production, upkeep):
        phase(now)
    if any(isinstance(fact, FleetsDisbanded) and fact.house == house for fact in now.events):
        cautions.append("disbanding")
    if bid := now.last_order(house, Bid):
        free_bid = max(now.tables.house[rival].bid_bonus for rival in view.realm.rivals(house))
        if bid.action.amount + now.tables.house[house].bid_bonus < free_bid:
            cautions.append("low_bid")
        else:
            now.pay(house, bid.action.amount, "bid")
    for order in now.orders(house, Play):
        if now.tables.event[order.action.card].effect == "intrigue" and order.action.card in now.hand(house):
            now.discard(house, order.action.card)
            now.settle(house, order)
    now.initiative = [house]
    for phase in (event, city, technology, fleet):
        phase(now)
    now.last_order(house, Purge)
    return _prospects(now, View(house, now.realm, view.summaries), cautions)


def _prospects(now: Round, after: View, cautions: list[Caution]) -> list[Prospect]:
    house, prospects = after.house, []
    if TREACHERY not in now.hand(house):
        for plot in now.orders(house, Play):
            now.skip(house, plot, "not_in_hand")
    plots = {order.action.target for order in now.orders(house, Play)}
    attacks = {order.action.planet for order in now.orders(house, Attack)}
    if plots - attacks:
        cautions.append("idle_treachery")
    for order in ranked_attacks(now, house):
        planet, most = order.action.planet, order.action.fleets
        if planet and (reason := obstacle(now, house, order.action, planet)):
            now.skip(house, order, reason)
        elif planet:
            matchup = muster(now.realm, house, fleets_against(now.realm, house, planet, most), planet)
            betraying = chance(matchup, now.tables.event[TREACHERY].amount) if planet in plots else None
            prospects.append(Prospect(order.text, after.target(planet, most), betraying))
    return prospects


def _court(now: Round, view: View, cautions: list[Caution]) -> Ballot | None:
    realm, house = now.realm, view.house
    for order in now.orders(house, Trade):
        now.hand(order.action.partner).extend(order.action.get.cards)
        if not exchange(now, house, order.action):
            now.skip(house, order, "undeliverable")
    church_donations(now)
    guild_bribes(now)
    coup(now)
    bought = any(entry.item in ("church", "guild") for entry in now.accounts(house).entries)
    if bought and realm.rogue and not view.realm.rogue:
        cautions.append("influence_lost")
    buy_card(now, house)
    cast = None if realm.rogue or realm.vote_cancelled else ballot(realm, house, now.standing(house))
    if cast and cast.candidate == realm.regent != house and realm.terms == now.tables.rules.terms_to_win - 1:
        cautions.append("crowns_rival")
    return cast
