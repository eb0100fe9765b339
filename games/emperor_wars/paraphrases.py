"""Other ways in which players put an order. Each is filed as the order that it stands for, and no help lists it."""

from functools import partial

from engine.forms import OrderError
from engine.names import Names, either
from engine.paraphrases import misconception, paraphrase
from engine.slots import Name, Slot
from games.emperor_wars.actions import Goods
from games.emperor_wars.goods import spelt
from games.emperor_wars.view import View

SYNONYMS = {
    "ACCEPT": "receive",
    "ACQUIRE": "buy, purchase, get, gain",
    "APPOINT": "make, name, assign, put, appointment, appointments",
    "ATTACK": "launch an attack, launch an assault, make an attack, seize, occupy, retake, recapture, go after, "
    "go for, all my fleets attack, all fleets attack, my fleets attack",
    "AWARD": "give, assign, hand",
    "BID": "my bid is, our bid is, my bid will be",
    "BUILD": "found, add, commission, place, put, put up, set up, erect, establish",
    "BUY": "draw, take, pay for",
    "DECLARE": "stage, launch, mount, attempt, start",
    "DISCARD": "get rid of",
    "DISMISS": "stop paying, stop hiring, stop using, refuse to pay",
    "DONATE": "tithe",
    "DUEL": "fight",
    "EACH": "apiece",
    "EVENLY": "equally",
    "HOME": "at home, behind, in reserve",
    "HIRE": "pay, pay for",
    "OFFER": "donate, tithe",
    "FOR": "in exchange for, in return for",
    "KEEP": "hold on to, hang on to, retain",
    "LEARN": "develop, buy, purchase",
    "LESS": "or less, or lower, or below, or under, and under, and below",
    "LOSE": "sacrifice",
    "LOST": "any planet i lose, any planet we lose, whatever i lose, anything i lose, what i lose, any lost planet, "
    "lost planets",
    "MERCENARIES": "mercs",
    "NEGATE": "block, counter, use diplomacy against, play diplomacy against, use diplomacy on",
    "OTHERWISE": "or else, else, failing that, or failing that, second choice",
    "PIT": "have, make, let",
    "REDRAW": "redraw cards, redraw cards of, redraw cards of force, redraw any card, redraw anything, "
    "redraw everything",
    "RETAKE": "take back, win back, recapture, reconquer",
    "SEND": "move, dispatch, deploy, fly",
    "SPEND": "pay, give, send, put, invest, contribute, slip",
    "SPY": "my spy looks, my spy searches",
    "SPLIT": "divide, share",
    "TARGET": "aim my intrigue, aim my intrigues, aim intrigues, direct my intrigues, plot against, scheme against, "
    "intrigue against",
    "UNDER": "below, less than, lower than",
    "VOTE": "support, back, endorse, cast my vote, cast my votes, cast our votes",
}
_SPENDING = {"Church": "DONATE", "Guild": "BRIBE", "Research": "RESEARCH", "Intrigue": "BID"}
_INFLUENCE = {"Church influence": "Church", "Guild influence": "Guild", "Guild League": "Guild"}
PARAPHRASE_SLOTS: dict[str, Slot] = {
    "purpose": Name("purpose", Names(_SPENDING, _INFLUENCE)),
    "works": Name("purpose", Names(("Cities", "Fleets"))),
    "church": Name("payee", Names(("Church",))),
    "points": Name("points", Names(("Church", "Guild", "Research"), _INFLUENCE | {"RP": "Research"})),
}


def _ranked(verb: str, view: View, first: str, rest: tuple[str, ...]) -> str:
    return f"{verb} {', '.join((first, *rest))}"


def _with(fleets: int | None) -> str:
    return f" WITH {fleets}" if fleets else ""


def _attack(view: View, fleets: int | None, base: str | None, planet: str) -> str:
    """Fleets have no place, so it does not matter where they are said to start."""
    return f"ATTACK {planet}{_with(fleets)}"


def _spend(view: View, amount: int, purpose: str) -> str:
    return f"{_SPENDING[purpose]} {amount}"


def _split(view: View, amount: int, purposes: tuple[str, ...]) -> str:
    share, odd = divmod(amount, len(purposes))
    if odd:
        raise OrderError(f"{amount} FB cannot be split evenly. Give each its own line and sum.")
    return "\n".join(_spend(view, share, purpose) for purpose in purposes)


def _attack_one_of(view: View, first: str, rest: tuple[str, ...]) -> str:
    return "\n".join(f"ATTACK {planet}" for planet in (first, *rest))


def _build_on_each(view: View, count: int, planets: tuple[str, ...]) -> str:
    return "\n".join(f"BUILD {count} CITIES AT {planet}" for planet in planets)


def _buy(view: View, get: Goods, house: str, give: Goods) -> str:
    return f"TRADE {spelt(give)} FOR {spelt(get)} WITH {house}"


def _swap(view: View, give: Goods, theirs: tuple[str, Goods]) -> str:
    return _buy(view, theirs[1], theirs[0], give)


def _attack_a_holder(view: View, holder: str, planet: str | None, fleets: int | None) -> str:
    held = view.realm.planets_of(holder)
    if not held:
        raise OrderError(f"There is no planet of the {holder} to attack.")
    if planet not in held and (planet or held[1:]):
        fault = f"{planet} is not held by {holder}" if planet else f"{holder} is not a planet"
        raise OrderError(f"{fault}. Name one of its planets: {either(held)}.")
    return f"ATTACK {planet or held[0]}{_with(fleets)}"


def _buy_cards(view: View, n: int) -> str:
    if n > 1:
        raise OrderError(f"You may buy one extra card a turn, not {n}. Write: BUY AN EXTRA FATE CARD")
    return "BUY CARD"


INTRIGUE = "The dice choose the intrigue. BID for the roll, and name its victim with TARGET <house>."
_VOTES_ARE_FOR = "Votes are cast only for a House. To keep {house} out, name another: VOTE FOR <house>"
# A field that is labelled AT or FROM may be left to the position, so where it must be said, another label leads.
PARAPHRASES = [
    paraphrase("SEND [<fleets>] [OFF|FROM <base:planet>] TO|AGAINST|AT <planet>", _attack),
    paraphrase("SEND [<fleets>] [OFF|FROM <base:planet>] TO ATTACK <planet>", _attack),
    paraphrase("ATTACK <planet> OFF|FROM <base:planet> [WITH <fleets>]", _attack),
    paraphrase("RETAKE LOST [WITH <fleets>]", lambda view, fleets: f"RETAKE{_with(fleets)}"),
    paraphrase("BUILD <n> UPON|AT|ON|IN <planet>", lambda view, n, planet: f"BUILD {n} CITIES AT {planet}"),
    paraphrase("BUILD <count:n cities> EACH UPON|AT|ON|IN <planets:planet>...", _build_on_each),
    paraphrase("ATTACK <planet> OFF|FROM <holder> [WITH <fleets>]", _attack_a_holder),
    paraphrase("ATTACK <first:planet> OTHERWISE <rest:planet>...", _attack_one_of),
    paraphrase("SPLIT <amount:sum> [EVENLY] BETWEEN|AMONG <purposes:purpose>...", _split),
    paraphrase("TRADE <give:your goods> FOR <theirs:their goods>", _swap),
    paraphrase("VOTE [FOR] <first:house> OTHERWISE <rest:house>...", partial(_ranked, "VOTE FOR")),
    paraphrase("TARGET <first:house> OTHERWISE <rest:house>...", partial(_ranked, "TARGET")),
    paraphrase(
        "PIT <first:house> DUEL|AGAINST <second:house>", lambda view, first, second: f"DUEL {first} AND {second}"
    ),
    paraphrase("REDRAW <force> LESS", lambda view, force: f"REDRAW {force}"),
    paraphrase("REDRAW UNDER <n>", lambda view, n: f"REDRAW {n - 1}"),
    paraphrase("EXCOMMUNICATE <house>", lambda view, house: f"PLAY Excommunication ON {house}"),
    paraphrase("HIT <target> WITH <card>", lambda view, target, card: f"PLAY {card} ON {target}"),
    paraphrase("HIRE MERCENARIES", lambda view: "MERCENARIES PAID"),
    paraphrase("DISMISS MERCENARIES", lambda view: "MERCENARIES UNPAID"),
    paraphrase("LOSE <whose:MINISTRY|OWN> [FLEETS] FIRST", lambda view, whose: f"LOSSES {whose}"),
    paraphrase("SPEND <amount:sum> ON|TO|INTO|FOR <purpose>", _spend),
    paraphrase("OFFER <amount:sum> TO <church>", lambda view, amount, church: _spend(view, amount, church)),
    paraphrase("ACQUIRE <amount:n> <purpose:points> [POINTS]", _spend),
    paraphrase("ACQUIRE <get:goods> FROM <house> FOR <give:your goods>", _buy),
    paraphrase("AWARD <post> TO <house>", lambda view, post, house: f"APPOINT {house} TO {post}"),
    paraphrase("VOTE [FOR] <house> [FOR|AS] REGENT", lambda view, house: f"VOTE FOR {house}"),
    paraphrase("ATTACK <holder> [AGAINST|AT|ON|IN <planet>] [WITH <fleets>]", _attack_a_holder),
    paraphrase("BUY <n> [EXTRA] [FATE] CARDS", _buy_cards),
    misconception("VOTE AGAINST <house>", _VOTES_ARE_FOR),
    misconception("VOTE <house> OUT", _VOTES_ARE_FOR),
    misconception("VOTE [FOR] ANYONE BUT <house>", _VOTES_ARE_FOR),
    misconception(
        "TARGET ALL BUT <house>", "An intrigue falls on one House. List them, best first: TARGET <house>, ..."
    ),
    misconception("SPY UPON|ON <house>", INTRIGUE),
    misconception(
        "ATTACK <planet> KEEPING|LEAVING <fleets> [HOME]",
        "Say how many fleets go, not how many stay: ATTACK {planet} WITH <fleets>",
    ),
    misconception(
        "SPEND <sum> ON <works> [AT <planet>]",
        "Say how many to build, not what to spend: BUILD <n cities> AT <planet>, or BUILD <n fleets>",
    ),
]
