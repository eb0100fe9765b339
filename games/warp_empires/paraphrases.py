"""Other ways in which players put an order. Each is filed as the order that it stands for, and no help lists it."""

from collections.abc import Sequence
from functools import partial

from engine.forms import Form, OrderError, Supply
from engine.names import either
from engine.paraphrases import paraphrase
from games.warp_empires.chits import without
from games.warp_empires.spelling import Groups, buy_order, flat, play_order, unit_list
from games.warp_empires.view import View

SYNONYMS = {
    "ALL": "the army, my army, our army, the whole army, my whole army, the entire army, my entire army, the rest, "
    "everyone else, everything else, all the rest, the offer, the whole offer, my whole offer, all recruits, "
    "all the recruits, all my recruits, all troops, all my troops, my troops, our troops, the troops, the others",
    "AND": "but, then, .",
    "ASSASSINATE": "assassinate the leader, kill the leader",
    "BEATEN": "if beaten, if defeated, when beaten, when defeated, if i lose, if we lose",
    "BEHIND": "there",
    "BUT": "but leave, but keep",
    "BUY": "take",
    "DISCARD": "get rid of, throw out, drop",
    "ENEMY": "the enemy, the enemy's, enemy's, their, the rival",
    "EXTRA": "extras, extra recruits",
    "EXTRAS": "on extras, for extras, on extra recruits, for extra recruits, on the extra recruits, on extra units",
    "HIT": "strike, curse, target",
    "KEEP": "hold on to, hold onto, hang on to, retain",
    "KILL": "target, pick, go for, aim for",
    "LEAVE": "leaving, keep, keeping",
    "LOSE": "sacrifice, take losses on, take losses from",
    "MOVE": "ride, walk",
    "OFFERED": "on offer, from my offer, from the offer, in my offer",
    "PUT": "show, keep, place, display",
    "RETREAT": "fall back, pull back, withdraw, flee",
    "SHOW": "display",
    "SPEND": "spend up to, spend at most, budget, allow",
    "STACK": "of the stack, of my stack, of my stacks",
    "TOP": "on top",
    "TROOPS": "the troops",
    "USE": "play, cast",
}

_TO_STAY = "Units that do not move defend by themselves. To plan cards, write: USE BATTLE CARDS AT <place> ALWAYS"
_TO_LEAVE = "Units that stay need no order. To leave some out of a move, write: MOVE ALL BUT <n unit> TO <place>"
HINTS = (
    dict.fromkeys(("defend", "fortify", "garrison", "guard", "protect"), _TO_STAY)
    | dict.fromkeys(("leave", "stay"), _TO_LEAVE)
    | dict.fromkeys(("assassinate", "spy", "scout"), "That takes a card. Write it as: PLAY <card> ON <place>")
    | {"disband": "Units leave only in battle, by a card or for want of upkeep. CUTS says which go first."}
    | {"hide": "Rivals see only the top unit of a stack. To choose it, write: SHOW <unit>"}
    | {"save": "KEEP <card> holds it when your hand overfills, and USE <card> NEVER keeps it out of battles."}
)


def _at(place: str | None) -> str:
    return f" AT {place}" if place else ""


def _ranked(verb: str, view: View, names: Sequence[str], place: str | None = None) -> str:
    return f"{verb} {', '.join(names)}{_at(place)}"


def _move_the_rest(view: View, units: Groups, start: str, end: str) -> str:
    return f"MOVE ALL BUT {unit_list(view.module, flat(units))} FROM {start} TO {end}"


def _move_the_troops(view: View, start: str, end: str) -> str:
    """By their type. Where that differs from the whole stack, or from a kind with "Troops" in its name, we ask."""
    mobile = view.module.mobile(view.mine.get(start, ()))
    troops = [unit for unit in mobile if "troops" in view.module.kinds[unit].types]
    if mobile and not troops:
        raise OrderError(f"No unit at {start} has the type troops. Name those that go.")
    return f"MOVE {'ALL' if troops == mobile else unit_list(view.module, troops)} FROM {start} TO {end}"


def _buy(view: View, units: Groups, place: str) -> str:
    return buy_order(view.module, flat(units), place)


def _buy_the_rest(view: View, units: Groups, place: str) -> str:
    if absent := [unit for unit in flat(units) if unit not in view.offer]:
        raise OrderError(f"Your offer has no {absent[0]} to leave out.")
    if not (rest := without(view.offer, flat(units))):
        raise OrderError("That leaves nothing to buy. Recruits that you do not want need no order.")
    return buy_order(view.module, rest, place)


def _play_for(effect: str, view: View, target: str) -> str:
    cards = view.module.cards_that(effect)
    held = [card for card in cards if card in view.hand]
    if len(held) > 1:
        raise OrderError(f"Say which card, {either(held)}. Write it as: PLAY <card> ON {target}")
    if not held:
        raise OrderError(
            f"That takes the card {either(cards)}, which you do not hold." if cards else "No card does that."
        )
    return play_order(held[0], target)


def _send_a_card(view: View, card: str, target: str) -> str:
    if view.module.cards[card].effect == "move":
        raise OrderError("Say who goes. Write it as: MOVE ALL FROM <place> TO <place>")
    return play_order(card, target)


def _use_only(view: View, card: str, rival: str | None, place: str | None, when: str | None) -> str:
    where = f"{f' AGAINST {rival}' if rival else ''}{_at(place)}"
    if when == "NEVER" or not (where or when == "IF NEEDED"):
        raise OrderError(f'"only" is not clear here. Write it as: USE {card} [AGAINST <rival>] [AT <place>] <when>')
    use = f"USE {card}{where} {when or 'IF NEEDED'}"
    return f"USE {card} NEVER\n{use}" if where else use


def paraphrases(stacks: Supply, offer: Supply) -> list[Form]:
    """A place that is labelled AT, ON or FROM may be left to the position, so where it must be said, AGAINST leads."""
    return [
        paraphrase(
            "MOVE ALL [BEHIND] [AND] [,] LEAVE <units:n unit>... FROM <start:place> TO <end:place>",
            _move_the_rest,
            stacks,
        ),
        paraphrase("MOVE TROOPS FROM <start:place> TO <end:place>", _move_the_troops, stacks),
        paraphrase("BUY ALL BUT <units:n unit>... AT <place>", _buy_the_rest, offer),
        paraphrase("BUY <units:n unit>... OFFERED AT <place>", _buy, offer),
        paraphrase("HIT <target> WITH <card>", _send_a_card),
        paraphrase("SPY AGAINST|ON|AT <target>", partial(_play_for, "spy")),
        paraphrase("ASSASSINATE AGAINST|AT|IN <target:place>", partial(_play_for, "kill_leader")),
        paraphrase("SEND <card> TO|AGAINST|AFTER <target>", _send_a_card),
        paraphrase("USE <card:cards> [AGAINST <rival>] [AT|IN <place>] [<when>] ONLY", _use_only),
        paraphrase("KILL ENEMY <names:unit>...", partial(_ranked, "TARGET")),
        paraphrase("LOSE <names:unit>... FIRST", partial(_ranked, "LOSSES")),
        paraphrase("DISBAND|CUT <names:unit>... FIRST", partial(_ranked, "CUTS")),
        paraphrase("RETREAT TO <names:place>... BEATEN", partial(_ranked, "RETREAT TO")),
        paraphrase("PUT <names:unit>... TOP [STACK] [AT|IN <place>]", partial(_ranked, "SHOW")),
        paraphrase("SPEND <gold> [GOLD] EXTRAS [AT|IN <place>]", lambda view, gold, place: f"EXTRA {gold}{_at(place)}"),
    ]
