"""From a fitted clause to canonical lines, asking the position for what was left out: where, which kind, how many."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine import english
from engine.forms import OrderError
from engine.names import either
from engine.reading.fitting import Fit
from engine.reading.frames import Frame, Part
from engine.reading.mentions import Mention
from engine.slots import Name, Several

Held = Mapping[str, int | None]
_MOST_PLACES_TRIED = 100


def missing_place(frame: Frame, fit: Fit) -> int | None:
    """The one part that is left to the position. Raises LookupError if the clause lacks anything else."""
    missing = [at for at, part in enumerate(frame.parts) if at not in fit.filled and part.kind != "title"]
    if not missing:
        return None
    part = frame.parts[missing[0]]
    if missing[1:] or fit.lacks_a_label or part.keyword not in english.IMPLIABLE or not isinstance(part.slot, Name):
        raise LookupError
    return missing[0]


def _holds(held: Held, mention: Mention, enough: bool = False) -> bool:
    wanted = mention.quantity if enough and isinstance(mention.quantity, int) else 1
    return any(name in held and (held[name] or wanted) >= wanted for name in mention.names)


def _goods(frame: Frame, fit: Fit) -> list[Mention]:
    """What comes out of the form's supply."""
    places = {at for at, part in enumerate(frame.parts) if part.keyword in (*english.PREPOSITIONS, "VIA")}
    return [mention for at, mentions in fit.filled.items() if at not in places for mention in mentions]


def _listed(frame: Frame, fit: Fit) -> list[int]:
    """The labelled fields that take one name, and were given several."""
    labelled = (at for at, part in enumerate(frame.parts) if part.keyword and isinstance(part.slot, Name))
    return [at for at in labelled if fit.filled.get(at, ())[1:]]


def one_for_each(frame: Frame, fit: Fit) -> list[Fit]:
    """ "At Mox and Eden" makes a clause for each. There is none if two fields have lists, or "each" has none."""
    listed = _listed(frame, fit)
    if len(listed) != 1:
        return [] if listed or fit.says_each else [fit]
    return [fit._replace(filled={**fit.filled, listed[0]: (one,)}) for one in fit.filled[listed[0]]]


def require_clear_shares(frame: Frame, fit: Fit) -> None:
    """ "2 ships at Mox and Eden" may be two in all, and "the ships to Mox and Eden" does not say which go where."""
    counts = [mention.quantity for mention in _goods(frame, fit)]
    for part in (frame.parts[at] for at in _listed(frame, fit)):
        if not (frame.form.supply and frame.form.supply.place == part.name):
            is_clear = fit.says_each and (not frame.is_move or {*map(type, counts)} == {int})
        elif frame.is_move:
            is_clear = fit.says_each or int not in map(type, counts)
        else:
            is_clear = fit.says_each or counts == [1] * max(1, len(counts))
        if not is_clear:
            raise OrderError(f"Give each {part.slot.noun if part.slot else part.name} an order of its own.")


def places_for(frame: Frame, fit: Fit, index: int, view: Any, inherited: str | None) -> list[str]:
    """Where the clause could be meant."""
    part, supply = frame.parts[index], frame.form.supply
    named = {mention.names[0] for mentions in fit.filled.values() for mention in mentions}
    if supply is None or supply.place != part.name:
        assert isinstance(part.slot, Name)
        names = part.slot.names(view).names
        return [inherited] if inherited else list(names) if len(names) <= _MOST_PLACES_TRIED else []
    holdings = {place: held for place, held in supply.holdings(view).items() if place not in named}
    for enough in (True, False):
        found = [at for at, held in holdings.items() if all(_holds(held, m, enough) for m in _goods(frame, fit))]
        if found:
            return [inherited] if inherited in found else found
    return [inherited] if inherited else list(holdings) if len(holdings) == 1 else []


def held_for(frame: Frame, fit: Fit, view: Any) -> Held | None:
    """What the form's supply has at the clause's place."""
    supply = frame.form.supply
    if supply is None:
        return None
    places = (fit.filled[at][0].names[0] for at, part in enumerate(frame.parts) if part.name == supply.place != "")
    return supply.holdings(view).get(next(places, ""), {})


def is_supplied(frame: Frame, fit: Fit, held: Held | None) -> bool:
    return held is None or (bool(held) and all(_holds(held, mention) for mention in _goods(frame, fit)))


def _count(frame: Frame, mention: Mention, name: str, held: Held | None) -> int:
    count, have = mention.quantity, held.get(name) if held else None
    if isinstance(count, int):
        return count
    if count == "both" and have in (2, None):
        return 2
    if count in ("all", "both"):
        if have is None or count == "both":
            raise OrderError(f'"{count}" is not clear here; give a number of {name}.')
        return have
    if mention.number == "one" or have == 1 or not (frame.is_move or (count == "the" and have)):
        return 1
    if mention.number == "many" and have:
        return have
    if mention.number == "unclear" and held is None:
        return 1
    raise OrderError(f'Say how many, as in "2 {name}".')


def _items(frame: Frame, mention: Mention, held: Held | None) -> Iterator[str]:
    here = [name for name in mention.names if held and name in held]
    if mention.is_every:
        yield from here or mention.names
        return
    names = here or mention.names
    if len(names) > 1:
        raise OrderError(f'"{mention.typed}" could be {either(names)}. Write more of the name.')
    yield f"{_count(frame, mention, names[0], held)} {names[0]}" if mention.is_thing else names[0]


def _spellings(frame: Frame, part: Part, mentions: tuple[Mention, ...], held: Held | None) -> list[str]:
    if not part.slot:
        return [part.keyword]
    items = [item for mention in mentions for item in _items(frame, mention, held)]
    items = [", ".join(items)] if isinstance(part.slot, Several) else items
    return [f"{part.keyword} {item}" if item else "" for item in items]


def lines_of(frame: Frame, fit: Fit, held: Held | None) -> list[str]:
    """One line, or one for each of several actors or purchases. Raises OrderError with a question."""
    lines = [""]
    for at, part in enumerate(frame.parts):
        lines = [f"{line} {more}" for line in lines for more in _spellings(frame, part, fit.filled.get(at, ()), held)]
    return [" ".join(line.split()) for line in lines]
