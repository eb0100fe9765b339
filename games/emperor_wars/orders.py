"""Every order's form, declared once for the parser, the help and the rulebook."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace

from engine.forms import Form
from engine.grammar import Grammar
from engine.names import either
from engine.truces import truce_forms, truce_slots
from games.emperor_wars.actions import (
    Action,
    Appoint,
    Attack,
    Bid,
    BuildCities,
    BuildFleets,
    BuyCard,
    BuyInfluence,
    Cancel,
    Coup,
    Discard,
    Instruct,
    Learn,
    Play,
    Purge,
    Research,
    Trade,
    VotePrice,
)
from games.emperor_wars.checks import check
from games.emperor_wars.goods import GoodsSlot, TheirGoods
from games.emperor_wars.paraphrases import INTRIGUE, PARAPHRASE_SLOTS, PARAPHRASES, SYNONYMS
from games.emperor_wars.slots import NOTHING, slots_of
from games.emperor_wars.state import Standing
from games.emperor_wars.tables import TABLES, Tables

_STANDING_VERBS = "|".join(verb.upper() for verb in Standing.__struct_fields__)


def _form(pattern: str, make: Callable[..., Any], help: str, example: str) -> Form:
    return Form(pattern, make, help, example, check=check)


def _standing(pattern: str, help: str, example: str, make: Callable[..., Instruct] | None = None) -> Form:
    verb = pattern.split()[0].split("|")[0].lower()
    return _form(pattern, make or partial(Instruct, verb), f"Standing. {help}", example)


def _campaign(tables: Tables) -> list[Form]:
    prices, rules = tables.prices, tables.rules
    return [
        _form(
            "DISCARD <cards:card>...",
            Discard,
            f"Campaign. Choose which cards go when you hold more than {rules.hand_limit}.",
            "DISCARD Hover Tech, Peace",
        ),
        _form("BID <amount:FB to bid>", Bid, "Campaign. A sealed bid for a roll on the Intrigue Table.", "BID 6 FB"),
        _form(
            "PLAY <card> [ON|AT|AGAINST|TO|TARGETING <target>] [FOR <tech>]",
            Play,
            "Campaign. Play an event from your hand, on a House or planet if it needs one. FOR names a technology.",
            "PLAY Heresy ON LiHalan",
        ),
        _form(
            "BUILD|BUY <count:n cities> [AT|ON|IN|TO] <planet>",
            BuildCities,
            f"Campaign. Each city costs {prices.city} FB, plus 1 for each one already there.",
            "BUILD 2 CITIES AT Cadiz",
        ),
        _form(
            "LEARN|RESEARCH <tech>",
            Learn,
            f"Campaign. Spend {prices.tech} research on a technology in your hand, "
            "buying what you lack at 1 FB a point.",
            "LEARN Nanotech",
        ),
        _form(
            "RESEARCH <points:n points>",
            Research,
            "Campaign. Put research by for later, at 1 FB a point.",
            "RESEARCH 8 POINTS",
        ),
        _form(
            "BUILD|BUY <count:n fleets>",
            BuildFleets,
            f"Campaign. Each costs {prices.fleet} FB, and can fight at once.",
            "BUILD 1 FLEET",
        ),
        _form(
            "ATTACK <planet> [WITH <fleets>]",
            Attack,
            f"Campaign. All your fleets go unless you give a number. Of up to {rules.ranked_attacks} such lines, "
            "the first that is still legal is fought.",
            "ATTACK Severus",
        ),
        _form(
            "RETAKE [WITH <fleets>]",
            Attack,
            "Campaign. An ATTACK line for a planet that you lose earlier in the same round, if you lose one.",
            "RETAKE",
        ),
        _form(
            "PURGE <planet>", Purge, "Campaign. Choose the Symbiot planet for the Stigmata Fleet's duty.", "PURGE Kish"
        ),
    ]


def _court(tables: Tables) -> list[Form]:
    prices, rules = tables.prices, tables.rules
    return [
        _form(
            "TRADE <give:your goods> FOR <get:goods> WITH <partner:house>",
            Trade,
            "Court. It happens only if the other House writes the same deal from its side.",
            "TRADE 10 FB, CARD Heresy FOR 1 SCEPTER WITH Hazat",
        ),
        _form(
            "GIVE <give:your goods> TO <partner:house>",
            Trade,
            "Court. A gift, if they ACCEPT it.",
            "GIVE 5 FB TO Hazat",
        ),
        _form(
            "GIVE <give:your goods> TO <partner:house> FOR [ITS|THEIR|YOUR|THE|A] VOTE|VOTES",
            VotePrice,
            "Court. The same gift, as the price of a vote. A bot that accepts it votes for you; a player need not.",
            "GIVE 9 FB TO Hazat FOR ITS VOTE",
        ),
        _form(
            "ACCEPT <get:goods> FROM <partner:house>",
            Trade,
            "Court. Take a gift that the other House gives in the same round.",
            "ACCEPT 5 FB FROM Decados",
        ),
        _form(
            "DONATE <amount:FB for the Church>",
            partial(BuyInfluence, "church"),
            "Court. Buy Church influence at 1 FB a point.",
            "DONATE 6 FB",
        ),
        _form(
            "BRIBE <amount:FB for the Guild>",
            partial(BuyInfluence, "guild"),
            "Court. Buy Guild influence at 1 FB a point.",
            "BRIBE 6 FB",
        ),
        _form(
            "DECLARE [A] COUP",
            Coup,
            f"Court. As Regent, end the votes and try to hold Byzantium II for {rules.rogue_turns} more turns.",
            "DECLARE A COUP",
        ),
        _form(
            "BUY [AN|A|1|ONE] [EXTRA] [FATE] CARD",
            BuyCard,
            f"Court. Pay {prices.card} FB for one more card in the Fate draw that follows.",
            "BUY AN EXTRA FATE CARD",
        ),
    ]


def _standing_orders(tables: Tables) -> list[Form]:
    return [
        _standing(
            "VOTE [FOR] <value:house>...",
            "All your votes go to the first of these that can be Regent. Default: yourself.",
            "VOTE FOR Hazat, Hawkwood",
        ),
        _form(
            "APPOINT <houses:house>... [TO|AS] <ministry>",
            Appoint,
            "Standing. If you are elected, the first of these that is free takes the post. Default: by lot.",
            "APPOINT Decados, Hazat TO Imperial Eye",
        ),
        _standing(
            "TARGET <value:house>...",
            "Whom your intrigues fall on. Default: the Regent, or else the rival with most scepters.",
            "TARGET Decados, Hazat",
        ),
        _standing(
            "DUEL <first:house> AND|VS|AGAINST <second:house>",
            "Who fights a duel that you instigate. Default: your first two targets.",
            "DUEL Decados AND Hazat",
            lambda first, second: Instruct("duel", (first, second)),
        ),
        _standing(
            "SPY FOR <value:card>...",
            "What your Spy takes if it is there. Default: a card at random.",
            "SPY FOR Diplomacy, Nanotech",
        ),
        _standing(
            "KEEP <value:card>...",
            "Which cards to hold on to, best first, at the hand limit. Default: the oldest go.",
            "KEEP Excommunication, Diplomacy",
        ),
        _standing(
            "NEGATE <value:event>...",
            f"What your Diplomacy card answers: named events, THREATS (any aimed at you) or {NOTHING}. "
            "Default: THREATS.",
            "NEGATE Excommunication, Rebellion",
            lambda value: Instruct("negate", () if value == (NOTHING,) else value),
        ),
        _standing(
            "REDRAW <value:force>",
            f"In battle, trade in playable cards of this Force or less. Default: {tables.battle.redraw_force}.",
            "REDRAW 5",
        ),
        _standing(
            "PREFER <value:war card>...",
            f"Play {either(tables.baneful) or 'these'} even over stronger cards. Default: none.",
            "PREFER Battle Casualty",
        ),
        _standing(
            "MERCENARIES <value:PAID|UNPAID>",
            "Whether to pay for a War card that has a cost. Default: PAID.",
            "MERCENARIES UNPAID",
        ),
        _standing("LOSSES <value:MINISTRY|OWN>", "Whose fleets are lost first. Default: MINISTRY.", "LOSSES OWN"),
        _form(
            f"CANCEL <verb:{_STANDING_VERBS}>",
            lambda verb: Cancel(verb.lower()),
            "Standing. Put a standing order back to its default.",
            "CANCEL VOTE",
        ),
    ]


HINTS = {
    **dict.fromkeys(("assassinate", "sabotage", "intrigue", "blackmail", "extort"), INTRIGUE),
    "abstain": "Every House that can vote does. To choose for whom, write: VOTE FOR <house>",
    "move": "Fleets have no place on a map, and reach any planet. To attack, write: ATTACK <planet>",
    "defend": "All your fleets defend every planet of yours, with no order.",
    "coup": "To turn rogue, write: DECLARE A COUP",
    "steal": "That takes a card. Write: PLAY <card> ON <house>. For a Spy's wishes, write: SPY FOR <card>",
    "excommunicate": "That takes a card. Write: PLAY <card> ON <house>",
}


def with_own_names(form: Form, tables: Tables) -> Form:
    """An example must not name what house rules have removed, so another of its kind stands in."""
    example = form.example
    for table in ("house", "planet", "tech", "event", "baneful"):
        here = list(getattr(tables, table))
        for name in sorted(getattr(TABLES, table), key=len, reverse=True):
            if name in form.example and name not in here and here:
                example = example.replace(name, next((other for other in here if other not in example), here[0]))
    return replace(form, example=example)


@lru_cache(maxsize=64)
def grammar_of(tables: Tables) -> Grammar[Action]:
    forms = [with_own_names(form, tables) for part in (_campaign, _court, _standing_orders) for form in part(tables)]
    forms += [with_own_names(form, tables) for form in truce_forms(lambda view: view.truce_rivals, "Hazat")]
    goods = {
        "goods": GoodsSlot(tables),
        "your goods": GoodsSlot(tables, is_own=True),
        "their goods": TheirGoods(tables),
    }
    slots = slots_of(tables) | PARAPHRASE_SLOTS | goods | truce_slots(slots_of(tables)["house"])
    return Grammar(
        forms + PARAPHRASES, slots, HINTS, synonyms=SYNONYMS, rivals=lambda view: view.realm.rivals(view.seat)
    )


GRAMMAR = grammar_of(TABLES)
