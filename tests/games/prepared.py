"""Games that several tests look at are played once, and each test gets copies."""

from copy import copy
from functools import cache, wraps

from engine.lines import read_line


def copied(game):
    twin = copy(game)
    twin.state = game.ruleset.load(game.ruleset.dump(game.state))
    twin.seats, twin.refused = list(game.seats), list(game.refused)
    return twin


def built_once(build):
    """For a function that gives a game."""
    kept = cache(build)
    return wraps(build)(lambda *args, **options: copied(kept(*args, **options)))


def played_once(turns):
    """For a generator that yields, after each turn, a game and then any other facts."""

    @cache
    def kept(*args, **options):
        return [(copied(game), facts) for game, *facts in turns(*args, **options)]

    @wraps(turns)
    def replayed(*args, **options):
        return ((copied(game), *map(copy, facts)) for game, facts in kept(*args, **options))

    return replayed


def well_formed(ruleset, view, lines):
    """A sheet of those random lines that are orders. Working out what the others might have meant is slow."""
    return "\n".join(line for line in lines if ruleset.grammar.accepts(view, read_line(line)))
