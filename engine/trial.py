"""A turn played for a seat's own eyes. It starts from the seat's view, and so can tell the seat nothing new."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engine.choices import Caveat
from engine.dice import Dice, seed_from
from engine.events import Event, seen_by
from engine.forms import Order, Parsed
from engine.lines import read_lines
from engine.ruleset import AnyRuleset, GameOver, RuleError, Sheet, Wait


class Rival(NamedTuple):
    parsed: Parsed[Any]
    before: Any  # its view of the guessed state
    caveats: Sequence[Caveat]  # what its own receipt would have said
    after: Any
    events: Sequence[Event]


class Trial(NamedTuple):
    guessed: Any  # the state that it was played on
    rivals: dict[str, Rival]  # those that gave orders
    view: Any
    events: Sequence[Event]
    status: Wait | GameOver


def play_trial(
    ruleset: AnyRuleset, view: Any, seat: str, orders: Sequence[Order[Any]], rivals: Mapping[str, str | None], roll: int
) -> Trial:
    """A rival gives its text, or the bot's for None, or nothing if it is left out. `roll` picks the dice."""
    if not ruleset.can_imagine:
        raise RuleError(f"{ruleset.title} has no trial turns.")
    dice = Dice(seed_from(f"trial {roll}"), 1)
    guessed = ruleset.imagine(view, dice.aside("imagine"))
    waiting, given = ruleset.waiting(guessed), {}
    for rival in waiting.seats if isinstance(waiting, Wait) else ():
        if rival != seat and rival in rivals:
            theirs, text = ruleset.view(guessed, rival), rivals[rival]
            text = ruleset.bot(theirs, dice.aside(f"bot {rival}")) if text is None else text
            parsed = ruleset.parse(theirs, read_lines(text))
            given[rival] = (
                parsed,
                theirs,
                ruleset.caveats(theirs, parsed.orders, ruleset.forecast(theirs, parsed.orders)),
            )
    sheets = [Sheet(seat, orders), *(Sheet(rival, parsed.orders) for rival, (parsed, _, _) in given.items())]
    state, events = ruleset.resolve(ruleset.load(ruleset.dump(guessed)), sheets, dice)
    played = {name: Rival(*one, ruleset.view(state, name), seen_by(events, name)) for name, one in given.items()}
    return Trial(guessed, played, ruleset.view(state, seat), seen_by(events, seat), ruleset.waiting(state))
