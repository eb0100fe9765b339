"""For the tests that every ruleset gets."""

from games.emperor_wars.state import Standing
from games.emperor_wars.tables import IMPERIAL_EYE, TABLES


def alter_secrets(state, seat):
    """Swap the seat's hand with the deck, reorder both decks, and change every standing order."""
    secrets, fate = state.secrets[seat], state.fate
    cards = fate.pile + fate.discards + secrets.hand
    held, piled = len(secrets.hand), len(fate.pile)
    secrets.hand, rest = cards[:held], cards[held:][::-1]
    fate.pile, fate.discards = rest[:piled], rest[piled:]
    state.planet_deck.pile.reverse()
    rivals = tuple(house for house in reversed(TABLES.house) if house != seat)
    secrets.standing = Standing(
        keep=("Peace",),
        target=rivals,
        duel=rivals[:2],
        spy=("Diplomacy",),
        negate=("Rebellion",),
        redraw=7,
        mercenaries="UNPAID",
        prefer=("Military Disaster",),
        losses="OWN",
        vote=rivals,
        appoint={IMPERIAL_EYE: rivals},
    )
