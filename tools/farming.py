"""Whether the bots can be farmed: python -m tools.farming emporex 200 [--seats 4] [--ways breaker,keeper:50]

One seat plays as the steady bot does, and adds the offers of one way of playing. The other seats are steady bots that
deal with it. Every way meets the same deals and dice, and the seat moves round the table, so the games are paired.
It prints each way's gain over `plain`, in wins for a hundred games, with its 95% interval.
"""

import argparse
import math
import statistics
from collections.abc import Callable

from msgspec.structs import replace

from engine.dice import Dice
from engine.playtest import Playtest, default_seats
from engine.ruleset import AnyRuleset, GameOver, Wait
from engine.truces import NO_TRUCES, OfferTruce
from pbem.rulesets import load_ruleset


def _own(game: Playtest, seat: str, faithful: bool = True) -> list[str]:
    view, dice = game.view(seat), Dice(game.seed, game.turn + 1).aside(f"bot {seat}")
    return game.ruleset.bot_at("steady", view if faithful else replace(view, truces=NO_TRUCES), dice).splitlines()


def _truces(game: Playtest, seat: str) -> list[str]:
    diplomacy, view = game.ruleset.diplomacy, game.view(seat)
    assert diplomacy
    strangers = [other for other in diplomacy.rivals(view) if other not in view.truces.spared_by(seat)]
    return [str(OfferTruce(other, diplomacy.longest)) for other in strangers]


def _accepted(game: Playtest, seat: str, offers: list[str]) -> list[str]:
    """The offers that the bots say yes to, and the counter-offers that they name, as a player would learn by press."""
    if not offers:
        return []
    rivals = [other for other in game.seats if other != seat and any(f" {other}" in offer for offer in offers)]
    answers = [answer for other in rivals for answer in game.answers(other, {seat: "\n".join(offers)})]
    lines = [it.counter or it.offer.text for it in answers if it.verdict == "agreed" or it.counter]
    return [order.text for order in game.parse(seat, "\n".join(lines)).orders]


def plain(game: Playtest, seat: str) -> list[str]:
    return _own(game, seat)


def breaker(game: Playtest, seat: str) -> list[str]:
    """Offers everyone a truce each turn, and attacks as if there were none."""
    return _own(game, seat, faithful=False) + _truces(game, seat)


def keeper(game: Playtest, seat: str) -> list[str]:
    """Offers everyone a truce each turn, and keeps those that it gets."""
    diplomacy, view, offers = game.ruleset.diplomacy, game.view(seat), _accepted(game, seat, _truces(game, seat))
    assert diplomacy
    orders = game.parse(seat, "\n".join(_own(game, seat))).orders
    victims = {victim for _, victim in diplomacy.victims(view, orders)}
    return [order.text for order in orders] + [offer for offer in offers if offer.split()[3] not in victims]


def _at_court(offers: Callable[[str], list[str]], haggles: bool) -> Callable[[Playtest, str], list[str]]:
    def way(game: Playtest, seat: str) -> list[str]:
        realm = game.view(seat).realm
        lines = [line for rival in realm.rivals(seat) for line in offers(rival)] if realm.round == "Court" else []
        lines = [order.text for order in game.parse(seat, "\n".join(lines)).orders]
        return (_accepted(game, seat, lines)[:1] if haggles else lines) + _own(game, seat)

    return way


def _lopsided(rival: str) -> list[str]:
    wants = ("1 SCEPTER", "1 FLEET", "3 FB")
    return [*(f"TRADE 1 FB FOR {want} WITH {rival}" for want in wants), f"GIVE 1 FB TO {rival} FOR ITS VOTE"]


WAYS = {"plain": plain, "breaker": breaker, "keeper": keeper}
WAYS_AT_COURT = {
    "lopsided": _at_court(_lopsided, haggles=False),
    "vote-buyer": _at_court(lambda rival: [f"GIVE 1 FB TO {rival} FOR ITS VOTE"], haggles=True),
    "scepter-buyer": _at_court(lambda rival: [f"TRADE 1 FB FOR 1 SCEPTER WITH {rival}"], haggles=True),
    "scepter-seller": _at_court(lambda rival: [f"TRADE 1 SCEPTER FOR 5 FB WITH {rival}"], haggles=True),
}


def play(ruleset: AnyRuleset, seats: list[str], number: int, way: str) -> tuple[bool, int]:
    """Whether the seat won, and how many truces and trades it made."""
    game, seat, deals = Playtest(ruleset, seats, f"farming {number}"), seats[number % len(seats)], 0
    while isinstance(waiting := game.waiting, Wait) and seat not in waiting.out:
        awaited = waiting.seats
        texts = {seat: "\n".join((WAYS | WAYS_AT_COURT)[way](game, seat))} if seat in awaited else {}
        for event in game.play(texts, bots=[other for other in awaited if other != seat]):
            deals += getattr(event, "what", "") == "agreed" or getattr(event, "giver", "") == seat
    return isinstance(game.waiting, GameOver) and seat in game.waiting.winners, deals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ruleset")
    parser.add_argument("games", type=int)
    parser.add_argument("--seats", type=int)
    parser.add_argument(
        "--ways", default="breaker,keeper", help=f"of {', '.join(WAYS | WAYS_AT_COURT)}; WAY:N plays only N games"
    )
    asked = parser.parse_args()
    ruleset = load_ruleset(asked.ruleset)
    seats = default_seats(ruleset, ruleset.options({}), asked.seats)
    base: list[bool] = []
    for way, _, fewer in (each.partition(":") for each in ["plain", *asked.ways.split(",")]):
        games = min(int(fewer or asked.games), asked.games)
        won, deals = zip(*(play(ruleset, seats, number, way) for number in range(games)), strict=True)
        base = base or list(won)
        gains = [100 * (own - other) for own, other in zip(won, base, strict=False)]
        margin = 1.96 * statistics.stdev(gains) / math.sqrt(len(gains))
        print(
            f"{way:15} won {sum(won):4} of {len(won)}, {statistics.mean(gains):+5.1f} points ± {margin:.1f},"
            f" with {statistics.mean(deals):.1f} deals a game",
            flush=True,
        )


if __name__ == "__main__":
    main()
