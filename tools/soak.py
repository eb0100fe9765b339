"""Kill the real daemon at random moments while games run over Dovecot, then audit everything: python -m tools.soak"""

import argparse
import json
import random
import tempfile
import threading
import time
from collections import Counter, defaultdict
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from tests.support.network import Smtp
from tests.support.programs import Dovecot, Postgres, Serve, eventually
from tests.support.world import SERVICE, World, parse, reply

SEATS = ("Lortran", "Gurati")
UNITS = ("Miners", "Amazonians", "Solar Templars", "Sea Monsters", "Desert Warriors", "Ice Barbarians")


class Players(threading.Thread):
    """They keep answering their latest reports. Each mail adds an order that no other has, and that changes nothing."""

    def __init__(self, dovecot: Dovecot, smtp: Smtp, dice: random.Random) -> None:
        super().__init__(daemon=True)
        self.dovecot, self.smtp, self.dice = dovecot, smtp, dice
        self.sent: dict[str, str] = {}  # each mail's order, by its Message-ID
        self.done = threading.Event()

    def run(self) -> None:
        reports, seen = {}, 0
        for number in count():
            if self.done.wait(self.dice.uniform(0, 1.2)):
                return
            for raw in self.smtp.raw[seen:]:
                seen += 1
                if b"X-PBEM-Kind: report" in raw[:2000]:
                    mail = parse(raw)
                    reports[mail["To"]] = mail
            if reports:
                order = "LOSSES " + ", ".join(UNITS[number // 6**place % 6] for place in range(6))
                mail = reply(self.dice.choice(list(reports.values())), f"ADD\n{order}")
                self.dovecot.deliver(SERVICE, mail)
                self.sent[mail["Message-ID"].strip()] = order


def audit(world: World, smtp: Smtp, sent: dict[str, str], games: list[str]) -> dict[str, int]:
    copies = defaultdict(set)
    for raw in smtp.raw:
        copies[parse(raw)["Message-ID"]].add(raw)
    assert all(len(forms) == 1 for forms in copies.values()), "a repeat differs from the mail that it repeats"
    distinct = [parse(next(iter(forms))) for forms in copies.values()]
    receipts = [mail for mail in distinct if mail["X-PBEM-Kind"] == "receipt"]
    assert sorted(mail["In-Reply-To"].strip() for mail in receipts) == sorted(sent), "not one receipt for each mail"

    filed: Counter[str] = Counter()
    reports = Counter((mail["To"], mail["X-PBEM-Turn"]) for mail in distinct if mail["X-PBEM-Kind"] == "report")
    turns = 0
    for name in games:
        world.cli(f"game export {name} {world.folder}/record.json")
        steps = world.load("record.json")["steps"]
        assert [step["turn"] for step in steps] == list(range(len(steps))), f"{name}: a turn ran twice or not at all"
        assert all(reports[f"{seat}.{name}@example.com".lower(), str(s["turn"])] == 1 for s in steps for seat in SEATS)
        sheets = [sheet for step in steps[1:] for sheet in step["given"]["sheets"] if sheet["origin"] == "player"]
        filed.update(order for sheet in sheets for order in sheet["orders"])
        filed.update(order for seat in SEATS for order in world.orders(seat, name))
        turns += len(steps) - 1
    acknowledged = Counter(sent[mail["In-Reply-To"].strip()] for mail in receipts if mail["Subject"].endswith(" in"))
    assert filed == acknowledged, "an order that was acknowledged was not filed exactly once"
    held = sum("held" in mail["Subject"] for mail in receipts)
    assert held + acknowledged.total() == len(sent), "a mail was neither filed nor held"
    figures = {"mails": len(sent), "filed": filed.total(), "held as late": held, "turns": turns}
    return figures | {"reports": reports.total(), "repeats": len(smtp.raw) - len(distinct)}


def soak(
    folder: Path, kills: int, seed: int, database: str | None = None, serve: type[Serve] = Serve
) -> dict[str, int]:
    dice, games = random.Random(seed), ["a", "b", "c"]
    with (
        closing(Dovecot()) as dovecot,
        closing(Smtp(forward=dovecot.deliver)) as smtp,
        closing(World(folder, dovecot.settings(SERVICE) + smtp.settings(), database)) as world,
    ):
        world.now = datetime.now(UTC)
        for name in games:
            seats = " ".join(f"--player {seat}={seat}.{name}@example.com" for seat in SEATS)
            flags = "--schedule 'every 8s' --option turn_limit=1000 --option worlds_to_win=27"
            world.cli(f"game new {name} --ruleset emporex {seats} {flags} --start")
        world.exchange()
        players = Players(dovecot, smtp, dice)
        players.start()
        for _ in range(kills):
            with serve(world.config) as daemon:
                eventually(lambda: "reading mail" in daemon.log)
                time.sleep(dice.uniform(0, 2.5))
        players.done.set()
        players.join()
        with serve(world.config, "--once") as daemon:
            assert daemon.process.wait() == 0
        return {"kills": kills} | audit(world, smtp, players.sent, games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true")
    arguments: Any = parser.parse_args()
    server = Postgres() if arguments.postgres else None
    try:
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps(soak(Path(folder), arguments.kills, arguments.seed, server and server.new_database())))
    finally:
        if server:
            server.close()


if __name__ == "__main__":
    main()
