"""The order forms. The parser, HELP and the rulebook's reference all come from this list."""

from bisect import insort
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from engine.forms import Form, OrderError, Parsed, Problem, Supply
from engine.grammar import Grammar
from engine.guessing.position import Rules
from engine.lines import Line
from engine.names import Names
from engine.slots import Choice, Counted, Name, Number, OneOf, Reading, Slot, Words
from engine.truces import truce_forms, truce_slots
from games.warp_empires import checks
from games.warp_empires.actions import BATTLE_CARDS, Action, Buy, Cancel, Discard, Extra, Move, Play, Rank, Use
from games.warp_empires.paraphrases import HINTS, SYNONYMS, paraphrases
from games.warp_empires.spelling import Groups, flat
from games.warp_empires.view import View


def copies(count: int, name: str) -> tuple[str, ...]:
    return (name,) * count


def _move(units: Groups | None, start: str, via: tuple[str, ...] | None, end: str, everything: bool) -> Move:
    return Move(flat(units), everything, (start, *(via or ()), end))


def _check_retreat(order: Rank, view: View) -> None:
    for place in order.names:
        checks.check_passable(view, place)


class _When(Name):
    """Any clear part of a name will do, but "only" or "if" alone must not pass for IF NEEDED."""

    def read(self, words: Words, view: Any) -> Reading | None:
        return None if words[-1].lower() in ("only", "if", "when", "as") else super().read(words, view)


_IF_NEEDED = ("WHEN NEEDED", "AS NEEDED", "ONLY IF NEEDED", "ONLY WHEN NEEDED", "IF NECESSARY", "WHEN NECESSARY")
_UNIT = Name("unit", lambda view: view.module.unit_names)
_CARD = Name("card", lambda view: view.module.card_names)
_SLOTS: dict[str, Slot] = {
    "n unit": Counted(_UNIT, copies),
    "n card": Counted(_CARD, copies),
    "unit": _UNIT,
    "card": _CARD,
    "cards": OneOf(_CARD, Name("card", Names([BATTLE_CARDS], {"ALL": BATTLE_CARDS, "ALL CARDS": BATTLE_CARDS}))),
    "place": Name("territory", lambda view: view.atlas.territories),
    "rival": Name("rival", lambda view: view.rivals),
    "target": Name("territory or rival", lambda view: (*view.atlas.territories, *view.realms)),
    "when": _When("choice", Names(["ALWAYS", "NEVER", "IF NEEDED"], dict.fromkeys(_IF_NEEDED, "IF NEEDED"))),
    "gold": Number(0, 999),
    "n": Number(1, 99),
    "verb": Choice("USE", "TARGET", "LOSSES", "RETREAT", "SHOW", "EXTRA", "KEEP", "CUTS"),
}

_STACKS = Supply("start", lambda view: {place: Counter(units) for place, units in view.mine.items()})
_OFFER = Supply("place", lambda view: {place: Counter(view.offer) for place in view.musters})

_FORMS = [
    Form(
        "MOVE ALL [BUT|EXCEPT <units:n unit>...] FROM <start:place> [VIA <via:place>...] TO <end:place>",
        partial(_move, everything=True),
        "Move a stack, without its forts and any units that other lines move; others that are too slow need BUT. "
        "It uses one move of a Move card.",
        "MOVE ALL BUT 1 Soldiers FROM York TO Paris",
        check=checks.check_line_of_move,
        supply=_STACKS,
    ),
    Form(
        "MOVE <units:n unit>... FROM <start:place> [VIA <via:place>...] TO <end:place>",
        partial(_move, everything=False),
        "Move part of a stack. Without VIA it takes a shortest way, round enemy stacks if it can.",
        "MOVE 2 Outriders, Druid FROM York VIA Kent TO Paris",
        check=checks.check_line_of_move,
        supply=_STACKS,
    ),
    Form(
        "PLAY|CAST <card> [ON|AT|AGAINST|IN <target>]",
        Play,
        "Play a card, on a territory or a rival if it needs one. A battle card, or one that cancels, is committed "
        "there for this turn. A Move card carries the MOVE lines that follow it.",
        "PLAY Assassin ON Paris",
        check=checks.check_play,
    ),
    Form(
        "BUY|BUILD|RECRUIT ALL AT|IN <place>",
        partial(Buy, ()),
        "Buy all that is left of your offer, or none of it if you cannot pay.",
        "BUY ALL AT York",
        check=checks.check_buy,
        supply=_OFFER,
    ),
    Form(
        "BUY|BUILD|RECRUIT <units:n unit>... AT|IN <place>",
        lambda units, place: Buy(flat(units), place),
        "Buy recruits from your offer, after this turn's revenue is in. They can move next turn.",
        "BUY 1 Templars AT York",
        check=checks.check_buy,
        supply=_OFFER,
    ),
    Form(
        "DISCARD <cards:n card>...",
        lambda cards: Discard(flat(cards)),
        "Give up cards just before your next draw, if you still hold them.",
        "DISCARD Famine, 2 March",
        check=checks.check_discard,
    ),
    Form(
        "USE <card:cards> [AGAINST <rival>] [AT|IN <place>] <when>",
        Use,
        "Standing: when to play a battle card, all BATTLE CARDS, or a card that cancels. "
        "<when> is ALWAYS, NEVER or IF NEEDED, which is the default.",
        "USE BATTLE CARDS AT Paris ALWAYS",
        check=checks.check_use,
    ),
    Form(
        "TARGET <names:unit>...",
        partial(Rank, "TARGET"),
        "Standing: your first pick from a beaten enemy. By default the one that it can least spare.",
        "TARGET Sorcerer King, Templars",
    ),
    Form(
        "LOSSES <names:unit>...",
        partial(Rank, "LOSSES"),
        "Standing: which of your units die first in battle. By default the weakest.",
        "LOSSES Dwarf Soldiers, Slave Soldiers",
    ),
    Form(
        "RETREAT [TO] <names:place>...",
        partial(Rank, "RETREAT"),
        "Standing: where beaten defenders go, if it is adjacent and free. By default towards your nearest city.",
        "RETREAT TO Kent, York",
        check=_check_retreat,
    ),
    Form(
        "SHOW <names:unit>... [AT|IN <place>]",
        partial(Rank, "SHOW"),
        "Standing: the unit on top of your stacks, or of one. By default the weakest that is no leader.",
        "SHOW Obsidian Golems AT York",
    ),
    Form(
        "EXTRA <budget:gold> [GOLD] [FORCE <force:n>] [AT|IN <place>]",
        Extra,
        "Standing: what to spend on the extra recruits that buying a whole offer earns, the least Force to accept "
        "and where they appear. By default nothing is bought.",
        "EXTRA 20 GOLD FORCE 5 AT York",
        check=checks.check_extra,
    ),
    Form(
        "KEEP <names:card>...",
        partial(Rank, "KEEP"),
        "Standing: the cards to keep, best first, when a draw overfills your hand. By default the oldest go.",
        "KEEP Bold Ploy, Grand March",
    ),
    Form(
        "CUTS <names:unit>...",
        partial(Rank, "CUTS"),
        "Standing: which units go first when you have more than upkeep allows. By default the weakest.",
        "CUTS Stone Walls",
    ),
    Form("CANCEL <verb>", Cancel, "Drop your standing orders of one kind.", "CANCEL USE"),
]


def _nicknames(view: View) -> dict[str, str]:
    realm = view.realms.get(view.seat or "")
    return dict.fromkeys(("home", "capital"), realm.capital) if realm else {}


GRAMMAR: Grammar[Action] = Grammar(
    _FORMS + truce_forms(lambda view: view.rivals, "Hamanu") + paraphrases(_STACKS, _OFFER),
    _SLOTS | truce_slots(Name("seat", lambda view: tuple(view.realms))),
    HINTS,
    synonyms=SYNONYMS,
    nicknames=_nicknames,
    rivals=lambda view: view.rivals,
)


def parse_sheet(view: View, lines: Sequence[Line], rules: Rules | None = None) -> Parsed[Action]:
    """The lines one by one, and then each MOVE ALL, whose pace depends on which units the others take."""
    parsed = GRAMMAR.parse(view, lines, rules)
    moves = [(order, order.action) for order in parsed.orders if isinstance(order.action, Move)]
    gone: dict[str, list[str]] = {}
    for _, move in moves:
        gone.setdefault(move.stops[0], []).extend(() if move.everything else move.units)
    for order, move in moves:
        if move.everything:
            try:
                gone[move.stops[0]] += checks.check_pace(move, view, gone[move.stops[0]])
            except OrderError as error:
                typed = next(line.text for line in lines if line.number == order.line)
                parsed.orders.remove(order)
                insort(parsed.problems, Problem(order.line, typed, str(error)), key=lambda problem: problem.line)
    return parsed
