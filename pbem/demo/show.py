"""The demo's script."""

import asyncio
import secrets
import signal
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace
from email.message import EmailMessage
from pathlib import Path

from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from engine.playtest import default_seats
from engine.ruleset import AnyRuleset
from pbem.config import load_config
from pbem.demo import moderated
from pbem.demo.players import Player, bot_orders, data_of, text_of
from pbem.demo.servers import HOST, LoopbackMail
from pbem.errors import PbemError
from pbem.hosting.club import games
from pbem.hosting.pace import pace_of
from pbem.hosting.service import Service
from pbem.publishing import archive
from pbem.publishing.site import build_site

SERVICE, GM, USER = "judge@example.test", "gm@example.test", "you@example.test"
TURNS = 3
TURN_SECONDS = 6
LIMIT_SECONDS = 55
_CONFIG = """\
[service]
address = "{service}"
gm = "{gm}"

[imap]
host = "{host}"
port = {servers.imap_port}
security = "none"
user = "{service}"
password = "{password}"

[smtp]
host = "{host}"
port = {servers.smtp_port}
security = "none"
"""


class Demo:
    def __init__(self, ruleset: AnyRuleset, play: bool) -> None:
        self.ruleset, self.play = ruleset, play
        self.console = Console(highlight=False, markup=False, soft_wrap=True)
        self.folder = Path(tempfile.mkdtemp(prefix="pbem-demo-"))
        self.password = secrets.token_hex(4)
        seats = default_seats(ruleset, ruleset.options({}))
        self.addresses: dict[str, str | None] = dict.fromkeys(seats)
        self.addresses |= {seat: f"{seat.lower()}@example.test" for seat in seats[:4]}
        self.users_seat = seats[0] if ruleset.has_bot else "the GM" if ruleset.is_moderated else "Guest"
        self.gm = USER if play and ruleset.is_moderated else GM
        self.addresses |= {self.users_seat: USER} if play and self.gm == GM else {}

    def say(self, text: str) -> None:
        self.console.print(Text.assemble(("* ", "bold cyan"), text))

    def display(self, title: str, mail: EmailMessage, most: int = 400) -> None:
        lines = [f"From: {mail['From']}", f"Subject: {mail['Subject']}", "", *text_of(mail).strip().splitlines()]
        lines[most:] = [f"[{len(lines) - most} more lines]"] if len(lines) > most else []
        self.console.print(
            Panel(Text("\n".join(lines)), title=Text(title), title_align="left", width=78), soft_wrap=False
        )

    @asynccontextmanager
    async def daemon(self) -> AsyncIterator[asyncio.subprocess.Process]:
        with (self.folder / "daemon.log").open("wb") as log:
            command = (sys.executable, "-P", "-m", "pbem", "--config", str(self.folder / "config.toml"), "serve")
            process = await asyncio.create_subprocess_exec(*command, stderr=log, start_new_session=True)
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.terminate()
            await process.wait()

    async def run(self) -> None:
        accounts = dict.fromkeys([SERVICE, self.gm, *filter(None, self.addresses.values())], self.password)
        async with LoopbackMail(accounts) as servers:
            self.say(
                f"On {HOST}, an SMTP server has port {servers.smtp_port} and an IMAP server port {servers.imap_port}."
            )
            text = _CONFIG.format(service=SERVICE, gm=self.gm, host=HOST, servers=servers, password=self.password)
            (self.folder / "config.toml").write_text(text)
            players = [
                Player(seat, to, self.password, servers) for seat, to in self.addresses.items() if to and to != USER
            ]
            players += [Player("GM", GM, self.password, servers)] * (self.ruleset.is_moderated and not self.play)
            with closing(Service(load_config(self.folder / "config.toml"))) as service:
                async with self.daemon() as daemon:
                    self.say(f"`pbem serve` is running as process {daemon.pid}.")
                    await self.until_done(self._game(service, servers, players), daemon)
                for player in players:
                    await player.mailbox.close()
                archive.write_pending(service)
                build_site(service, self.folder / "site")
        self.say(f"Every report is in the archive: {self.folder / 'var/archive'}")
        self.say(f"The public site, for a browser: {self.folder / 'site/index.html'}")
        self.say("To host a game of your own, run `pbem init`.")

    async def until_done(self, game: Awaitable[None], daemon: asyncio.subprocess.Process) -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        playing = asyncio.ensure_future(game)
        tasks = [playing, asyncio.ensure_future(stop.wait()), asyncio.ensure_future(daemon.wait())]
        await asyncio.wait(tasks, timeout=None if self.play else LIMIT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finished = playing.done()
        for task in tasks:
            task.cancel()
        if finished:
            playing.result()
        elif not stop.is_set():
            raise PbemError(f"The demo stalled; {self.folder / 'daemon.log'} says what the daemon did.")

    async def _game(self, service: Service, servers: LoopbackMail, players: list[Player]) -> None:
        for player in players:
            await player.check()
        schedule, early = ("every 30m", "5s") if self.play else (f"every {TURN_SECONDS}s", None)
        if self.ruleset.is_moderated:
            schedule, early = "every 30m", "0s"
        plan = games.Plan("demo", self.ruleset.name, list(self.addresses.items()))
        if pace_of(self.ruleset).has_deadlines:
            plan = replace(plan, schedule=schedule, early=early)

        def start() -> None:
            with service.write() as work:
                games.start(games.create(work, plan))

        await asyncio.to_thread(start)
        self.say(f"{self.ruleset.title} has begun between {', '.join(self.addresses)}.")
        if self.play:
            self.say(
                f"You play {self.users_seat}. Add this account to your mail client, and reply to its mail:\n"
                f"    Address and user  {USER}\n    Password          {self.password}\n"
                f"    IMAP              {HOST}, port {servers.imap_port}, no encryption\n"
                f"    SMTP              {HOST}, port {servers.smtp_port}, no encryption\n"
                "  The game answers within seconds. Ctrl-C ends the demo."
            )
        if self.ruleset.is_moderated:
            await moderated.play(self, players[: len(self.addresses)], None if self.play else players[-1])
        elif self.ruleset.has_bot:
            await asyncio.gather(
                *(self._play(player, shown=player is players[0] and not self.play) for player in players)
            )
        else:
            await self._scene({player.seat: player for player in players})
            if self.play:
                await asyncio.Event().wait()

    async def _play(self, player: Player, shown: bool) -> None:
        while True:
            report = await player.receive("report")
            data = data_of(report)
            if data["turn"]:
                self.say(f"{player.seat} has report {data['turn']}, sent when turn {data['turn']} fell due.")
            if data["over"] or (data["turn"] >= TURNS and not self.play):
                if shown:
                    self.display(f"{player.seat}'s report (the HTML form has a picture of the board)", report)
                return
            if data["next"]["orders_wanted"]:
                sent = await player.reply(report, orders := bot_orders(self.ruleset, report))
                receipt = await player.receive("receipt")
                self.say(f"{player.seat} replied, and has a receipt: {receipt['Subject']}")
                if shown and data["turn"] == 0:
                    self.display(f"{player.seat}'s orders", sent, most=len(orders.splitlines()) + 11)
                    self.display("The receipt", receipt)

    async def _scene(self, players: dict[str, Player]) -> None:
        first = {seat: await player.receive("report") for seat, player in players.items()}
        script = self.ruleset.sample_play
        longest = max(script[len(script) // 2 :], key=lambda mail: len(mail[1]))
        for seat, text in script:
            sent = await players[seat].reply(first[seat], text)  # a reply to a whisper would be one too
            answer = await players[seat].receive("receipt")
            self.say(f"{seat} wrote, and was answered: {text.strip().splitlines()[0][:60]}")
            if (seat, text) == longest:
                self.display(f"{seat}'s mail", sent, most=len(text.splitlines()) + 11)
                self.display("The answer", answer)
        reader = players[script[0][0]]
        await reader.check()
        self.display(f"The latest post that {reader.seat} got", reader.unread[-1])


async def run_demo(ruleset: AnyRuleset, play: bool) -> None:
    await Demo(ruleset, play).run()
