"""`make bench`: each measure beside its yardstick. Name measures to run only those."""

import asyncio
import logging
import re
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path

from sqlmodel import col, func, select, update

from engine.dice import Dice
from engine.lines import read_lines
from engine.playtest import Playtest
from engine.ruleset import Sheet, Wait
from pbem.daemon.loop import Daemon
from pbem.demo.players import bot_orders
from pbem.hosting.club import credentials
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import web_sessions
from pbem.hosting.turns import reporting, running
from pbem.process_pool import calm_garbage_collection
from pbem.store.schema import Game, Inbox, Outbox, Report
from tests.bench import large_club, stage, yardsticks
from tests.bench.stage import EMPOREX, TURN
from tests.support.network import Smtp
from tests.support.programs import HOST, PBEM, Dovecot, Serve, eventually
from tests.support.web import Client, WebWorld, wait_for_port
from tests.support.world import LORTRAN, SERVICE, World

MANY = 1000


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def report(measure, value, unit, yardstick, most, of=None):
    """`value` may be `most` times `of`, or `most` outright."""
    scale = {"ms": 1000}.get(unit, 1)
    ratio = value / of if of else value
    against = f"{ratio:.2f} x {yardstick} ({of * scale:.1f} {unit})" if of else ""
    verdict = f"; target {most}: {'ok' if ratio <= most else 'MISSED'}" if most else ""
    print(f"{measure:<46}{value * scale:>8.2f} {unit:<3} {against}{verdict}", flush=True)


@contextmanager
def new_world():
    with tempfile.TemporaryDirectory() as folder, closing(World(Path(folder))) as world:
        world.now = datetime.now(UTC)
        yield world


def replies(world, how_many, reworded=str):
    """Sets up games that have just run turn 15. Gives the bots' answers to their reports, over and over."""
    for game_id in stage.new_games(world.service, how_many, "r"):
        running.run_turn(world.service, game_id, TURN)
    reports = [mail for mail in world.exchange().kind("report") if "orders wanted" in mail["Subject"]]
    return stage.order_mails([(mail, reworded(bot_orders(EMPOREX, mail))) for mail in reports])


def resolve():
    def play(state, texts):
        parsed = {seat: EMPOREX.parse(EMPOREX.view(state, seat), read_lines(text)) for seat, text in texts.items()}
        EMPOREX.resolve(state, [Sheet(seat, found.orders) for seat, found in parsed.items()], Dice(b"bench", TURN))

    def lap():
        return [timed(play, EMPOREX.load(saved), texts) for saved, texts in stage.positions()]

    lap()
    yardsticks.peer(20)
    ours, theirs = [], []
    for _ in range(5):
        ours += [seconds for _ in range(5) for seconds in lap()]
        theirs.append(yardsticks.peer()[0])
    report("Parse four sheets and resolve", statistics.mean(ours), "ms", "a phase", None, statistics.mean(theirs))


def turn_with_its_maps(service, game_id):
    """The maps are drawn only for the archive and the mail, and count all the same."""
    running.run_turn(service, game_id, TURN)
    with service.read() as work:
        for stored in work.session.exec(select(Report).where(Report.game_id == game_id)):
            assert reporting.pictures(stored).shown


@contextmanager
def whole_turns(how_many):
    """Gives the seconds of each, as it is played."""
    with new_world() as world:
        first, *ids = stage.new_games(world.service, how_many + 1)
        running.run_turn(world.service, first, TURN)
        yield (timed(turn_with_its_maps, world.service, game_id) for game_id in ids)


def turn():
    """By turns with its yardstick, since a shared machine's speed drifts."""
    with whole_turns(100) as turns:
        laps = [(yardsticks.peer(), statistics.mean(islice(turns, 20))) for _ in range(5)]
    theirs = statistics.mean(phase + 4 * picture for (phase, picture), _ in laps)
    report("A whole turn", statistics.mean(ours for _, ours in laps), "ms", "a phase and four maps", 0.75, theirs)


def storage():
    def size(world):
        world.cli(f"backup {world.folder}/copy.sqlite --yes")
        return (world.folder / "copy.sqlite").stat().st_size

    with new_world() as world:
        ids = stage.new_games(world.service, 40)
        with world.service.read() as work:  # a last turn also stores the record that it mails
            ids = [one for one in ids if isinstance(running.resolve(HostedGame.of(work, one)).status, Wait)]
        before = size(world)
        for game_id in ids:
            running.run_turn(world.service, game_id, TURN)
        report("Stored for a turn", (size(world) - before) / len(ids) / 1000, "KB", "", 150)


def house_rules():
    def lap(options):
        games = [Playtest(EMPOREX, seed=f"bench {seed}", options=options) for seed in range(5)]
        spent = 0
        for game in games:
            while game.turn < TURN and (seats := getattr(game.waiting, "seats", ())):
                spent += timed(game.play, {seat: game.bot_text(seat) for seat in seats})
        return spent / sum(game.turn for game in games)

    # A change that no turn meets, so that the same games are played.
    laps = [(lap({}), lap({"house_rules": '[units]\n"Unsold" = { cost = 9, dice = 1 }'})) for _ in range(7)]
    standard, ours = (statistics.median(times) for times in zip(*laps, strict=True))
    report("Parse and resolve under house rules", ours, "ms", "the standard game", 1.1, standard)


def status():
    medians = []
    for how_many in (10, MANY):
        with new_world() as world:
            stage.new_games(world.service, how_many)
            command = partial(subprocess.run, [PBEM, "--config", world.config, "status"], capture_output=True)
            assert command().stdout.count(b"Turn") >= how_many
            medians.append(statistics.median(timed(command) for _ in range(11)))
    report("pbem status over 1,000 games", medians[1], "ms", "over 10", 2, medians[0])


def by_the_api(hosted, seat, text):
    path, auth = f"/api/games/{hosted.game.name}/seats/{seat.name}", (seat.name, credentials.new_password(hosted, seat))
    return lambda client: partial(client.post, f"{path}/check", json={"text": text}, auth=auth)


def at_the_table(hosted, seat, text):
    """What the page sends after each change of its sheet."""
    path, link = web_sessions.table_path(hosted, seat), web_sessions.new_link(hosted.work, seat.address)

    def sit_down(client):
        client.post(link, allow_redirects=False)
        stamp = client.get(f"{path}/pulse").json()["stamp"]
        return partial(client.post, path, data={"action": "refresh", "text": text, "stamp": stamp})

    return sit_down


def checks_under_load(measure, door):
    def check_each_second(check, phase):
        waits = []
        for second in range(-5, 40):  # the first few warm the workers up
            time.sleep(max(0, began + phase + second - time.monotonic()))
            sent = time.monotonic()
            check().raise_for_status()
            waits += [time.monotonic() - sent] * (second >= 0)
        return waits

    with tempfile.TemporaryDirectory() as folder, closing(WebWorld(Path(folder))) as world, closing(Smtp()) as smtp:
        world.now = datetime.now(UTC)
        mails, seated, receipts = replies(world, 2), [], []
        for game_id, (_, texts) in zip(stage.new_games(world.service, 5), stage.positions(), strict=False):
            with world.service.write() as work:
                hosted = HostedGame.of(work, game_id)
                seated += [door(hosted, seat, texts[seat.name]) for seat in hosted.players]
        world.exchange()
        world.config.write_text(world.config.read_text() + smtp.settings())
        with Serve(world.config), ThreadPoolExecutor(len(seated)) as players:
            wait_for_port(world.port)
            ready = [sit_down(Client(world.url)) for sit_down in seated]
            began = time.monotonic() + 9
            checks = [players.submit(check_each_second, check, at / 20) for at, check in enumerate(ready)]
            time.sleep(9)
            while not checks[0].done():
                world.drop(next(mails), at=datetime.now(UTC))
                receipts.append(timed(eventually, lambda: len(smtp.times) > len(receipts)))
                time.sleep(1)
            waits = [wait for check in checks for wait in check.result()]
    report(f"{measure}, 20 a second, 95th pct", statistics.quantiles(waits, n=20)[-1], "s", "", 0.3)
    report("  the slowest receipt meanwhile", max(receipts), "s", "", 1)


def web():
    checks_under_load("A check by the API", by_the_api)
    checks_under_load("A check at the table", at_the_table)


def pages():
    for name, small, large in large_club.page_times():
        report(f"With 500 games, {name}", large, "ms", "with 5", 2, small)


def stream(world, mails):
    for mail in mails:
        world.drop(mail)
    return timed(asyncio.run, Daemon(world.service).once()) / len(mails)


def count(world, *conditions):
    with world.service.read() as work:
        return work.session.exec(select(func.count()).where(*conditions)).one()


def receipts_sent(world):
    return count(world, Outbox.status == "sent", col(Outbox.subject).like("% in"))


def served_stream(world, mails, smtp_port):
    """Seconds a mail, through the real daemon."""
    world.configure(f'[smtp]\nhost = "{HOST}"\nport = {smtp_port}\nsecurity = "none"')
    with Serve(world.config) as daemon:
        time.sleep(4)
        began = time.perf_counter()
        for raw in mails:
            world.drop(raw)
        eventually(lambda: daemon.log.count("sent receipt") == len(mails))
        return (time.perf_counter() - began) / len(mails)


def mail():
    """Three streams of each kind by turns, since a shared machine's speed drifts."""
    with new_world() as plain, new_world() as wordy, stage.smtp_sink() as port:
        canonical, in_other_words = replies(plain, 20), replies(wordy, 20, stage.a_tenth_in_other_words())
        laps = []
        for lap in range(3):
            mails = list(islice(canonical, MANY))
            floor = yardsticks.floor(mails, plain.folder / f"floor-{lap}.sqlite", port)
            guessed = list(islice(in_other_words, MANY))
            laps.append((floor, served_stream(plain, mails, port), served_stream(wordy, guessed, port)))
        assert count(plain, col(Outbox.subject).like("% in")) == 3 * MANY
        assert count(wordy, col(Outbox.text).like("%guess 1:%")) > MANY
    floor, ours, with_guesses = map(statistics.median, zip(*laps, strict=True))
    report("One order mail, in a stream of 1,000", ours, "ms", "the floor", 3.5, floor)
    report("  when a tenth of the lines need a guess", with_guesses, "ms", "with none", 1.2, ours)


def latency():
    with new_world() as world, closing(Dovecot()) as dovecot, closing(Smtp()) as smtp:
        mails, waits = list(islice(replies(world, 5), 60)), []
        world.configure(dovecot.settings(SERVICE) + smtp.settings())
        world.exchange()
        with Serve(world.config):
            time.sleep(4)
            for raw in mails:
                dovecot.deliver(SERVICE, raw)
                arrived = time.monotonic()
                eventually(lambda: len(smtp.times) > len(waits))
                waits.append(smtp.times[-1] - arrived)
                time.sleep(0.3)
        report("Arrival in Dovecot to receipt, 95th percentile", statistics.quantiles(waits, n=20)[-1], "s", "", 1)


def load():
    with new_world() as world, closing(Smtp()) as smtp:
        mails, waits = replies(world, 2), []
        reports = world.all.kind("report")
        ours = [raw for raw in islice(mails, 200) if LORTRAN.encode() not in raw.partition(b"\n\n")[0]]
        world.configure(smtp.settings())
        with Serve(world.config) as daemon:
            time.sleep(4)
            for costly in stage.costly_mails(reports.to(LORTRAN)[0]):
                world.drop(costly)
            while daemon.log.count(" from zed@") + daemon.log.count(f" from {LORTRAN}") < 4:
                world.drop(ours.pop())
                answered = lambda: sum(LORTRAN.encode() not in raw[:500] for raw in smtp.raw) > len(waits)  # noqa: E731
                waits.append(timed(eventually, answered))
    report("The slowest receipt beside four costly mails", max(waits), "s", "", 2)


def peak_megabytes(pid):
    """Of the largest among a process and its children."""
    peaks = [0]
    with suppress(OSError):
        peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024)
        for task in Path(f"/proc/{pid}/task").iterdir():
            peaks += map(peak_megabytes, (task / "children").read_text().split())
    return max(peaks)


def thousand():
    with whole_turns(MANY) as turns:
        in_a_row = sum(turns)
    with new_world() as world:
        mails = iter(list(islice(replies(world, 5), MANY)))
        ids = stage.new_games(world.service, MANY)

        with Serve(world.config) as daemon:
            time.sleep(4)
            with world.service.write() as work:
                work.session.exec(update(Game).where(col(Game.id).in_(ids)).values(due_at=datetime.now(UTC)))
            began, waits, memory = time.perf_counter(), [], 0
            while count(world, col(Game.due_at) <= datetime.now(UTC)):
                before = receipts_sent(world)
                world.drop(next(mails), at=datetime.now(UTC))
                waits.append(timed(eventually, lambda: receipts_sent(world) > before))  # noqa: B023
                memory = max(memory, peak_megabytes(daemon.process.pid))
                time.sleep(1)
            took = time.perf_counter() - began
        assert daemon.log.count(" ran\n") == MANY
    report("1,000 games due at once", took, "s", "1,000 in a row", 0.75, in_a_row)
    report("  the largest process", memory, "MB", "", 250)
    report("  the slowest receipt meanwhile", max(waits), "s", "", 5)


def history():
    with new_world() as world:
        young, old = stage.new_games(world.service, 2)
        for number in range(1, 300):
            stage.replant(world.service, old, number, number)
            running.run_turn(world.service, old, number)
        times, last_turns = {young: [], old: []}, []
        for number in range(40):
            took = {}
            for game_id, at in ((young, 3), (old, 300)):
                stage.replant(world.service, game_id, number, at)
                took[game_id] = timed(running.run_turn, world.service, game_id, at)
            with world.service.read() as work:
                ended = [game_id for game_id in took if work.get(Game, game_id).status == "ended"]
            last_turns += [took[old]] if old in ended else []
            for game_id in () if ended else took:
                times[game_id].append(took[game_id])
    report("A position at turn 300", statistics.mean(times[old]), "ms", "at turn 3", 1.2, statistics.mean(times[young]))
    print(f"{'  if it ends the game, and mails the record':<46}{statistics.mean(last_turns) * 1000:>8.2f} ms")

    with new_world() as small, new_world() as large:
        mails, times = {}, {small: [], large: []}
        for world, stored in ((small, 100), (large, 100_000)):
            mails[world] = replies(world, 2)
            shared = {"subject": "old", "pruned": False}
            mail_in = shared | {"status": "done", "tries": 1, "note": "", "junk": False, "sender": "a@example.com"}
            mail_in |= {"arrived_at": world.now - timedelta(days=1), "size": 4000, "raw": bytes(4000)}
            mail_out = shared | {"status": "sent", "priority": 0, "attempts": 0, "error": "", "kind": "receipt"}
            mail_out |= {"queued_at": world.now, "recipient": "a@example.com", "format": "all", "headers": {}}
            mail_out |= {"text": "x" * 1500, "html": "x" * 3000}
            with world.service.database.writing() as connection:
                connection.execute(Inbox.__table__.insert(), [mail_in | {"digest": str(n)} for n in range(stored)])
                connection.execute(
                    Outbox.__table__.insert(), [mail_out | {"message_id": str(n)} for n in range(stored)]
                )
        for _ in range(60):
            for world in (small, large):
                times[world].append(stream(world, [next(mails[world])]))
    report(
        "A receipt with 100,000 mails stored",
        statistics.median(times[large]),
        "ms",
        "with 100",
        1.2,
        statistics.median(times[small]),
    )


def start_up():
    def median(*command):
        return statistics.median(
            timed(lambda: subprocess.run(command, capture_output=True, check=True)) for _ in range(30)
        )

    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder)  # an empty one: development tools add start-up hooks that would slow the yardstick
        bare = median(f"{folder}/bin/python", "-c", "pass")
    report("pbem --help", median(PBEM, "--help"), "ms", "python -c pass", 12, bare)
    with new_world() as world:
        stage.new_games(world.service, 10)
        ours, library = (
            median(PBEM, "--config", world.config, "game", "list"),
            median(sys.executable, "-c", "import sqlmodel"),
        )
    report("pbem game list", ours, "ms", "import sqlmodel", 1.5, library)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    calm_garbage_collection()  # as the daemon does; the yardsticks gain by it too
    of_turns, of_mail = (resolve, turn, storage, house_rules), (mail, latency, load)
    for measure in (*of_turns, *of_mail, web, pages, thousand, history, status, start_up):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
