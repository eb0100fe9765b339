"""The installed `pbem serve`, on Dovecot and a real SMTP server, by the real clock."""

import asyncio
import json
import subprocess
from datetime import UTC, datetime

from pbem.daemon.loop import Daemon
from pbem.demo.players import bot_orders
from pbem.inbound.intake import Intake
from pbem.inbound.storing import store
from pbem.mail.transport import Arrival
from pbem.rulesets import load_ruleset
from tests.support.programs import PBEM, QuickServe, Serve, eventually
from tests.support.world import PLAYERS, SERVICE, attachment, password_in, reply


def test_four_players_through_three_deadlines(world, dovecot, smtp):
    def pbem(command):
        return subprocess.check_output([PBEM, "--config", world.config, *command.split()], text=True)

    def mail(address, kind, turn):
        return eventually(lambda: [m for m in dovecot.mail_of(address).kind(kind) if m["X-PBEM-Turn"] == str(turn)])[0]

    smtp.forward = dovecot.deliver
    world.configure(dovecot.settings(SERVICE) + smtp.settings())
    with Serve(world.config) as daemon:
        seats = " ".join(f"--player {seat}={address}" for seat, address in PLAYERS.items())
        pbem(f"game new nova --ruleset emporex {seats} --start")
        for turn in (1, 2, 3):
            for address in PLAYERS.values():
                report = mail(address, "report", turn - 1)
                dovecot.deliver(SERVICE, reply(report, bot_orders(load_ruleset("emporex"), report)))
            assert all(mail(address, "receipt", turn)["Subject"].endswith(" in") for address in PLAYERS.values())
            deadline = json.loads(pbem("game deadline nova +2s --json --yes"))["deadline"]
            for address in PLAYERS.values():
                assert json.loads(attachment(mail(address, "report", turn), ".json"))["orders"]
            assert datetime.now(UTC) >= datetime.fromisoformat(deadline)
        assert daemon.stop() == 0

    assert len(list(world.data.glob("archive/nova/turn-*/*.txt"))) == 16
    assert daemon.log.count(" ran\n") == 3
    for secret in (
        dovecot.password,
        password_in(smtp.received[0]),
        smtp.received[0]["Message-ID"].strip()[1:30],
        "Traceback",
    ):
        assert secret not in daemon.log


def test_turns_run_by_the_schedule_alone(world):
    world.now = datetime.now(UTC)
    world.cli("game new nova --ruleset emporex --bot Lortran --bot Gurati --schedule 'every 1s' --start")
    with QuickServe(world.config) as daemon:
        eventually(lambda: world.show()["turn"] > 3)
        assert daemon.stop() == 0
    assert "there is no [smtp]" in daemon.log


def test_a_stream_of_mail_that_never_ends_holds_no_turn_up(nova, monkeypatch):
    daemon, handle_next, report = Daemon(nova.service), Intake.handle_next, nova.latest()

    def one_more_comes(intake):
        raw = reply(report, "PASS").as_bytes()
        place = daemon.collector.place()
        store(nova.service, [Arrival(raw, len(raw), nova.now)], False, place, place)
        return handle_next(intake)

    async def serve_until_the_turn_has_run():
        serving = asyncio.create_task(daemon.serve())
        try:
            await asyncio.to_thread(eventually, lambda: list(nova.data.glob("archive/nova/turn-001")))
        finally:
            daemon.stopping.set()
            await serving

    monkeypatch.setattr(Intake, "handle_next", one_more_comes)
    nova.now = nova.deadline()
    asyncio.run(serve_until_the_turn_has_run())
    assert nova.show()["turn"] == 2


def test_many_games_due_at_once_each_run_once(world):
    world.now = datetime(2026, 1, 1, tzinfo=UTC)
    for number in range(41):
        world.cli(f"game new g{number} --ruleset emporex --bot Lortran --bot Gurati --start")
    with QuickServe(world.config, "--once") as daemon:
        assert daemon.process.wait() == 0
    assert {game["turn"] for game in world.json("game list")} == {2}
