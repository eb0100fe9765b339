"""The time of each page in a club of 500 games and 2,000 people, and in one of 5 and 20."""

import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from sqlmodel import delete

from pbem.hosting.club import games
from pbem.hosting.people import players
from pbem.hosting.turns import endings
from pbem.hosting.workers import Workers
from pbem.store.schema import Attendance, Outbox
from tests.bench import stage
from tests.support.web import Client, served
from tests.support.world import GM, PLAYERS

READER = "person4@example.com"  # who plays Lortran in g1
PAGES = {
    None: "/ /games.html /standings.html /rules.html /g0/ /g1/ /g4/ /signin",
    READER: "/ /play/ /play/new /play/join?game=g0 /play/account /play/g1/Lortran /play/g1/Lortran/settings",
    GM: "/gm/ /gm/g1 /gm/g1/log /gm/g1/press /gm/_people /gm/_people?search=person1 /gm/_people?person=5 /gm/_new",
}


def fill(world, how_many):
    """Of each five games one is forming, two are running and two have ended. Each has four people of its own."""
    with world.service.write() as work:
        for number in range(how_many):
            people = [f"person{4 * number + place}@example.com" for place in range(4)]
            for address in people:
                players.ensure(work, address).name = address.partition("@")[0].title()
            seats = list(zip(PLAYERS, people, strict=True))[: 4 if number % 5 else 2]
            hosted = games.create(work, games.Plan(f"g{number}", "emporex", seats, league="winter" * (number % 2)))
            if number == 1:  # its table needs a report
                games.start(hosted)
            elif number % 5:
                stage.plant(hosted, number)
                work.session.add_all(
                    Attendance(player_id=seat.player_id, game_id=seat.game_id, turn=turn, in_time=turn % 7 > 0)
                    for seat in hosted.players
                    for turn in range(1, stage.TURN)
                )
            if number % 5 > 2:
                endings.end(hosted, winners=["Gurati"])
        work.session.exec(delete(Outbox))


def page_times(laps=21):
    """For each page: its name, and its median in the small club and the large. They are asked by turns."""
    with ExitStack() as stack:
        clubs = []
        for how_many in (5, 500):
            world = stack.enter_context(served(Path(stack.enter_context(tempfile.TemporaryDirectory())), Workers))
            fill(world, how_many)
            clubs.append({who: world.signed_in(who) if who else Client(world.url) for who in PAGES})
        for who, paths in PAGES.items():
            for path in paths.split():
                times = [[], []]
                for _ in range(laps):
                    for club, spent in zip(clubs, times, strict=True):
                        began = time.perf_counter()
                        club[who].get(path).raise_for_status()
                        spent.append(time.perf_counter() - began)
                yield path + ", signed in" * (path == "/" and who is not None), *map(statistics.median, times)
