"""How a bot deals: it weighs offers, writes its side of those that it accepts, and keeps its word.

It knows its seat's view and the offers made to it, and no more. Its answers hang on no dice, so asking again is no use.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from engine.dice import Dice
from engine.diplomacy import Answer, Offer, Verdict
from engine.lines import read_lines
from engine.ruleset import STEADY, AnyRuleset
from engine.truces import NO_TRUCES, USUAL, AcceptTruce, DeclineTruce, OfferTruce, Truce

MOST_WEIGHED = 4  # of one sheet's offers to one bot
LEAD = 1.25  # a seat leads when it is so many times as likely to win as the next
PROPOSES_ON = 1  # the roll of a die on which it offers a truce, if it has cause to


class Envoy:
    def __init__(self, ruleset: AnyRuleset, view: Any, level: str = STEADY) -> None:
        assert ruleset.diplomacy
        self.ruleset, self.diplomacy, self.view, self.seat = ruleset, ruleset.diplomacy, view, view.seat
        self.level = level
        self.rivals = self.diplomacy.rivals(view)

    @cached_property
    def _chances(self) -> dict[str, float]:
        state = self.ruleset.imagine(self.view, Dice(b"envoy"))
        return {seat: self.diplomacy.chance(state, seat) for seat in (self.seat, *self.rivals)}

    @cached_property
    def leader(self) -> str | None:
        first, *rest = sorted(self._chances, key=lambda seat: -self._chances[seat])
        return first if rest and self._chances[first] > LEAD * self._chances[rest[0]] else None

    def is_too_strong(self, other: str) -> bool:
        """It leads, or is well ahead of both the field and the bot. Shelter would help it more than the bot."""
        chances = self._chances
        return other == self.leader or chances[other] > LEAD * max(chances[self.seat], fmean(chances.values()))

    @cached_property
    def _prey(self) -> set[str]:
        """Those whom it would attack now, if it had promised nothing."""
        free = replace(self.view, truces=NO_TRUCES)
        return self._victims(free, self.ruleset.bot(free, Dice(b"envoy")))

    def _victims(self, view: Any, text: str) -> set[str]:
        orders = self.ruleset.parse(view, read_lines(text)).orders
        return {victim for _, victim in self.diplomacy.victims(view, orders)}

    def with_standing(self, offers: Sequence[Offer]) -> list[Offer]:
        """This turn's offers, after the truces that it was offered earlier and that none of them replaces."""
        anew = {self.seat, *(offer.sender for offer in offers if isinstance(offer.action, OfferTruce))}
        old = {it.sender: OfferTruce(self.seat, it.turns) for it in self.view.truces.offers if it.sender not in anew}
        return [*(Offer(sender, self.seat, str(action), action) for sender, action in old.items()), *offers]

    def answers(self, offers: Sequence[Offer], given: Sequence[Answer] = ()) -> list[Answer]:
        """One for each offer. Those that it has given already stand, and bind it when it weighs the rest."""
        known = {(answer.offer.sender, answer.offer.text): answer for answer in given}
        weighed = Counter(answer.offer.sender for answer in given)
        for offer in offers:
            if (offer.sender, offer.text) not in known:
                weighed[offer.sender] += 1
                if weighed[offer.sender] > MOST_WEIGHED:
                    answer = Answer(offer, "too many")
                elif not offer.is_backed:
                    answer = Answer(offer, "unpaid")
                elif isinstance(offer.action, OfferTruce):
                    answer = self._weigh_truce(offer)
                else:
                    answer = self.diplomacy.weigh(self.view, offer, _deals(list(known.values())), self.level)
                known[offer.sender, offer.text] = answer
        return list(known.values())

    def _weigh_truce(self, offer: Offer) -> Answer:
        verdict = self.verdict_on(offer.sender)
        if verdict == "agreed" and offer.action.turns > self.diplomacy.longest:
            return Answer(offer, "too long", str(OfferTruce(self.seat, self.diplomacy.longest)))
        return Answer(offer, verdict)

    def verdict_on(self, other: str) -> Verdict:
        """On a truce with that seat."""
        if other in self.view.truces.breakers:
            return "distrust"
        if self.is_too_strong(other):
            return "leader"
        return "no gain" if other in self._prey else "agreed"

    def sheet(self, answers: Sequence[Answer], write: Callable[[Any], str], people: Sequence[str], dice: Dice) -> str:
        """`write` gives the bot's own orders from a view. It may offer a truce to one of `people`."""
        truces = {it.offer.sender: it.verdict == "agreed" for it in answers if isinstance(it.offer.action, OfferTruce)}
        view, deals, record = self.view, _deals(answers), self.view.truces
        if made := [Truce((self.seat, other), self.diplomacy.turn(view)) for other in truces if truces[other]]:
            view = replace(view, truces=replace(record, in_force=(*record.in_force, *made)))
        text = write(self.diplomacy.bound(view, deals) if deals else view)
        lines = self.diplomacy.honour(self.view, deals, text.splitlines()) if deals else text.splitlines()
        lines += [str((AcceptTruce if agreed else DeclineTruce)(other)) for other, agreed in truces.items()]
        strangers = [it for it in people if it in self.rivals and it not in (*truces, *record.spared_by(self.seat))]
        return "\n".join(lines + self._proposal(strangers, text, dice))

    def _proposal(self, people: Sequence[str], text: str, dice: Dice) -> list[str]:
        """Now and then, while a third seat leads."""
        stream = dice.stream("proposal")
        if not people or stream.roll() != PROPOSES_ON or self.leader in (None, self.seat):
            return []
        attacked = self._victims(self.view, text)
        friends = [it for it in people if it not in attacked and self.verdict_on(it) == "agreed"]
        return [str(OfferTruce(stream.choice(friends), USUAL))] if friends else []


def _deals(answers: Sequence[Answer]) -> list[Offer]:
    """Those agreed, other than truces."""
    return [it.offer for it in answers if it.verdict == "agreed" and not isinstance(it.offer.action, OfferTruce)]
