"""Small positions on the map of Europe, for tests that read like play.

The tests mostly use its north-west corner, where Silt is Perilous:

    York (City State) borders Alba, Dogger, Eire, Kent and Wessex
    Kent (Village) borders Dogger, Frisia, Paris, Wessex and York
    Paris (City State) borders Breton, Frisia, Kent, Loire, Rhine and Wessex
    Frisia (Village) borders Dogger, Jutland, Kent, Paris, Rhine and Saxony
"""

from collections import Counter

from engine.dice import ScriptedDice
from engine.playtest import Playtest
from games.warp_empires import DARK_SUN
from games.warp_empires.state import Stack

KING = "Sorcerer King"
CAPITALS = {"Kalak": "York", "Hamanu": "Moscow", "Nibenay": "Toledo"}


def names(text):
    """A list from "2 Soldiers, King"."""
    found = []
    for part in filter(None, map(str.strip, text.split(","))):
        count, name = part.split(" ", 1) if part[0].isdigit() else (1, part)
        found += [KING if name == "King" else name] * int(count)
    return found


class Table(Playtest):
    """`stacks` is like {"Kent": "Kalak: 2 Soldiers"}. A King that it leaves out stands alone in his capital.

    Each seat holds its capital and any settlement that it stands in. Hands and offers are empty unless given, and the
    deck holds nothing but Marches.
    """

    def __init__(self, stacks=None, hands=None, markers=None, offer="", gold=10, seats=2, **options):
        super().__init__(DARK_SUN, list(CAPITALS)[:seats], options=options)
        state = self.state
        state.stacks = {}
        for place, text in (stacks or {}).items():
            owner, units = text.split(":")
            state.stacks[place] = Stack(owner, names(units))
        for seat, player in state.players.items():
            player.capital, player.gold = CAPITALS[seat], gold
            player.hand, player.offer = names((hands or {}).get(seat, "")), []
            if KING not in state.units(seat):
                state.stacks.setdefault(player.capital, Stack(seat, [])).units.append(KING)
        state.players["Kalak"].offer = names(offer)
        state.markers = {CAPITALS[seat]: seat for seat in state.players} | (markers or {})
        for place, stack in state.stacks.items():
            if state.atlas[place].revenue and stack.owner in state.players:
                state.markers[place] = stack.owner
        state.deck("Kalak").pile = ["March"] * 60
        state.pile("Kalak")[:] = []
        DARK_SUN.validate(state)

    def turn_of(self, dice=None, **sheets):
        """Play a turn in which every line must parse. Dice show 1 unless scripted."""
        self.play_strictly(sheets, ScriptedDice(dice, then=1))
        return self

    def holds(self, place, text):
        """Whether the territory has just this stack; "" for none."""
        stack = self.state.stacks.get(place)
        if not text or stack is None:
            return not text and stack is None
        owner, units = text.split(":")
        return stack.owner == owner and Counter(stack.units) == Counter(names(units))

    def of(self, *kinds, seat=None):
        events = self.seen_by(seat) if seat else self.events
        return [event for event in events if type(event).__name__ in kinds]

    @property
    def battle(self):
        (battle,) = self.of("Battle")
        return battle

    def outcomes(self, seat="Kalak"):
        """For each of the seat's lines, "done" or the reason why not."""
        lines = self.of("OrderDone", "OrderSkipped", "OrderRefused", seat=seat)
        return [getattr(event, "reason", "done") for event in lines]

    @property
    def spent(self):
        """The cards that have been played or discarded, Marches apart."""
        return [card for card in self.state.deck("Kalak").discards if card != "March"]

    @property
    def loose_chits(self):
        """The pile, with what has since been dealt from it."""
        offers = [unit for player in self.state.players.values() for unit in player.offer]
        return sorted(self.state.pile("Kalak") + offers)


def attack(
    attackers, defenders, cards="", their_cards="", orders="", their_orders="", at="Paris", dice=None, **options
):
    """Kalak attacks from Kent, and Hamanu defends."""
    hands = {"Kalak": f"March, {cards}", "Hamanu": their_cards}
    table = Table({"Kent": f"Kalak: {attackers}", at: f"Hamanu: {defenders}"}, hands, **options)
    return table.turn_of(dice, Kalak=f"MOVE ALL FROM Kent TO {at}\n{orders}", Hamanu=their_orders)
