"""The demo in a browser: one seat against bots, on loopback."""

import asyncio
import socket
from contextlib import closing, suppress

from engine.ruleset import AnyRuleset
from pbem.config import load_config
from pbem.demo.servers import HOST
from pbem.demo.show import SERVICE, USER, Demo
from pbem.hosting.club import games
from pbem.hosting.people import web_sessions
from pbem.hosting.service import Service

_CONFIG = """\
[service]
address = "{service}"
gm = "{gm}"

[web]
listen = "{host}:{port}"
url = "http://{host}:{port}"
"""


class WebDemo(Demo):
    def __init__(self, ruleset: AnyRuleset) -> None:
        super().__init__(ruleset, play=True)

    async def run(self) -> None:
        with socket.create_server((HOST, 0)) as probe:
            port = probe.getsockname()[1]
        (self.folder / "config.toml").write_text(_CONFIG.format(service=SERVICE, gm=USER, host=HOST, port=port))
        has_bot = self.ruleset.has_bot
        if self.ruleset.is_moderated:
            self.addresses, self.users_seat = {"Army": USER}, "Army"
        players = [
            (seat, address if address == USER or not has_bot else None) for seat, address in self.addresses.items()
        ]
        plan = games.Plan(
            "demo", self.ruleset.name, players, "every 1d" if has_bot else "manual", early="0s" if has_bot else None
        )
        with closing(Service(load_config(self.folder / "config.toml"))) as service, service.write() as work:
            games.start(games.create(work, plan))
            link = web_sessions.new_link(work, USER)
        async with self.daemon() as daemon:
            await self.until_done(self._invite(port, link), daemon)

    async def _invite(self, port: int, link: str) -> None:
        while True:
            with suppress(OSError), socket.create_connection((HOST, port)):
                break
            await asyncio.sleep(0.1)
        self.say(f"You play {self.users_seat} ({self.ruleset.title}), and are its GM too. Sign in here:")
        self.console.print(f"\n    {link}\n")
        self.say(f"A turn runs as soon as you file. Your mail is written to {self.folder / 'var/outbox/new'}.")
        self.say("Ctrl-C ends the demo.")
        await asyncio.Event().wait()
