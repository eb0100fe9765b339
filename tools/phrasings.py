"""Measure the reader on lines that it has not seen.

python -m tools.phrasings brief emporex nova Lortran bots 6    all that a writer needs for one position
python -m tools.phrasings measure FILE                         what becomes of each line, and the counts
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from engine.playtest import Playtest
from pbem.reports.preview import preview
from pbem.reports.rulebook import rulebook
from pbem.rulesets import load_ruleset

TASK = """\
Above are the rules of a game that is played by email, and one player's latest report. Write lines that this player
might type in reply, in many voices: terse, chatty, on a phone, dictated, in character, in a second language, in another
language. Each order must be clear to a game master at a glance, and possible in this position. Use every kind of order.

Start with the line "@ {position}". Then give one row for each line: what is typed, a tab, and what it means.

- For an order, that is the rulebook's strict spelling. "A + B" is two orders, and "A | B" allows either.
- For a trap, which names things in the game but gives no order, it is "- | ?". Let one row in five be a trap.
- For small talk, a greeting or a signature, it is "-". Let one row in ten be such.
"""
GOOD = {"orders": ("filed", "offered"), "traps": ("left",), "talk": ("left",)}


class Row(NamedTuple):
    game: Playtest
    seat: str
    typed: str
    meant: str


def position(name: str, seed: str, *turns: str) -> Playtest:
    """After so many silent turns, as in "3", or so many between bots, as in "bots 3"."""
    game, count = Playtest(load_ruleset(name), seed=seed), int(turns[-1]) if turns else 0
    if turns[1:]:
        list(islice(game.turns(), count))
    while game.turn < count:
        game.play({})
    return game


def rows(file: Path) -> Iterator[Row]:
    for row in file.read_text(encoding="utf-8").splitlines():
        if row.startswith("@ "):
            _, name, seed, seat, *turns = row.split()
            game = position(name, seed, *turns)
        elif row and not row.startswith("#"):
            yield Row(game, seat, *row.split("\t"))


def verdict(row: Row) -> tuple[str, str, list[str]]:
    """The kind of row, what became of it, and the orders that were filed or offered."""

    def spelt(text: str) -> list[str]:
        return sorted(order.text for order in row.game.parse(row.seat, text).orders)

    parsed = row.game.parse(row.seat, row.typed)
    filed, fixes = sorted(order.text for order in parsed.orders), [problem.fix for problem in parsed.problems]
    found = sorted(filed + spelt("\n".join(fixes)))
    right = [spelt(one.replace(" + ", "\n")) for one in row.meant.split(" | ") if one not in ("-", "?")]
    kind = "orders" if right else "talk" if row.meant == "-" else "traps"
    if not all(right):
        return "mislabelled", "not strict", found
    if filed and not any(set(filed) <= set(one) if fixes else filed == one for one in right):
        return kind, "misread", found
    if kind != "orders":
        return kind, "nagged" if kind == "talk" and fixes else "offered" if found else "left", found
    if any(fixes):
        return kind, "offered" if found in right else "misoffered", found
    return kind, "refused" if fixes else "filed" if filed else "ignored", found


def measure(file: Path) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for row in rows(file):
        kind, outcome, found = verdict(row)
        counts[kind, outcome] += 1
        if outcome not in GOOD.get(kind, ()):
            print(f"{kind}, {outcome}: {row.typed}  ->  {' + '.join(found)}")
    for (kind, outcome), count in sorted(counts.items()):
        print(f"{count:>5} {kind}, {outcome}")


def brief(name: str, seed: str, seat: str, *turns: str) -> None:
    game, task = position(name, seed, *turns), TASK.format(position=" ".join((name, seed, seat, *turns)))
    print(rulebook(game.ruleset, "markdown"), preview(game, seat).text, task, sep="\n\n")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["measure", file]:
            measure(Path(file))
        case ["brief", *words] if words[2:]:
            brief(*words)
        case _:
            sys.exit(__doc__)
