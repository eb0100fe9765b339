"""A state from one view: for the forecast, for trying a sheet out, and for the strong bot."""

from engine.decks import Deck
from engine.dice import Dice
from engine.truces import stored
from games.emperor_wars.state import Secrets, Standing, State
from games.emperor_wars.view import View


def known_state(view: View) -> State:
    """Rivals hold no cards and the decks are empty, so that nothing unknown can happen."""
    secrets = {house: Secrets([], Standing.under(view.tables)) for house in view.realm.houses}
    if view.seat and view.standing:
        secrets[view.seat] = Secrets(list(view.hand), view.standing.copy(), dict(view.seen))
    return State(view.realm.copy(), secrets, Deck([]), Deck([]), stored(view.truces))


def imagine(view: View, dice: Dice) -> State:
    """Each rival still holds what the seat saw in its hand, as far as that fits, and the rest is dealt."""
    state, shuffle = known_state(view), dice.stream("imagined cards")
    sizes = {house: summary.cards for house, summary in view.summaries.items() if house != view.seat}
    unplaced = shuffle.shuffled(card for card in view.tables.fate if card not in view.hand)
    for house, size in sizes.items():
        seen = [card for card in unplaced if card in view.seen and view.seen[card].house == house][:size]
        state.secrets[house].hand = seen
        unplaced = [card for card in unplaced if card not in seen]
    state.fate = Deck(unplaced)
    for house, size in sizes.items():
        hand = state.secrets[house].hand
        hand += state.fate.draw(size - len(hand), shuffle)
    state.planet_deck = Deck.shuffled(view.realm.undiscovered, shuffle)
    return state
