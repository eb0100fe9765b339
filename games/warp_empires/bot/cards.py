"""The bot's events, intrigue and discards. Its battle cards are left to the default standing orders."""

from collections.abc import Sequence

from games.warp_empires.bot.marches import Campaign
from games.warp_empires.chits import without
from games.warp_empires.view import View


def card_orders(view: View, campaign: Campaign) -> list[tuple[str, str | None]]:
    return aimed_cards(view, view.hand, campaign.visited)


def aimed_cards(view: View, hand: Sequence[str], visited: Sequence[str]) -> list[tuple[str, str | None]]:
    """Each card worth playing, with its target. No territory is struck twice, lest the second card find it empty."""
    plays: list[tuple[str, str | None]] = []
    for name in hand:
        card = view.module.cards[name]
        if card.spell and not view.has_wizard:
            continue
        if card.effect == "gold":
            plays.append((name, None))
        elif targets := without(_targets(view, visited, name), [target or "" for _, target in plays]):
            plays.append((name, targets[0]))
    return plays


def _targets(view: View, visited: Sequence[str], name: str) -> list[str]:
    """Best first: stacks that it is about to attack, and settlements that it is not about to enter."""
    card, places = view.module.cards[name], [at for at in view.targets(name) if at not in view.spared]
    if card.terrain:
        places = [place for place in places if place not in visited]
        if card.effect == "rebels":
            places.sort(key=lambda place: view.guess(place) if place in view.stacks else 0)
        return places
    if card.effect == "kill_leader":
        places = [at for at in places if view.stacks[at].size > 1 or view.module.has_leader([view.stacks[at].top])]
    # It has no memory, so a spy's report would be lost on it.
    return [] if card.effect == "spy" else sorted(places, key=lambda place: place not in visited)


def discards(view: View, played: list[str]) -> list[str]:
    """Keep what moves or fights, and make room for more of it."""
    cards = view.module.cards
    useful = [name for name in view.hand if cards[name].effect == "move" or cards[name].battle or cards[name].reaction]
    idle = without(view.hand, played + useful)
    return ([f"DISCARD {', '.join(idle)}"] if idle else []) + keep_order(view)


def keep_order(view: View) -> list[str]:
    """A standing order, so it is given only once."""
    if view.stands("KEEP"):
        return []
    cards = view.module.cards
    worth = {name: card.amount * (4 if card.effect == "move" else 1) for name, card in cards.items()}
    keep = [name for name, card in cards.items() if card.effect == "move" or card.battle]
    return [f"KEEP {', '.join(sorted(keep, key=lambda name: -(worth[name] or 6))[:20])}"]
