"""The Draw phase. It closes a turn in place of opening the next, so that the report can show the new hand."""

from collections.abc import Sequence

from games.warp_empires import chits
from games.warp_empires.actions import Discard
from games.warp_empires.events import DeckSeen, Drew, HandSeen, StackSeen
from games.warp_empires.state import Player
from games.warp_empires.turn import Turn

MOST_EXTRA_RECRUITS = 6  # a die's worth


def note_discards(turn: Turn) -> None:
    for seat in turn.acting:
        player = turn.players[seat]
        for line in turn.lines(seat, Discard):
            if chits.without(line.action.cards, chits.without(player.hand, player.discards)) == list(line.action.cards):
                line.skip("no_card")
            else:
                player.discards += line.action.cards
                line.done()


def draw(turn: Turn) -> None:
    """Deal cards and recruits to the seats whose turn comes next."""
    seats = turn.state.active
    for seat in seats:
        player = turn.players[seat]
        for card in player.discards:
            if card in player.hand:
                turn.spend(seat, card)
        player.discards = []
    for seat in seats:
        draw_cards(turn, seat)
    deal_offers(turn, seats)


def deal_offers(turn: Turn, seats: Sequence[str]) -> None:
    state, offer = turn.state, turn.module.rules.offer
    if state.refills:
        sharers = len(seats) if turn.module.rules.piles == "shared" else 1
        state.stock_up(sharers * (offer + MOST_EXTRA_RECRUITS))
    # One chit at a time, so that a pile that runs dry is shared out evenly.
    for _ in range(offer):
        for seat in seats:
            turn.players[seat].offer += chits.draw(turn.state.pile(seat), 1, turn.dice.stream("offers"))


def least_wanted(player: Player, hand: list[str], count: int) -> list[str]:
    keep = player.ranking("KEEP")
    return sorted(hand, key=lambda card: len(keep) - keep.index(card) if card in keep else 0)[: max(0, count)]


def draw_cards(turn: Turn, seat: str) -> None:
    player, rules = turn.players[seat], turn.module.rules
    drawn = turn.state.deck(seat).draw(rules.draw, turn.dice.stream("deck"))
    player.hand += drawn
    excess = least_wanted(player, player.hand, len(player.hand) - rules.hand)
    for card in excess:
        turn.spend(seat, card)
    turn.events.append(Drew((seat,), tuple(drawn), excess=tuple(excess)))


def take_looks(turn: Turn) -> None:
    """Spies and seers report after the deal, so that what they saw still holds when it is read."""
    for line in turn.watches:
        to, card, target = (line.seat,), turn.module.cards[line.action.card], line.action.target
        if target is None:
            turn.events.append(DeckSeen(to, tuple(turn.state.deck(line.seat).pile[: card.amount])))
        elif target in turn.players:
            turn.events.append(HandSeen(to, target, tuple(sorted(turn.players[target].hand))))
        elif army := turn.enemy(target, line.seat):
            units = turn.module.tally(army.units)
            turn.events.append(StackSeen(to, target, army.owner, units, turn.module.force(army.units), current=True))
