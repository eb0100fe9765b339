"""Phase 4, Intrigue: the sealed bid, the Imperial Eye's free roll, and the Intrigue Table."""

from collections.abc import Callable

from engine.dice import Stream
from engine.events import EVERYONE
from games.emperor_wars.actions import Bid
from games.emperor_wars.events import BidWon, CardsDiscarded, CardStolen, DuelFought, HandSeen, Intrigued, Source
from games.emperor_wars.fortunes import eliminate_the_fallen, revolt
from games.emperor_wars.legality import bar_to_rebellion
from games.emperor_wars.round import Round
from games.emperor_wars.tables import IMPERIAL_EYE, Intrigue


def intrigue(now: Round) -> None:
    if winner := _auction(now):
        scheme(now, winner, "bid", targets(now, winner))
    if (eye := now.realm.ministries[IMPERIAL_EYE].minister) and now.active(eye):
        scheme(now, eye, "eye", targets(now, eye))


def _auction(now: Round) -> str | None:
    """Only the winner pays, and only the winning bid is shown. The parser has held each bid within its cash."""
    orders = {house: now.last_order(house, Bid) for house in now.realm.living}
    bids = {house: order.action.amount if order else 0 for house, order in orders.items()}
    totals = {house: bid + now.tables.house[house].bid_bonus for house, bid in bids.items()}
    best = max(totals.values())
    leaders = [house for house, total in totals.items() if total == best > 0]
    winner = now.dice.stream("tied bid").choice(leaders) if leaders else None
    for house, order in orders.items():
        if order and house == winner:
            now.settle(house, order)
        elif order and not totals[house]:
            now.settle(house, order, "unused", "no_bid")
        elif order:
            now.settle(house, order, "failed", "lost_roll_off" if house in leaders else "outbid")
    if winner:
        now.pay(winner, bids[winner], "bid")
        now.emit(BidWon(EVERYONE, winner, bids[winner], best))
    return winner


def targets(now: Round, house: str) -> list[str]:
    """Every rival: the TARGET list, then the Regent, then by scepters."""
    realm = now.realm
    rivals = now.dice.stream(f"targets of {house}").shuffled(realm.rivals(house))
    rivals.sort(key=lambda rival: (rival != realm.regent, -realm.houses[rival].scepters))
    return list(dict.fromkeys([rival for rival in now.standing(house).target if rival in rivals] + rivals))


class Plot:
    """One roll on the Intrigue Table."""

    def __init__(self, now: Round, house: str, rivals: list[str], row: Intrigue, dice: Stream) -> None:
        self.now, self.house, self.rivals, self.row, self.dice = now, house, rivals, row, dice
        self.target = rivals[0]

    def assassination(self) -> None:
        self.now.change(self.target, "nobles", -1, "intrigue", self.row.name)

    def rebel_rousing(self) -> None:
        realm = self.now.realm
        if restless := [planet for planet in realm.planets_of(self.target) if not bar_to_rebellion(realm, planet)]:
            revolt(self.now, self.dice.choice(restless))

    def instigate_duel(self) -> None:
        pair = self.now.standing(self.house).duel
        if not pair or not all(map(self.now.active, pair)):
            pair = (*self.rivals, self.house)
        houses = pair[0], pair[1]
        first, second = (self.dice.roll() + (house == self.house) for house in houses)
        self.now.emit(DuelFought(EVERYONE, houses, (first, second), self.house if self.house in houses else None))
        for house, total in zip(houses, (first, second), strict=True):
            if total == min(first, second):
                self.now.change(house, "nobles", -1, "intrigue", self.row.name)

    def spy(self) -> None:
        hand = self.now.hand(self.target)
        self.now.emit(HandSeen((self.house,), self.target, sorted(hand)))
        if hand:
            wished = [card for card in self.now.standing(self.house).spy if card in hand]
            card = wished[0] if wished else self.dice.choice(hand)
            hand.remove(card)
            self.now.hand(self.house).append(card)
            self.now.emit(CardStolen((self.house, self.target), self.house, self.target, card))

    def sabotage(self) -> None:
        if lost := self.dice.shuffled(self.now.hand(self.target))[: self.row.cards]:
            self.now.discard(self.target, *lost)
            self.now.emit(CardsDiscarded((self.target,), lost, "sabotage"))

    def betrayal(self) -> None:
        self.now.steal(self.house, self.target, "nobles", 1, "intrigue", self.row.name)

    def extortion(self) -> None:
        self.now.steal(self.house, self.target, self.row.stock, self.dice.roll(self.row.die), "intrigue", self.row.name)

    def windfall(self) -> None:
        self.now.change(self.house, self.row.stock, self.dice.roll(self.row.die), "intrigue", self.row.name)


RESULTS: dict[str, Callable[[Plot], None]] = {
    "Assassination": Plot.assassination,
    "Rebel Rousing": Plot.rebel_rousing,
    "Instigate Duel": Plot.instigate_duel,
    "Spy": Plot.spy,
    "Sabotage": Plot.sabotage,
    "Betrayal": Plot.betrayal,
    "Steal Tech": Plot.windfall,
    "Leverage": Plot.windfall,
    "Extortion": Plot.extortion,
    "Blackmail": Plot.windfall,
}


def scheme(now: Round, house: str, source: Source, rivals: list[str]) -> None:
    dice = now.dice.stream(f"intrigue by {source}")
    roll = dice.roll(len(now.tables.intrigues))
    plot = Plot(now, house, rivals, now.tables.intrigues[roll - 1], dice)
    now.emit(Intrigued(EVERYONE, house, source, roll, plot.row.name, plot.target if plot.row.aimed else None))
    added = Plot.extortion if plot.row.aimed else Plot.windfall  # by house rules
    RESULTS.get(plot.row.name, added)(plot)
    eliminate_the_fallen(now)
