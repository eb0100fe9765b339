"""Which Fate cards the bot keeps and plays, and on whom."""

from games.emperor_wars.actions import Play
from games.emperor_wars.realm import Realm
from games.emperor_wars.tables import DIPLOMACY
from games.emperor_wars.view import View

_HELD_FOR_A_CRISIS = ("excommunicate", "cancel_vote")


def menace(view: View) -> str:
    """The rival that is nearest to winning."""
    realm = view.realm
    if realm.regent and realm.regent != view.house and (realm.rogue or realm.terms > 1):
        return realm.regent
    return next(house for house in view.ranking if house != view.house)


def near_victory(realm: Realm) -> bool:
    """The Regent needs only the coming vote."""
    return realm.terms == realm.tables.rules.terms_to_win - 1


def worth(view: View, card: str) -> int:
    if card in view.tables.tech:
        tech = view.tables.tech[card]
        if card not in view.learnable:
            return 0
        return 8 if tech.industry else 4 if tech.helps in ("Infantry", "Mechanized", "Starship") else 2
    if card == DIPLOMACY or view.tables.event[card].effect in _HELD_FOR_A_CRISIS:
        return 7
    return 9 if best_play(view, card) else 5 if view.tables.event[card].effect == "treachery" else 1


def best_play(view: View, card: str) -> Play | None:
    """None keeps the card for a better moment. Treachery is left to the choice of attack."""
    if card not in view.tables.event or view.tables.event[card].effect == "treachery":
        return None
    plays = view.plays(card)
    return next((play for play in plays if _is_timely(view, play) and view.victim(play) not in view.spared), None)


def _is_timely(view: View, play: Play) -> bool:
    realm, house, card, rival = view.realm, view.house, view.tables.event[play.card], menace(view)
    match card.effect:
        case "excommunicate" | "cancel_vote":
            return realm.regent == rival and near_victory(realm) and play.target in (rival, None)
        case "drain" if card.stock == "church":
            return play.target == realm.favored("church")
        case "drain":
            return play.target == rival
        case "steal":
            return play.target == rival or not realm.houses[rival].scepters
        case "rebellion":
            return play.target in realm.planets_of(rival)
        case "treaty":
            return play.target == max(realm.rivals(house), key=realm.fleets_of)
        case "peace":
            return realm.regent == house and (realm.rogue == house or realm.terms > 1)
        case "wipe":
            held = [realm.houses[name].amount(card.stock) for name in realm.living]
            return realm.houses[house].amount(card.stock) * 2 < max(held)
        case "embargo":
            return house not in view.least("guild")
    return True


def sort_hand(view: View) -> tuple[list[str], list[str], list[Play]]:
    """The cards to keep, best first; those to discard; and the plays to make."""
    by_worth, limit = sorted(view.hand, key=lambda card: -worth(view, card)), view.tables.rules.hand_limit
    plays = [play for card in by_worth[:limit] if (play := best_play(view, card))]
    # An Inquisition depends on who has least Church influence, which the bot's other cards may change.
    plays.sort(key=lambda play: view.tables.event[play.card].effect != "inquisition")
    return by_worth[:limit], by_worth[limit:], plays


def makes_peace(view: View, plays: list[Play]) -> bool:
    return any(view.tables.event[play.card].effect == "peace" for play in plays)
