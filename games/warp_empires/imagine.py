"""A state made from a view: bare, for the forecast, or with all that is hidden sampled."""

from collections.abc import Iterable

from engine.decks import Deck
from engine.dice import Dice, Stream
from engine.truces import stored
from games.warp_empires import chits
from games.warp_empires.actions import Rank
from games.warp_empires.chits import without
from games.warp_empires.state import SHARED, Player, Result, Seen, Stack, State
from games.warp_empires.view import View, spread

SAVINGS = 2  # turns of revenue that a rival may have put by


def bare_position(view: View) -> State:
    """The seat's own affairs as they are. A rival has no cards or gold, and its stacks are copies of their tops."""
    players = {name: Player(it.capital, king_seen=it.king_seen, out=it.out) for name, it in view.realms.items()}
    if view.seat and (own := view.own):
        player = players[view.seat]
        player.gold, player.hand, player.offer = own.gold, list(own.hand), list(own.offer)
        player.standing, player.hands_seen, player.deck_seen = dict(own.standing), dict(own.hands_seen), own.deck_seen
    rules = view.module.rules
    return State(
        module=view.module,
        atlas=view.atlas,
        turn_limit=view.turn_limit,
        kings_immune=view.kings_immune,
        turn=view.turn,
        mover=[*view.priority, *players][0] if view.sequential else None,
        players=players,
        stacks={at: Stack(it.owner, sorted(spread(it.units)) or [it.top] * it.size) for at, it in view.stacks.items()},
        markers=dict(view.markers),
        blighted=list(view.blighted),
        decks={key: Deck([]) for key in (players if rules.decks == "own" else [SHARED])},
        piles={key: [] for key in (players if rules.piles == "own" else [SHARED])},
        captured=spread(view.captured),
        trails=list(view.trails),
        battles=list(view.battles),
        refills=view.refills,
        chit_sets=view.chit_sets,
        truces=stored(view.truces),
    )


def imagine(view: View, dice: Dice) -> State:
    state, stream = bare_position(view), dice.stream("imagine")
    for key in state.piles:
        _sample_chits(view, state, key, stream)
    for key in state.decks:
        _sample_cards(view, state, key, stream)
    for rival in view.rivals:
        state.players[rival].gold = stream.below(SAVINGS * view.realms[rival].revenue + view.module.setup.gold + 1)
    for place, stack in view.theirs.items():
        if stack.seen_count:
            state.seen[place] = Seen(view.module.tally([stack.top, *spread(stack.seen)]), stack.seen_count + 1)
        if state.top(place) != stack.top:
            state.players[stack.owner].standing[f"SHOW {stack.top} AT {place}"] = Rank("SHOW", (stack.top,), place)
    if len(state.living) < 2:
        state.result = Result(tuple(state.living), "death of Kings" if view.module.king else "conquest")
    return state


def _sharers(view: View, key: str) -> list[str]:
    return [rival for rival in view.rivals if key in (SHARED, rival)]


def unseen_chits(view: View, key: str) -> list[str]:
    """Those of one pile's chits that the seat cannot point to."""
    placed = [stack.top for stack in view.theirs.values() if key in (SHARED, stack.owner)] + spread(view.captured)
    if key in (SHARED, view.seat):
        placed += [*view.offer, *(unit for units in view.mine.values() for unit in units)]
    return without(view.module.chits * view.chit_sets, placed)


def unseen_cards(view: View, key: str) -> list[str]:
    own = view.own
    placed = [card for rival, hand in own.hands_seen.items() if key in (SHARED, rival) for card in hand] if own else []
    return without(
        view.module.deck, [*placed, *own.hand, *own.deck_seen] if own and key in (SHARED, view.seat) else placed
    )


def _take(bag: list[str], count: int, full: Iterable[str], dice: Stream) -> list[str]:
    """A GM may have put more on the map than the box holds, so a bag that runs out does not cut the draw short."""
    taken = chits.draw(bag, count, dice)
    spares = tuple(full) if len(taken) < count else ()
    return taken + [dice.choice(spares) for _ in range(count - len(taken))]


def sample_hand(view: View, rival: str, bag: list[str], dice: Stream) -> list[str]:
    count, seen = view.realms[rival].cards, view.own.hands_seen.get(rival, ()) if view.own else ()
    return [*seen[:count], *_take(bag, count - len(seen), view.module.deck, dice)]


def lair_weights(view: View, rival: str) -> dict[str, int]:
    """How likely each stack is to hold a rival's King: a large one, above all if he has been seen in it."""
    king, stacks = view.module.king, {place: it for place, it in view.theirs.items() if it.owner == rival}
    if not king:
        return {}
    sure = [
        at
        for at, it in stacks.items()
        if it.top == king or (king in it.seen and it.seen_count == sum(it.seen.values()))
    ]
    weights = {
        at: it.size**2 * (5 if king in it.seen else 1) for at, it in stacks.items() if king in it.seen or it.unknown
    }
    return dict.fromkeys(sure[:1], 1) or weights or {at: 1 for at, it in stacks.items() if it.size > 1}


def kings_lair(view: View, rival: str, dice: Stream) -> str | None:
    """A guess at the stack that covers a rival's King; none if he is on top of one."""
    weights = {
        at: weight for at, weight in lair_weights(view, rival).items() if view.stacks[at].top != view.module.king
    }
    lot = dice.below(sum(weights.values()) or 1)
    return next((place for place, weight in weights.items() if (lot := lot - weight) < 0), None)


def recalled_units(view: View, place: str, has_king: bool, dice: Stream) -> list[str]:
    """The part of a rival's stack that comes from what has been seen of it."""
    stack, king = view.stacks[place], view.module.king
    pool = [unit for unit in spread(stack.seen) if unit != king]
    units = chits.draw(pool, stack.seen_count - (has_king and king in stack.seen), dice)
    return [stack.top, *[king] * has_king, *units][: stack.size]


def filled_up(view: View, place: str, recalled: list[str], bag: list[str], dice: Stream) -> list[str]:
    return sorted(recalled + _take(bag, view.stacks[place].size - len(recalled), view.module.chits, dice))


def _sample_chits(view: View, state: State, key: str, dice: Stream) -> None:
    rivals = _sharers(view, key)
    lairs = [kings_lair(view, rival, dice) for rival in rivals]
    places = [place for place, stack in view.theirs.items() if stack.owner in rivals]
    recalled = {place: recalled_units(view, place, place in lairs, dice) for place in places}
    bag = without(unseen_chits(view, key), [unit for units in recalled.values() for unit in units[1:]])
    for place, units in recalled.items():
        state.stacks[place].units = filled_up(view, place, units, bag, dice)
    left = view.pile if key in (SHARED, view.seat) else None
    for _ in range(view.module.rules.offer):
        for rival in rivals:
            if rival in state.active and len(bag) > (left or 0):
                state.players[rival].offer += chits.draw(bag, 1, dice)
    state.piles[key] = bag if left is None else bag[:left] + _take([], left - len(bag), view.module.chits, dice)


def _sample_cards(view: View, state: State, key: str, dice: Stream) -> None:
    bag, deck = unseen_cards(view, key), state.decks[key]
    for rival in _sharers(view, key):
        state.players[rival].hand = sample_hand(view, rival, bag, dice)
    if key in (SHARED, view.seat) and view.deck is not None:
        top = list(view.own.deck_seen[: view.deck]) if view.own else []
        deck.pile, deck.discards = top + _take(bag, view.deck - len(top), view.module.deck, dice), bag
    else:
        deck.pile = dice.shuffled(bag)
