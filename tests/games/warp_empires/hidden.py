"""What only one seat knows, for the tests that every ruleset must pass."""

from games.warp_empires.actions import Extra, Rank, Use


def alter_secrets(state, seat):
    module, player = state.module, state.players[seat]
    if player.out is not None:
        return
    player.gold += 17
    cards, chits = list(module.cards), list(dict.fromkeys(module.chits))
    player.hand = [cards[cards.index(card) - 1] for card in player.hand]
    player.discards = player.hand[:1]
    player.offer = [chits[chits.index(unit) - 1] for unit in player.offer]
    state.deck(seat).pile.reverse()
    state.pile(seat).reverse()

    places = [place for place, stack in state.stacks.items() if stack.owner == seat]
    tops = {place: state.top(place) for place in places}
    player.standing = {f"SHOW {top} AT {place}": Rank("SHOW", (top,), place) for place, top in tops.items()}
    player.standing["USE BATTLE CARDS NEVER"] = Use("BATTLE CARDS", None, None, "NEVER")
    player.standing["EXTRA 9 GOLD"] = Extra(9, None, None)
    # Every covered unit changes, and a covered King moves to the last stack that can cover him.
    covered = {place: len(state.stacks[place].units) - 1 for place in places}
    for place in places:
        state.stacks[place].units = [tops[place]] + [chits[len(place) % len(chits)]] * covered[place]
    if module.king and module.king not in tops.values():
        state.stacks[[place for place in places if covered[place]][-1]].units[-1] = module.king
