"""The standing orders that a House could give, in either round."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from msgspec.structs import asdict

from engine.choices import Item, OrderChoice
from games.emperor_wars.board import label_of
from games.emperor_wars.state import THREATS, Standing
from games.emperor_wars.tables import DIPLOMACY
from games.emperor_wars.view import View

_GROUP = "Standing orders"


def standing_choices(view: View) -> Iterator[OrderChoice]:
    realm, house, tables, standing = view.realm, view.house, view.tables, view.standing
    assert standing
    rivals = [name for name in view.ranking if name != house]
    for name in filter(realm.eligible, [house, *rivals]):
        yield OrderChoice(group="Vote", subject=name, text=f"VOTE FOR {name}", at=label_of(name))
    for post in tables.ministry:
        yield from _ranked("Ministers", post, f"APPOINT {{}} TO {post}", filter(realm.eligible, reversed(rivals)))
    for name in rivals:
        yield OrderChoice(group="Intrigue", subject=name, text=f"TARGET {name}", at=label_of(name))
    for first, second in combinations([*rivals, house], 2):
        yield OrderChoice(group=_GROUP, subject="Duels", text=f"DUEL {first} AND {second}")
    yield from _ranked(_GROUP, "Spies", "SPY FOR {}", (card for card in tables.fate if card not in view.hand))
    yield from _ranked(_GROUP, "Hand limit", "KEEP {}", view.hand)
    if DIPLOMACY in tables.event:
        yield from _ranked(_GROUP, DIPLOMACY, "NEGATE {}", [THREATS, *(c for c in tables.event if c != DIPLOMACY)])
    yield from _ranked(_GROUP, "Battles", "PREFER {}", tables.baneful)
    numbers = 0, tables.strongest
    yield OrderChoice(
        group=_GROUP,
        subject="Battles",
        text=f"REDRAW {min(standing.redraw, numbers[1])}",
        blank="REDRAW {}",
        numbers=numbers,
    )
    for text in (
        f"MERCENARIES {'UNPAID' if standing.mercenaries == 'PAID' else 'PAID'}",
        f"LOSSES {'OWN' if standing.losses == 'MINISTRY' else 'MINISTRY'}",
    ):
        yield OrderChoice(group=_GROUP, subject="Battles", text=text)
    for verb, default in asdict(Standing.under(tables)).items():
        if getattr(standing, verb) != default:
            yield OrderChoice(group=_GROUP, subject="Cancel", text=f"CANCEL {verb.upper()}")


def _ranked(group: str, subject: str, blank: str, names: Iterable[str]) -> Iterator[OrderChoice]:
    if items := tuple(Item(name, counted=False) for name in names):
        yield OrderChoice(group=group, subject=subject, text=blank.format(items[0].name), blank=blank, items=items)
