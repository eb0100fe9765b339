"""A turn: its time and size, alone, among a thousand, and late in a long game."""

import gc
import re
import statistics
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from sqlmodel import col, select, update

from engine.dice import Dice
from engine.lines import read_lines
from engine.playtest import Playtest
from engine.ruleset import Sheet, Wait
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.turns import reporting, running
from pbem.store.schema import Game, Report
from tests.bench import stage, yardsticks
from tests.bench.measuring import MANY, count, new_world, receipts_sent, replies, report, timed
from tests.bench.stage import EMPOREX, TURN
from tests.support.programs import Serve, eventually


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
        gc.collect()  # what setting them up has left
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
