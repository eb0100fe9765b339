"""Every order that makes sense after those already on a sheet."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.choices import Item, Meter, OrderChoice, Purse
from engine.forms import Order
from games.emporex.actions import Abandon, Action, Bombard, Lot, Start
from games.emporex.economy import income_limit, offers
from games.emporex.events import Bought, Filed
from games.emporex.forecast import Forecast
from games.emporex.outlook import Actor
from games.emporex.phases.movement import all_that_can_go
from games.emporex.rehearsal import Rehearsal
from games.emporex.setup import default_start
from games.emporex.suggestions import suggestions
from games.emporex.units import DAMPER, NUKE, Force, Pick
from games.emporex.view import View

LARGEST_COUNT = 99  # that an order takes


def choices(view: View, orders: Sequence[Order[Action]]) -> list[OrderChoice]:
    if view.seat not in view.queue:
        return []
    rehearsal, given = Rehearsal(view, orders), {order.text for order in orders}
    menu = _Menu(rehearsal)
    found = [*menu.starts(), *menu.builds(), *menu.upgrades(), *menu.moves(), *menu.actions(), *menu.gifts()]
    found += [choice for choice in (*menu.standing_orders(), *menu.destruction()) if choice.text not in given]
    by_text = {choice.text: choice for choice in found}
    good = [replace(by_text.pop(choice.text, choice), suggested=True) for choice in suggestions(rehearsal)]
    return good + list(by_text.values())


def purses(view: View, orders: Sequence[Order[Action]], forecast: Forecast) -> list[Purse]:
    costs = {orders[it.line - 1].line: it.cost for it in forecast.events if isinstance(it, Bought)}
    slots = sum(market.slots for market in view.outlook.markets)
    return [Purse("Solats", forecast.budget, forecast.left, costs), Purse("slots", slots, forecast.spare_slots)]


def _so_many(group: str, blank: str, most: int, at: str, note: str = "", *meters: Meter) -> OrderChoice:
    choice = OrderChoice(group=group, subject=at, text=blank.format(1), note=note, at=at, blank=blank, meters=meters)
    return replace(choice, numbers=(1, min(most, LARGEST_COUNT)))


class _Menu:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self.rehearsal, self.turn, self.state = rehearsal, rehearsal.turn, rehearsal.state
        self.view, self.seat, self.tables = rehearsal.view, rehearsal.seat, rehearsal.view.tables
        self.house, self.outlook = self.state.houses[self.seat], self.view.outlook
        self.worlds, self.rivals = self.state.worlds_of(self.seat), self.state.rivals(self.seat)
        self.rival_worlds = [name for name, world in self.state.worlds.items() if world.owner in self.rivals]

    def starts(self) -> Iterator[OrderChoice]:
        given, home = default_start(self.seat, self.tables), self.rehearsal.unmoved.get(self.seat, Force())
        is_open = not self.view.turn and not self.turn.orders(self.seat, Start) and set(given) <= set(home.units)
        for kind in self.tables.own_armies(self.seat) if is_open and len(set(given)) > 1 else ():
            yield OrderChoice(group="Start", text=f"START {kind}, {kind}", at=self.seat)

    def builds(self) -> Iterator[OrderChoice]:
        for world, free in self.rehearsal.free_slots.items():
            for kind, offer in offers(self.state, self.seat, world).items():
                most = min(1 if offer.only_one else free, free, self._affordable(offer.price))
                if most:
                    meters = self._price(offer.price), Meter(f"Slots at {world}", free, each=1)
                    yield _so_many(
                        "Build", f"BUILD {{}} {kind} AT {world}", most, world, f"costs {offer.price}", *meters
                    )

    def _price(self, each: int) -> Meter:
        return Meter("Solats", self.house.treasury, each=each)

    def _affordable(self, price: int) -> int:
        return self.house.treasury // price if price else LARGEST_COUNT

    def upgrades(self) -> Iterator[OrderChoice]:
        for world in self.worlds if self.state.has(self.seat, "upgrades") else ():
            armies = self.tables.armies(self.rehearsal.unmoved.get(world, Force()))
            for kind, count in Counter(unit.kind for unit in armies if not unit.upgraded).items():
                if (cost := self.tables.units[kind].cost) and (most := min(count, self._affordable(cost))):
                    blank = f"UPGRADE {{}} {kind} AT {world}"
                    yield _so_many("Upgrade", blank, most, world, f"costs {cost}", self._price(cost))

    def _items(self, force: Force, ships: bool = True) -> tuple[Item, ...]:
        left_out = () if ships else self.tables.capacities
        kinds = Counter(it.kind for it in force.units if not self.tables.is_fixed(it) and it.kind not in left_out)
        nobles = [Item(noble, counted=False) for noble in force.nobles]
        return (*(Item(kind, min(count, LARGEST_COUNT)) for kind, count in kinds.items()), *nobles)

    def moves(self) -> Iterator[OrderChoice]:
        for origin, force in self.rehearsal.unmoved.items():
            items = self._items(force)
            if self.tables.has_berths(force):
                stops = self.outlook.stops(origin)
                if not self.tables.ships(force):
                    items = tuple(it for it in items if it.name not in self.tables.cargo_kinds)
                going = all_that_can_go(force, origin not in self.state.worlds, self.tables)
                items = tuple(replace(it, picked=going.count(it.name) + (it.name in going.nobles)) for it in items)
                for stop in (*stops.open, *stops.held, *stops.own, *stops.space):
                    note = f"{stop.foreign_units} of {stop.holder} there" if stop.foreign_units else ""
                    yield self._move(origin, stop.name, "ALL", items, note, self.tables.capacity(force.units))
                continue
            # With no ship of its own left, what stays can still take spare room on a route that is ordered.
            for convoy in self.turn.convoys:
                room = self.tables.room(convoy.force)
                aboard = tuple(replace(it, most=min(it.most, room)) if it.counted else it for it in items)
                if convoy.origin == origin and (aboard := tuple(item for item in aboard if item.most)):
                    yield self._move(origin, convoy.to, _one(aboard[0]), _first_picked(aboard), "in spare room", 0)

    def _move(self, origin: str, to: str, what: str, items: tuple[Item, ...], note: str, room: int) -> OrderChoice:
        """Ships that a line leaves out go along if its armies need them, so the room is that of all."""
        blank, tables = f"MOVE {{}} FROM {origin} TO {to}", self.tables
        spare = sum(tables.room(it.force) for it in self.turn.convoys if (it.origin, it.to) == (origin, to))
        cargo = {it.name: 1 for it in items if it.name in tables.cargo_kinds}
        dice = {it.name: tables.units[it.name].dice for it in items if it.name in tables.army_kinds}
        meters = (
            Meter("Room on the ships", room + spare, cargo),
            Meter("Dice", items=dice),
        )
        move = OrderChoice(group="Move", subject=origin, text=blank.format(what), note=note, at=origin, to=to)
        return replace(move, blank=blank, items=items, meters=tuple(meter for meter in meters if meter.items))

    def actions(self) -> Iterator[OrderChoice]:
        """Each is at the world that it aims at, or else where its noble is."""
        bidden = {event.actor for event in self.turn.events if isinstance(event, Filed)}
        duties = self._far_duties()
        for actor in self.outlook.actors:
            if actor.fleeing or actor.name in self.turn.moved or actor.name in bidden:
                continue
            ally = self.tables.allies.get(actor.name)
            who = f"{'NOBLE' if actor.at else 'ALLY' if ally else 'WORLD'} {actor.name}"
            can = "ANY" if actor.at else ally.action if ally else "DIPLOMACY"
            if can == "ANY":
                yield from self._near_duties(actor, who)
            for action, text, at in duties:
                if can in ("ANY", action) or action == "REST":
                    yield OrderChoice(group="Nobles", subject=actor.name, text=f"{who} {text}", at=at)

    def _far_duties(self) -> list[tuple[str, str, str]]:
        """The action, its words and its place, for those that work at any distance."""
        targets = [("DIPLOMACY", world, world) for world in self.outlook.prizes]
        targets += [("INTRIGUE", ally, "") for ally in self.outlook.courtships]
        targets += [(action, rival, "") for action in ("ASSASSINATE", "SABOTAGE") for rival in self.rivals]
        targets += [
            ("SABOTAGE", f"{rival} {kind}", "") for rival in self.rivals for kind in (*self.tables.capacities, NUKE)
        ]
        targets += [
            ("SABOTAGE", f"INDUSTRY AT {it}", it) for it in self.rival_worlds if self.state.worlds[it].income > 0
        ]
        targets += [("PLAN", "EARLIER", ""), ("PLAN", "LATER", ""), ("REST", "", "")]
        return [(action, f"{action} {target}".rstrip(), at) for action, target, at in targets]

    def _near_duties(self, actor: Actor, who: str) -> Iterator[OrderChoice]:
        place = actor.at or self.state.capital(self.seat) or ""
        texts = [] if actor.at else ["RECRUIT"]
        if place in self.worlds:
            texts += ["GOVERN"] + ["INCOME"] * (self.state.worlds[place].income < income_limit(place, self.tables))
        for text in texts:
            yield OrderChoice(group="Nobles", subject=actor.name, text=f"{who} {text}", at=place)
        items = self._items(self.rehearsal.unmoved.get(place, Force()), ships=False) if self.house.gateways else ()
        items = _first_picked(items)
        for world in self.worlds if items and place in self.worlds else ():
            if world != place and self.state.turn > self.state.awakening_until:
                blank = f"{who} FOCUS {{}} TO {world}"
                text = blank.format(_one(items[0]))
                yield OrderChoice(
                    group="Nobles", subject=actor.name, text=text, at=place, to=world, blank=blank, items=items
                )

    def gifts(self) -> Iterator[OrderChoice]:
        for mate in self.view.mates:
            if self.house.treasury and mate in self.view.queue:
                blank, numbers = f"GIVE {{}} TO {mate}", (1, min(999, self.house.treasury))
                gift = OrderChoice(group="Give", subject=mate, text=blank.format(1), blank=blank, numbers=numbers)
                yield replace(gift, meters=(self._price(1),))

    def standing_orders(self) -> Iterator[OrderChoice]:
        forces, standing = self.state.forces[self.seat], self.house.standing
        kinds = list(dict.fromkeys(unit.kind for unit in self.state.units(self.seat) if unit.kind != DAMPER))
        lines: list[tuple[str, str, str]] = []  # subject, text and place
        for place in ("", *(at for at, force in forces.items() if force.count(NUKE))) if NUKE in kinds else ():
            lines += [("Nukes", f"NUKES {mode}{place and f' AT {place}'}", place) for mode in ("SAFE", "SHIP", "FREE")]
        for place, force in forces.items():
            armies = dict.fromkeys(unit.kind for unit in self.tables.armies(force))
            lines += [(noble, f"LEAD {noble} {kind}", place) for noble in force.nobles for kind in armies]
        lines += [("Targets", f"TARGET {rival}", "") for rival in self.rivals if self.rivals[1:]]
        if self.tables.wages.keys() & kinds:
            lines.append(("Wages", f"MERCENARIES {'UNPAID' if standing.pay_mercenaries else 'PAID'}", ""))
        if self.house.artifacts:
            lines += [("Artifact", f"REROLL {use}", "") for use in ("RECRUIT", "BATTLE", *self.view.nobles)]
        lines += [("Refuge", f"REFUGE {world}", world) for world in self.worlds if self.worlds[1:]]
        lines += [("Capital", f"CAPITAL {world}", world) for world in self.worlds if world != self.seat]
        in_force = standing.spelt(self.tables)
        verbs = [verb for line in in_force if (verb := line.split()[0]) not in ("NOBLE", "ALLY", "WORLD")]
        lines += [("Cancel", f"CANCEL {what}", "") for what in (*standing.duties, *verbs)]
        for subject, text, at in lines:
            if text not in in_force:
                yield OrderChoice(group="Standing orders", subject=subject, text=text, at=at)
        for verb, listed in (("LOSSES", [kind for kind in kinds if kind in self.tables.army_kinds]), ("CUTS", kinds)):
            if listed[1:]:
                text, items = f"{verb} {listed[0]}", _first_picked(tuple(Item(kind, counted=False) for kind in listed))
                yield OrderChoice(
                    group="Standing orders", subject=verb.title(), text=text, blank=f"{verb} {{}}", items=items
                )

    def destruction(self) -> Iterator[OrderChoice]:
        bombed = {order.action.world for order in self.turn.orders(self.seat, Bombard)}
        for world in [] if self.turn.pax else self.rival_worlds:
            force = self.state.forces[self.seat].get(world, Force())
            if force.count(NUKE) and world not in bombed:
                yield _so_many("Bombard", f"BOMBARD {world} WITH {{}}", force.count(NUKE), world)
        for place, force in self.rehearsal.unmoved.items():
            # Units are disbanded before any is bought.
            before = self.outlook.state.forces[self.seat].get(place, Force())
            for kind, count in Counter(unit.kind for unit in force.units).items():
                if most := min(count, before.count(kind)):
                    yield _so_many("Disband", f"DISBAND {{}} {kind} AT {place}", most, place)
        abandoned = {order.action.world for order in self.turn.orders(self.seat, Abandon)}
        for world in self.worlds:
            for fate in ("NEUTRAL", "DISBAND") if world not in abandoned else ():
                yield OrderChoice(group="Abandon", subject=world, text=f"ABANDON {world} {fate}", at=world)


def _first_picked(items: tuple[Item, ...]) -> tuple[Item, ...]:
    return tuple(replace(item, picked=int(item is items[0])) for item in items)


def _one(item: Item) -> str:
    return str(Lot(1, Pick(item.name))) if item.counted else item.name
