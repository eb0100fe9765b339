"""Every order that makes sense now, for the order form and the web's pickers."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.choices import Item, Meter, OrderChoice, Purse
from engine.forms import Order
from engine.lines import stored_lines
from games.warp_empires.actions import BATTLE_CARDS, Action
from games.warp_empires.bot.advice import advice
from games.warp_empires.bot.outlook import Outlook
from games.warp_empires.bot.planner import Planner, Style
from games.warp_empires.chits import without
from games.warp_empires.events import OrderDone
from games.warp_empires.forecast import Forecast, forecast
from games.warp_empires.means import Means, means
from games.warp_empires.module import Module
from games.warp_empires.orders import parse_sheet
from games.warp_empires.spelling import play_order, unit_list, whole_stack
from games.warp_empires.view import View

MOVE, BUY, PLAY, DISCARD, STANDING = "Moves", "Recruits", "Cards", "Discards", "Standing orders"
WIDEST_SUGGESTION = 58  # a longer line would be wrapped in a mail


def choices(view: View, orders: Sequence[Order[Action]]) -> list[OrderChoice]:
    if not view.own or view.seat not in view.priority:
        return []
    left, given = means(view, orders), {order.text for order in orders}
    found = [
        *_moves(view, left),
        *_purchases(view, left),
        *_plays(view, left),
        *(OrderChoice(group=DISCARD, subject=card, text=f"DISCARD 1 {card}") for card in dict.fromkeys(left.hand)),
        *(it for it in _standing_orders(view, left) if it.text not in given and it.text not in view.own.standing),
    ]
    return _with_advice(view, orders, left, found)


def purses(view: View, orders: Sequence[Order[Action]], forecast: Forecast) -> list[Purse]:
    done = {order.line: it for order, it in zip(orders, forecast.outcomes, strict=True) if isinstance(it, OrderDone)}
    prices = {line: it.gold for line, it in done.items() if it.gold}
    moves = {line: 1 for line, it in done.items() if it.path}
    return [
        Purse("gold", forecast.closing + forecast.recruits, forecast.closing, prices),
        Purse("moves", view.moves, view.moves - len(moves)),
    ]


def _with_advice(
    view: View, orders: Sequence[Order[Action]], left: Means, found: list[OrderChoice]
) -> list[OrderChoice]:
    """The advised lines come first, in the order in which to write them."""
    planner = Planner(Outlook(view), left, Style())
    lead = next(
        step for step in planner.host_steps() if not step.units or len(planner.spell(step)) <= WIDEST_SUGGESTION
    )
    advised, by_text = advice(planner, lead), {choice.text: choice for choice in found}
    first = [
        OrderChoice(group=MOVE, subject=step.path[0], text=text, at=step.path[0], to=step.path[-1])
        for step, text in zip(advised.steps, advised.moves, strict=True)
        if len(text) <= WIDEST_SUGGESTION
    ]
    first += [OrderChoice(group=BUY, text=text) for text in advised.purchases]
    first += [by_text[text] for text in advised.plays + advised.discards if text in by_text]
    first += _room_for_the_draw(view, orders, [choice.text for choice in first])
    texts = {choice.text for choice in first}
    suggested = [replace(by_text.get(choice.text, choice), group=choice.group, suggested=True) for choice in first]
    return suggested + [choice for choice in found if choice.text not in texts]


def _room_for_the_draw(view: View, orders: Sequence[Order[Action]], advised: list[str]) -> list[OrderChoice]:
    """The weakest cards, as many as the draw would push out. A KEEP order says which go, so it needs none."""
    module = view.module
    room = max(module.rules.hand - module.rules.draw, 0)
    if len(view.hand) <= room or view.stands("KEEP"):
        return []

    def worth(name: str) -> tuple[bool, bool, float]:
        card = module.cards[name]
        return card.battle, card.reaction, card.amount or module.mean_force

    hand = forecast(view, [*orders, *parse_sheet(view, stored_lines(advised)).orders]).hand
    weakest = Counter(sorted(hand, key=worth, reverse=True)[room:])
    return [OrderChoice(group=DISCARD, subject=card, text=f"DISCARD {n} {card}") for card, n in weakest.items()]


def _items(module: Module, units: Sequence[str]) -> tuple[Item, ...]:
    return tuple(Item(unit, count, picked=count) for unit, count in module.tally(units).items())


def _about(view: View, place: str) -> str:
    if place in view.theirs:
        return f"a battle with about {view.estimate(place)}"
    revenue = view.atlas[place].revenue
    return f"revenue {revenue}" if revenue and view.markers.get(place) != view.seat else ""


def _moves(view: View, left: Means) -> Iterator[OrderChoice]:
    module = view.module
    for start, ready in left.ready.items() if left.moves > 0 else ():
        reach = view.reach(start, module.fastest(ready))
        for steps in sorted(set(reach.values())):
            able = module.mobile(ready, steps)
            who, items = min(whole_stack(view, start, steps), unit_list(module, able), key=len), _items(module, able)
            for end in sorted(end for end in reach if reach[end] == steps):
                way = f"FROM {start} TO {end}"
                yield OrderChoice(
                    group=MOVE,
                    subject=start,
                    text=f"MOVE {who} {way}",
                    note=_about(view, end),
                    at=start,
                    to=end,
                    blank=f"MOVE {{}} {way}",
                    items=items,
                    meters=(Meter("Force", items={item.name: module.forces[item.name] for item in items}),),
                )


def _purchases(view: View, left: Means) -> Iterator[OrderChoice]:
    module = view.module
    cost = module.force(left.offer)
    for place in view.musters:
        blank = f"BUY {{}} AT {place}"
        for unit, count in module.tally(left.offer).items():
            if (price := module.forces[unit]) <= left.gold:
                text, items = blank.format(f"1 {unit}"), (Item(unit, min(count, left.gold // price), picked=1),)
                buying = OrderChoice(group=BUY, subject=place, text=text, note=f"{price} gold", at=place, blank=blank)
                yield replace(buying, items=items, meters=(Meter("Gold", left.gold, {unit: price}),))
        if len(left.offer) > 1 and cost <= left.gold:
            yield OrderChoice(group=BUY, subject=place, text=blank.format("ALL"), note=f"{cost} gold", at=place)


def _plays(view: View, left: Means) -> Iterator[OrderChoice]:
    module = view.module
    for name in dict.fromkeys(left.hand):
        card = module.cards[name]
        targets: list[str | None] = []
        if card.effect == "move" or (card.spell and not view.has_wizard):
            continue
        if card.effect in ("gold", "foresee"):
            targets = [None]
        elif card.battle:
            armies = ((at, units) for at, units in left.stacks.items() if units)
            targets = [
                at
                for at, units in armies
                if (module.has_wizard(units) or not card.spell) and (at in view.theirs or view.threats(at))
            ]
        elif not card.reaction:
            targets = list(view.targets(name))
        if card.reaction or card.effect == "spy":
            targets += view.rivals
        for target in targets:
            at = target if target and target in view.atlas else ""
            yield OrderChoice(group=PLAY, subject=name, text=play_order(name, target), at=at)


def _ranking(verb: str, names: Sequence[str], note: str, at: str = "") -> Iterator[OrderChoice]:
    blank = f"{verb} {{}}" + (f" AT {at}" if at else "")
    if names:
        items = tuple(Item(name, counted=False, picked=int(name == names[0])) for name in dict.fromkeys(names))
        subject, text = verb.split()[0], blank.format(names[0])
        yield OrderChoice(group=STANDING, subject=subject, text=text, note=note, at=at, blank=blank, items=items)


def _standing_orders(view: View, left: Means) -> Iterator[OrderChoice]:
    module, cards = view.module, view.module.cards
    held = [name for name in dict.fromkeys(view.hand) if cards[name].battle or cards[name].reaction]
    for name in (BATTLE_CARDS, *held):
        for when in ("ALWAYS", "NEVER", "IF NEEDED"):
            yield OrderChoice(group=STANDING, subject="USE", text=f"USE {name} {when}")
    own = without(module.tally(unit for units in view.mine.values() for unit in units), [module.king])[::-1]
    refuges = [way for place in view.mine for way in view.atlas.exits[place] if way not in view.theirs]
    yield from _ranking("TARGET", list(module.tally(module.units.keys())), "your first pick from a beaten enemy")
    yield from _ranking("LOSSES", own, "who dies first in battle")
    yield from _ranking("CUTS", own, "who goes first at upkeep")
    yield from _ranking("RETREAT TO", refuges, "where beaten defenders go")
    yield from _ranking("KEEP", [*view.hand, *cards], "what a full hand holds on to")
    for place, units in left.stacks.items():
        yield from _ranking("SHOW", units if len(set(units)) > 1 else (), "the unit that rivals see", place)
    for place in view.musters:
        blank, note = f"EXTRA {{}} GOLD AT {place}", "for extra recruits, after buying a whole offer"
        gold = min(left.gold, 999)
        extra = OrderChoice(group=STANDING, subject="EXTRA", text=blank.format(gold), note=note, at=place, blank=blank)
        yield replace(extra, numbers=(0, 999), number=gold)
    for verb in dict.fromkeys(order.subject[0] for order in view.own.standing.values()) if view.own else ():
        yield OrderChoice(group=STANDING, subject="CANCEL", text=f"CANCEL {verb}")
