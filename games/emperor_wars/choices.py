"""Every order that still makes sense beside a sheet. Those on the planner's own sheet are suggested."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.choices import Item, Meter, OrderChoice, Purse
from engine.forms import Order
from games.emperor_wars.actions import (
    Action,
    Attack,
    Bid,
    BuildCities,
    BuildFleets,
    BuyCard,
    BuyInfluence,
    Coup,
    Discard,
    Goods,
    Learn,
    Play,
    Purge,
    Research,
)
from games.emperor_wars.board import label_of
from games.emperor_wars.bot.cards import makes_peace
from games.emperor_wars.bot.court import GIFT_VERBS
from games.emperor_wars.bot.plan_campaign import plan_campaign
from games.emperor_wars.bot.plan_court import plan_court
from games.emperor_wars.bot.style import ADVICE
from games.emperor_wars.forecast import Forecast, forecast
from games.emperor_wars.goods import spelt, stock_word
from games.emperor_wars.legality import bar_to_coup, bar_to_influence, bar_to_play, bar_to_purge, bar_to_transfer
from games.emperor_wars.odds import rounded
from games.emperor_wars.standing_choices import standing_choices
from games.emperor_wars.tables import FACTIONS, SYMBIOTS, TREACHERY, Stock
from games.emperor_wars.view import View

_MOST_BUILT, _MOST_PAID = 99, 999  # in one line
_TRADED: tuple[Stock, ...] = ("firebirds", "scepters", "fleets", "research", "church", "guild")


def choices(view: View, orders: Sequence[Order[Action]]) -> list[OrderChoice]:
    foreseen = forecast(view, orders)
    if foreseen is None:
        return []
    menu = _Menu(view, [order.action for order in orders], foreseen)
    if view.realm.round == "Campaign":
        found, plan = [*menu.discards(), *menu.events(), *menu.purchases(), *menu.bid(), *menu.war()], plan_campaign
    else:
        found, plan = [*menu.favors(), *menu.coup_and_card(), *menu.trades()], plan_court
    found += standing_choices(view)
    advice, given = plan(view, ADVICE), {order.text for order in orders}
    is_followed = given.issubset(advice)  # its lines share one purse, so they are no advice beside other orders
    return _advised(found, [line for line in advice if is_followed and line not in given])


def purses(view: View, orders: Sequence[Order[Action]], forecast: Forecast | None) -> list[Purse]:
    if forecast is None:
        return []
    entries, costs = [entry for entry in forecast.accounts.entries if entry.amount < 0], {}
    failing = {trouble.line for trouble in forecast.troubles if not trouble.partly}
    for order in (order for order in orders if order.line not in failing):
        if paid := next((it for it in entries if (it.item, it.subject) == _entry_of(order.action)), None):
            entries.remove(paid)
            costs[order.line] = -paid.amount
    left = forecast.accounts.closing
    return [Purse("FB", left + sum(costs.values()), left, costs)]


def _entry_of(action: Action) -> tuple[str, str] | None:
    """The item and the subject under which the accounts have its price."""
    match action:
        case BuildCities():
            return "cities", action.planet
        case Learn():
            return "research", action.tech
        case BuyInfluence():
            return action.faction, ""
    items: dict[type, str] = {Bid: "bid", Research: "research", BuildFleets: "fleets", BuyCard: "card"}
    return (items[type(action)], "") if type(action) in items else None


def _advised(found: list[OrderChoice], advice: list[str]) -> list[OrderChoice]:
    """The advice comes first and in its own order, since attacks are ranked."""
    suggested = []
    for line in advice:
        fitting = [choice for choice in found if choice.text == line] or [c for c in found if _fills(c, line)]
        if fitting and fitting[0].text == line:
            found.remove(fitting[0])
            suggested.append(replace(fitting[0], suggested=True))
        elif fitting:  # a picker opens at the choice's own text, so that one stays
            suggested.append(
                replace(fitting[0], text=line, note="", suggested=True, blank="", numbers=None, items=(), in_return=())
            )
    return suggested + found


def _fills(choice: OrderChoice, line: str) -> bool:
    before, blank, after = choice.blank.partition("{}")
    return bool(blank) and line.startswith(before) and line.endswith(after)


class _Menu:
    def __init__(self, view: View, sheet: list[Action], foreseen: Forecast) -> None:
        self.view, self.sheet, self.house, self.tables = view, sheet, view.house, view.tables
        self.cash, self.hand = foreseen.accounts.closing, foreseen.hand
        self.discarding = foreseen.discards
        self.realm = foreseen.after
        self.after = replace(view, realm=foreseen.after, hand=tuple(foreseen.hand))

    def _has(self, *kinds: type) -> bool:
        return any(isinstance(action, kinds) for action in self.sheet)

    def _amount(self, group: str, blank: str, least: int, most: int, note: str, price: int = 1) -> OrderChoice:
        choice = OrderChoice(group=group, text=blank.format(least), note=note, blank=blank, numbers=(least, most))
        return replace(choice, meters=(Meter("FB", self.cash, each=price),))

    def _unnamed(self) -> list[str]:
        """The cards that no line has a use for yet. One that would go at the hand limit is kept if it is given one."""
        named = {card for action in self.sheet if isinstance(action, Discard) for card in action.cards}
        return [card for card in self.view.hand if card in (*self.hand, *self.discarding) and card not in named]

    def discards(self) -> Iterator[OrderChoice]:
        if set(self.discarding) & set(self._unnamed()):
            for card in self._unnamed():
                yield OrderChoice(group="Discard", subject=card, text=f"DISCARD {card}")

    def events(self) -> Iterator[OrderChoice]:
        for card in self._unnamed():
            for play in self.view.plays(card) if card != TREACHERY else ():
                if not bar_to_play(self.realm, self.house, self.view.hand, play):
                    at = label_of(play.target) if play.target in self.realm.houses else play.target or ""
                    yield OrderChoice(group="Events", subject=card, text=play.spelling, at=at)

    def purchases(self) -> Iterator[OrderChoice]:
        own = self.realm.houses[self.house]
        for name in self.after.city_sites:
            planet = self.realm.planets[name]
            if most := sum(planet.price(count) <= self.cash for count in range(1, planet.room + 1)):
                text, blank, note = f"BUILD 1 CITY AT {name}", f"BUILD {{}} CITIES AT {name}", f"{planet.price()} FB"
                price = Meter("FB", self.cash, totals=tuple(map(planet.price, range(1, most + 1))))
                cities = OrderChoice(group="Cities", subject=name, text=text, note=note, at=name, blank=blank)
                yield replace(cities, numbers=(1, most), meters=(price,))
        lacking = max(self.tables.prices.tech - own.research, 0)
        for card in self.view.learnable if lacking <= self.cash and not self._has(Learn) else ():
            if card in self._unnamed():
                yield OrderChoice(group="Technology", subject=card, text=f"LEARN {card}", note=f"{lacking} FB")
        if self.cash:
            yield self._amount("Technology", "RESEARCH {} POINTS", 1, min(self.cash, _MOST_PAID), "1 FB a point")
        if most := min(self.cash // own.fleet_price, _MOST_BUILT):
            fleets = self._amount("Fleets", "BUILD {} FLEETS", 1, most, f"{own.fleet_price} FB each", own.fleet_price)
            yield replace(fleets, text="BUILD 1 FLEET", at=label_of(self.house))

    def bid(self) -> Iterator[OrderChoice]:
        powers = self.tables.house
        free = max(powers[rival].bid_bonus for rival in self.view.realm.rivals(self.house))
        least = max(free - powers[self.house].bid_bonus, 0) + 1
        most = min(self.cash, self.view.realm.budget(self.house), _MOST_PAID)
        if least <= most and not self._has(Bid):
            yield self._amount("Intrigue", "BID {} FB", least, most, "only the winner pays")

    def war(self) -> Iterator[OrderChoice]:
        if makes_peace(self.view, [action for action in self.sheet if isinstance(action, Play)]):
            return
        attacks = [action for action in self.sheet if isinstance(action, Attack)]
        aimed, has_room = [attack.planet for attack in attacks], len(attacks) < self.tables.rules.ranked_attacks
        for target in self.after.targets():
            name, note = target.planet, f"about {rounded(target.chance)}%"
            if self.view.realm.planets[name].holder != target.holder:
                continue  # the sheet's own Rebellion bars it
            if has_room and name not in aimed:
                blank, numbers = f"ATTACK {name} WITH {{}} FLEETS", (1, min(target.fleets, _MOST_BUILT))
                attack = OrderChoice(group="War", subject=name, text=f"ATTACK {name}", note=note)
                yield replace(attack, at=label_of(self.house), to=name, blank=blank, numbers=numbers, number=numbers[1])
            plot = Play(TREACHERY, name)
            if TREACHERY in self._unnamed() and plot not in self.sheet and (has_room or name in aimed):
                yield OrderChoice(group="War", subject=name, text=plot.spelling, note="with an attack there", at=name)
        if has_room and None not in aimed and self.realm.fleets_of(self.house):
            yield OrderChoice(group="War", text="RETAKE", note="a planet lost this round")
        for name in self.realm.planets_of(SYMBIOTS) if not self._has(Purge) else ():
            if not bar_to_purge(self.realm, self.house, name):
                yield OrderChoice(group="War", subject=name, text=f"PURGE {name}", note="the Fleet's duty", at=name)

    def favors(self) -> Iterator[OrderChoice]:
        for faction in FACTIONS if self.cash and not self._has(Coup) else ():
            if not bar_to_influence(self.realm, self.house, faction):
                gift = self._amount(
                    "Favor", f"{GIFT_VERBS[faction]} {{}} FB", 1, min(self.cash, _MOST_PAID), "1 FB a point"
                )
                yield replace(gift, subject=faction.title())

    def coup_and_card(self) -> Iterator[OrderChoice]:
        if not bar_to_coup(self.realm, self.house):
            yield OrderChoice(group="Coup", text="DECLARE A COUP", note="ends the votes")
        price = self.tables.prices.card
        if price <= self.cash and not self._has(BuyCard) and self.realm.turn < self.realm.turn_limit:
            yield OrderChoice(group="Fate", text="BUY AN EXTRA FATE CARD", note=f"{price} FB")

    def trades(self) -> Iterator[OrderChoice]:
        for rival in self.view.realm.rivals(self.house):
            mine, theirs = self._goods(self.house, rival), self._goods(rival, self.house)
            deals = {
                f"GIVE {{}} TO {rival}": [mine],
                f"ACCEPT {{}} FROM {rival}": [theirs],
                f"TRADE {{}} FOR {{}} WITH {rival}": [mine, theirs],
            }
            for blank, sides in deals.items():
                if all(sides):
                    yield OrderChoice(
                        group="Trade",
                        subject=rival,
                        text=blank.format(*(_first(side[0]) for side in sides)),
                        note=f"{rival} must write it too",
                        at=label_of(rival),
                        blank=blank,
                        items=sides[0],
                        in_return=sides[1] if sides[1:] else (),
                    )

    def _goods(self, giver: str, taker: str) -> tuple[Item, ...]:
        """What it holds both as the Court opens and after the sheet."""
        realms, items = (self.view.realm, self.realm), []
        for stock in _TRADED:
            most = min(_MOST_PAID, *(realm.houses[giver].amount(stock) for realm in realms))
            if most and not bar_to_transfer(self.realm, giver, taker, Goods({stock: 1})):
                items.append(Item(stock_word(stock), most))
        lots = [Goods(planets=(name,)) for name in self.realm.planets_of(giver)]
        lots += [Goods(techs=(name,)) for name in self.realm.houses[giver].techs]
        lots = [lot for lot in lots if not any(bar_to_transfer(realm, giver, taker, lot) for realm in realms)]
        lots += [Goods(cards=(card,)) for card in self.hand if giver == self.house]
        items += [Item(spelt(lot), counted=False) for lot in lots]
        return tuple(replace(item, picked=int(item is items[0])) for item in items)


def _first(item: Item) -> str:
    """One of it, in canonical spelling."""
    return f"1 {item.name.removesuffix('S')}" if item.counted else item.name
