"""Atlantis for pbem: `referee.py ENGINE` settles a turn, and `referee.py ENGINE check` checks one seat's orders."""

import json
import re
import shutil
import subprocess
import sys
from codecs import BOM_UTF8
from pathlib import Path

STATE, WORK, RESULTS = Path("state"), Path("work"), Path("results")
FACTIONS = STATE / "factions.json"  # each seat's number
LONGEST_SHOWN = 500_000  # a longer report is only attached
ELIMINATED, WON = b"\nI'm sorry, your faction has been eliminated.", b"\nCongratulations, you have won the game!"
HEADING = re.compile(rb'(?im)^[ \t\v\f@"]*#atlantis.*$')


def players(path: Path) -> dict[int, dict[str, str]]:
    """The lines of each faction in a players file."""
    parts = re.split(r"(?m)^Faction: (\d+)$", path.read_text("latin-1"))[1:]
    return {int(n): dict(re.findall(r"(\w+): (.*)", part)) for n, part in zip(parts[::2], parts[1::2], strict=True)}


def orders_of(seat: str, number: int, password: str) -> bytes:
    """Those attached, or else those in the mail. Nothing, if neither has an #atlantis line.

    Atlantis obeys that line for any faction that it names, so it is written anew for the seat's own.
    """
    paths = [*sorted(Path("orders", seat).glob("*")), *Path("orders").glob(f"{seat}.txt")]
    texts = (b"\n".join([*path.read_bytes().removeprefix(BOM_UTF8).splitlines(), b""]) for path in paths)
    heading = f'#atlantis {number} "{password}"'.encode("latin-1")
    return HEADING.sub(lambda _: heading, next(filter(HEADING.search, texts), b""))


def check(engine: str) -> None:
    orders = orders_of(next(Path("orders").glob("*.txt")).stem, 0, "none")
    if not orders:
        sys.exit("There is no #atlantis line, so none of this will be obeyed. Start from your template.")
    inside = re.findall(rb"(?ims)^#atlantis.*?(?:^[ \t]*#end|\Z)", orders)  # a greeting is no fault
    (WORK / "orders").write_bytes(b"\n".join([*inside, b""]))
    subprocess.run([engine, "check", "orders", "checked"], cwd=WORK, check=True, stdout=subprocess.DEVNULL)
    lines = (WORK / "checked").read_text("latin-1").splitlines()
    faults = [f"{lines[at - 1].strip()}\n{line}" for at, line in enumerate(lines) if "*** Error" in line]
    print(*faults, sep="\n")
    sys.exit(bool(faults))


def seat_factions(seats: list[str], known: dict[int, dict[str, str]]) -> dict[str, int]:
    """A seat has the faction of its own number or name."""
    names = {lines["Name"].rpartition(" (")[0]: number for number, lines in known.items() if number > 2}
    names |= {str(number): number for number in names.values()}
    return {seat: names[seat] for seat in seats if seat in names}


def send(seat: str, number: int) -> None:
    (RESULTS / seat).mkdir()
    paths = [path for name in ("report", "template") if (path := WORK / f"{name}.{number}").exists()]
    for path in paths:
        shutil.copy(path, RESULTS / seat / f"{path.stem}.txt")
    shown = [path.read_bytes() for path in paths if path.stat().st_size < LONGEST_SHOWN]
    (RESULTS / f"{seat}.txt").write_bytes(b"\n".join(shown))


def settle(engine: str, turn: int, seats: list[str]) -> None:
    for name in ("game", "players"):
        shutil.copy(STATE / f"{name}.out", WORK / f"{name}.in")
    known = players(WORK / "players.in")
    numbers = json.loads(FACTIONS.read_text()) if turn else seat_factions(seats, known)
    if not turn and len(numbers) == len(seats):  # a game that was under way elsewhere loses no turn by moving here
        (RESULTS / "all.md").write_text("The game goes on here. Reply with the orders for your latest report.")
        FACTIONS.write_text(json.dumps(numbers))
        return
    if not turn and numbers:
        sys.exit(f"{min({*seats} - {*numbers})} is no faction of this game. Name each seat by its faction's number.")
    with (WORK / "players.in").open("a") as file:
        file.writelines(f"Faction: new\nName: {seat}\nEmail: NoAddress\n" for seat in seats if not turn)
    for seat, number in numbers.items():
        if number in known and (orders := orders_of(seat, number, known[number]["Password"].split()[0])):
            (WORK / f"orders.{number}").write_bytes(orders)
    subprocess.run([engine, "run"], cwd=WORK, check=True)
    numbers = numbers or dict(zip(seats, sorted(players(WORK / "players.out").keys() - known.keys()), strict=True))
    for seat, number in numbers.items():
        send(seat, number)
    news = [path.read_bytes() for path in sorted(WORK.glob("times.*"))]
    (RESULTS / "all.txt").write_bytes(b"\n".join(news) or b"The Times has no news.")
    reports = {path.parent.name: path.read_bytes() for path in RESULTS.glob("*/report.txt")}
    coming = {
        "out": [seat for seat in numbers if ELIMINATED in reports.get(seat, ELIMINATED)],
        "winners": [seat for seat, report in reports.items() if WON in report],
    }
    (RESULTS / "next.json").write_text(json.dumps(coming))
    FACTIONS.write_text(json.dumps(numbers))
    for name in ("game.out", "players.out"):
        shutil.copy(WORK / name, STATE)


def main() -> None:
    facts = json.loads(Path("turn.json").read_text())
    WORK.mkdir()
    if sys.argv[2:] == ["check"]:
        check(sys.argv[1])
    else:
        settle(sys.argv[1], facts["turn"], facts["seats"])


if __name__ == "__main__":
    main()
