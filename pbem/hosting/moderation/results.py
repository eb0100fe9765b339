"""What any result must pass, whoever wrote it."""

from collections.abc import Iterable

from engine.names import Names
from engine.results import Result, Text
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame

LONGEST_TEXT = 4_000_000  # bytes
LARGEST_MAIL = 15_000_000  # of one reader's files, which leaves the mail under what providers take
MOST_FILES = 50
LONGEST_LABEL = 60


def exact_seat(hosted: HostedGame, typed: str) -> str:
    """Never a guess, since a slip would send a secret to the wrong reader."""
    names = {seat.name.casefold(): seat.name for seat in hosted.players}
    if typed.strip().casefold() not in names:
        near = Names(names.values()).suggest(typed) or Names(names.values()).matches(typed)
        remedy = f"did you mean {near[0]}?" if near else f"the seats are {', '.join(names.values())}."
        raise PbemError(f'There is no seat "{typed.strip()[:60]}"; {remedy}')
    return names[typed.strip().casefold()]


def exact_seats(hosted: HostedGame, typed: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(exact_seat(hosted, name) for name in typed))


def checked(hosted: HostedGame, result: Result) -> Result:
    """With its seats as the game spells them."""
    result.private = {exact_seat(hosted, name): text for name, text in result.private.items() if text != Text()}
    result.out, result.winners = exact_seats(hosted, result.out), exact_seats(hosted, result.winners)
    result.waiting = None if result.waiting is None else exact_seats(hosted, result.waiting)
    result.label = " ".join(result.label.split())
    if len(result.label) > LONGEST_LABEL or not result.label.isprintable():
        raise PbemError(f"A turn's label may have {LONGEST_LABEL} plain characters, as in Fall 1901.")
    for name, text in [("everyone", Text()), *result.private.items()]:
        files = [*result.public.files, *text.files]
        if max(len(one.text.encode()) for one in (text, result.public)) > LONGEST_TEXT:
            raise PbemError(f"The text for {name} has over {LONGEST_TEXT // 10**6} MB. Attach it as a file instead.")
        if len(files) > MOST_FILES or sum(file.size for file in files) > LARGEST_MAIL:
            raise PbemError(f"The mail to {name} may have {MOST_FILES} files of {LARGEST_MAIL // 10**6} MB in all.")
    return result


def require_something(result: Result) -> None:
    if result.public == Text() and not result.private:
        raise PbemError("The result is empty. Write something for everyone, or for a seat.")
