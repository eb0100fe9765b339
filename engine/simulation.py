"""Many games between bots, summed up."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from engine.dice import seed_from
from engine.playtest import Playtest, default_seats
from engine.ruleset import AnyRuleset, GameOver, RuleError
from engine.toml_files import known_key

MOST_TURNS = 2000  # a game that is still going then is counted as unfinished


class Simulation(Struct):
    games: int
    finished: int
    median_turns: float
    refused_orders: int
    wins: dict[str, int]  # a shared win counts for each who shares it
    endings: dict[str, int]
    wins_by_level: dict[str, int] = {}  # of the seats that were given a level
    favoured_wins: int | None = None  # where deals were replayed: the wins of each deal's best seat, summed


class Match(Struct, frozen=True):
    """One game to be played."""

    seats: list[str]
    deal: str  # the seed of the setup
    replay: int  # the same deal is played on other dice for each
    levels: dict[str, str]
    options: Mapping[str, Any]


class Result(Struct, frozen=True):
    turns: int
    refused: int
    over: GameOver | None


def matches(
    ruleset: AnyRuleset,
    games: int,
    seats: int | None,
    seed: str,
    options: Mapping[str, Any],
    levels: Mapping[str, str] | None = None,
    rotate: bool = False,
    replays: int = 1,
) -> list[Match]:
    """With `rotate`, the bots move on one seat after each game, and each deal is played from every side."""
    typed = ruleset.options(options)
    if not ruleset.has_bot:
        raise RuleError(f"{ruleset.title} has no bot, so it cannot be simulated; `pbem demo` shows it in play.")
    names = default_seats(ruleset, typed, seats)
    chosen = {known_key("", seat, names, "seat"): ruleset.bot_level(level) for seat, level in (levels or {}).items()}
    each_deal, found = replays * (len(names) if rotate else 1), []
    for number in range(games):
        turned = {names[(names.index(seat) + number * rotate) % len(names)]: level for seat, level in chosen.items()}
        found.append(Match(names, f"{seed} {number // each_deal}", number % each_deal, turned, options))
    return found


def play(ruleset: AnyRuleset, match: Match) -> Result:
    game = Playtest(ruleset, match.seats, match.deal, match.options)
    game.levels = match.levels
    if match.replay:
        game.seed = seed_from(f"{match.deal} replay {match.replay}")
    turns = sum(1 for _ in islice(game.turns(), MOST_TURNS))
    return Result(turns, len(game.refused), game.waiting if isinstance(game.waiting, GameOver) else None)


def summary(played: Sequence[tuple[Match, Result]]) -> Simulation:
    wins, endings = dict.fromkeys(played[0][0].seats, 0), Counter[str]()
    by_level = dict.fromkeys((level for match, _ in played for level in match.levels.values()), 0)
    by_deal: dict[str, Counter[str]] = {}
    for match, result in played:
        if result.over:
            endings[result.over.reason] += 1
            by_deal.setdefault(match.deal, Counter()).update(result.over.winners)
            wins |= {winner: wins[winner] + 1 for winner in result.over.winners}
            for level in {match.levels[winner] for winner in result.over.winners if winner in match.levels}:
                by_level[level] += 1
    is_replayed = any(match.replay for match, _ in played)
    return Simulation(
        len(played),
        endings.total(),
        statistics.median(result.turns for _, result in played),
        sum(result.refused for _, result in played),
        wins,
        dict(endings.most_common()),
        by_level,
        sum(max(won.values(), default=0) for won in by_deal.values()) if is_replayed else None,
    )
