"""Diplomacy for pbem: `referee.py` settles a turn, and `referee.py check` reads one power's orders back."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path

import resvg_py
from diplomacy import Game
from diplomacy.utils.export import from_saved_game_format, to_saved_game_format

SAVED = Path("state/game.json")


def give_orders(game: Game, seat: str) -> list[str]:
    """Gives the lines that were refused, each with its cause. One that names no place is only talk."""
    path, power, orders, refused = Path(f"orders/{seat}.txt"), seat.upper(), [], []
    places = re.compile(rf"(?i)\b({'|'.join(map(re.escape, [*game.map.locs, *game.map.loc_name]))})\b")
    for line in re.split(r"[\n,;]", path.read_text()) if path.exists() else []:
        game.clear_orders(power)
        game.error = []
        with suppress(IndexError, KeyError, ValueError):
            game.set_orders(power, [line.strip(" .")])
        orders += game.get_orders(power)
        if not game.get_orders(power) and places.search(line):
            refused.append(f"{line.strip()} ({str(game.error[0]).lower() if game.error else 'it is no order'})")
    game.clear_orders(power)
    game.error = []
    game.set_orders(power, orders)  # together they may still be too many builds
    return refused + [str(error) for error in game.error]


def check(game: Game, seat: str) -> None:
    refused = give_orders(game, seat)
    print(*(f"NOT understood: {line}" for line in refused), "Understood:", sep="\n")
    print(*game.get_orders(seat.upper()) or ["no orders"], sep="\n")
    sys.exit(bool(refused))


def adjudicate(game: Game) -> list[str]:
    phase, ended = game.phase.title(), game.process()
    lines = [f"## {phase}", ""]
    for power, orders in ended.orders.items():
        for order in orders or []:
            outcome = ", ".join(filter(None, map(str, ended.results.get(" ".join(order.split()[:2]), []))))
            lines.append(f"- {power.title()}: {order}" + (f" (**{outcome}**)" if outcome else ""))
    lines += [f"- {unit} is **dislodged**" for power in game.powers.values() for unit in power.retreats]
    return [*lines, ""]


def what_to_order(game: Game, seat: str) -> str:
    power, possible = game.get_power(seat.upper()), game.get_all_possible_orders()
    if game.phase_type == "M":
        return "Give one order on each line. These would hold:\n\n" + "".join(f"    {u} H\n" for u in power.units)
    choices = sorted({order for place in game.get_orderable_locations(seat.upper()) for order in possible[place]})
    spare = len(power.centers) - len(power.units)
    task = "Retreat or disband" if game.phase_type == "R" else f"Build {spare}" if spare > 0 else f"Disband {-spare}"
    return f"{task}, from these:\n\n" + "".join(f"    {order}\n" for order in choices)


def settle(game: Game, turn: int, seats: list[str]) -> None:
    def asked() -> list[str]:
        return [seat for seat in seats if not game.is_game_done and game.get_orderable_locations(seat.upper())]

    refused = {seat: give_orders(game, seat) for seat in seats}
    Path("results/all").mkdir()
    drawing, lines = game.render(incl_orders=True, incl_abbrev=True), adjudicate(game) if turn else []
    while game.phase_type in ("R", "A") and not game.is_game_done and not asked():  # only unplayed powers have a say
        lines += adjudicate(game)
    drawings = {"position": game.render(incl_abbrev=True)} | ({"moves": drawing} if turn else {})
    for name, svg in drawings.items():
        png = resvg_py.svg_to_bytes(svg_string=svg[svg.index("<svg") :], width=1200, serif_family="DejaVu Sans")
        Path(f"results/all/{name}.png").write_bytes(bytes(png))
    lines += ["## The position", "", "![The board now](position.png)", ""]
    lines += [
        f"- {name.title()}, {len(power.centers)} centres: {', '.join([*power.units, *power.retreats]) or 'no units'}"
        for name, power in game.powers.items()
    ]
    Path("results/all.md").write_text("\n".join(lines))
    for seat in seats:
        own = [f"Not understood: {line}" for line in refused[seat]]
        own += [what_to_order(game, seat)] if seat in asked() else []
        Path(f"results/{seat}.md").write_text("\n\n".join(own))
    coming = {
        "label": game.phase.title(),
        "waiting": asked(),
        "out": [seat for seat in seats if game.get_power(seat.upper()).is_eliminated()],
        "winners": [seat for seat in seats if seat.upper() in game.outcome[1:]],
    }
    Path("results/next.json").write_text(json.dumps(coming))
    SAVED.write_text(json.dumps(to_saved_game_format(game)))


def main() -> None:
    facts = json.loads(Path("turn.json").read_text())
    game = from_saved_game_format(json.loads(SAVED.read_text())) if SAVED.exists() else Game()
    game.remove_rule("IGNORE_ERRORS")
    if strangers := [seat for seat in facts["seats"] if seat.upper() not in game.powers]:
        sys.exit(f"{strangers[0]} is no power. Name the seats after these: {', '.join(game.powers).title()}.")
    if sys.argv[1:] == ["check"]:
        check(game, next(Path("orders").glob("*.txt")).stem)
    else:
        settle(game, facts["turn"], facts["seats"])


if __name__ == "__main__":
    main()
