"""For the generic secrecy test."""

from games.fading_suns.state import NARRATOR, NARRATOR_ONLY, Aid, Call, Character, CharacterSheet, Trait


def alter_secrets(state, seat):
    """A player has no secret from the narrator, so only the narrator's can change unseen by every other seat."""
    if seat != NARRATOR:
        return
    for character in state.characters:
        character.aids.insert(0, Aid(NARRATOR_ONLY, "Unseen hand", 4))
        character.calls.insert(0, Call(NARRATOR_ONLY, ("Wits",), -3, "unheard"))
        if not character.open:
            character.sheet = CharacterSheet("a spy", {"Wits": Trait("characteristic", 9)}, {"garrotte": 4}, 1, 2, 8, 3)
    name = f"Unseen hand {len(state.characters)}"
    state.characters.insert(0, Character(name, None, CharacterSheet(), NARRATOR_ONLY, open=False))
    state.rolls[NARRATOR] = state.rolls.get(NARRATOR, 0) + 7
