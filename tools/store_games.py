"""Keep a small game of each ruleset as this release stores it: python -m tools.store_games RELEASE"""

import gzip
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from engine.playtest import default_seats
from pbem.rulesets import load_ruleset, ruleset_names
from tests.support.moderated import exported
from tests.support.world import World, envelope, reply


def main(release: str) -> None:
    folder = Path("tests/store/stored") / release
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, closing(World(Path(scratch))) as world:
        for name in ruleset_names():
            ruleset = load_ruleset(name)
            options = ruleset.options({})
            seats = default_seats(ruleset, options, ruleset.seating(options).least)
            players = {seat: f"{seat.lower()}.{name}@example.com" for seat in seats[: 1 if ruleset.has_bot else None]}
            world.start(" ".join(f"--bot {seat}" for seat in seats if seat not in players), name, players, name)
            first = players[seats[0]]
            if ruleset.is_moderated:
                opening = exported(world, game=name)
                (opening / "state/notes.txt").write_text("Kept")
                (opening / "results/all.md").write_text("The opening")
                world.cli(f"turn import {name} {opening} --yes")
                world.exchange()
            elif ruleset.on_each_mail:
                for seat, text in ruleset.sample_play[:5]:
                    world.exchange(reply(world.latest(players[seat]), text))
            else:
                world.cli(f"turn run {name} --yes")
                world.exchange()
            headers = world.latest(first)
            stub = envelope(None, "judge@example.org")
            for header in ("To", "Subject", "Message-ID", "Reply-To"):
                del stub[header]
                stub[header] = headers[header]
            stub.set_content("A report, kept for its token.")
            (folder / f"{name}.eml").write_bytes(stub.as_bytes())
        world.cli(f"backup {scratch}/backup")
        (folder / "backup.sqlite.gz").write_bytes(gzip.compress(Path(scratch, "backup").read_bytes(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
