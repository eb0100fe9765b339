"""The web beside the daemon. It has its own thread, connections and workers, so that no fault of its can stop mail."""

import asyncio
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import anyio.to_thread
import uvicorn

from pbem.errors import describe
from pbem.hosting.sending import alerts
from pbem.hosting.service import Service
from pbem.hosting.workers import KEPT_IDLE, Workers
from pbem.store.database import STORAGE_ERRORS
from pbem.web.app import make_app
from pbem.web.slow_requests import ImpatientProtocol

log = logging.getLogger(__name__)
MOST_CONNECTIONS = 300
KEEP_ALIVE_SECONDS = 130  # longer than Caddy's two minutes, or it could reuse a connection just as we close it
RETRY_SECONDS = 15


class WebServer:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.stopping = threading.Event()

    async def _listen(self) -> None:
        assert self.service.config.web
        web = self.service.config.web
        family = socket.AF_INET6 if ":" in web.endpoint[0] else socket.AF_INET
        with (
            socket.create_server(web.endpoint, family=family) as listener,
            closing(Workers(self.service, most=KEPT_IDLE)) as workers,
        ):
            # asyncio leaves this to the maker of such a socket. Without it a page's body waits 40 ms for its headers.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            anyio.to_thread.current_default_thread_limiter().total_tokens = MOST_CONNECTIONS
            # No access log, since a sign-in link's path is a secret.
            config = uvicorn.Config(
                make_app(self.service, workers),
                log_config=None,
                log_level=logging.CRITICAL,
                access_log=False,
                server_header=False,
                http=ImpatientProtocol,
                ws="none",
                timeout_keep_alive=KEEP_ALIVE_SECONDS,
                limit_concurrency=MOST_CONNECTIONS,
                timeout_graceful_shutdown=3,
            )
            server = uvicorn.Server(config)
            log.info("the web is at %s, listening on %s", web.url, web.listen)
            with self.service.write() as work:
                alerts.resolve(work, "web")
            serving = asyncio.create_task(server.serve([listener]))
            while not (self.stopping.is_set() or serving.done()):
                await asyncio.sleep(0.1)
            server.should_exit = True
            await serving

    def run(self) -> None:
        while not self.stopping.is_set():
            try:
                asyncio.run(self._listen())
            except Exception as error:
                cause = (
                    f"{error.strerror}; free that port, or change [web] listen."
                    if isinstance(error, OSError)
                    else describe(error)
                )
                with suppress(*STORAGE_ERRORS), self.service.write() as work:
                    alerts.alert(work, "web", "The web is down", f"{cause} Mail and turns go on.")
                self.stopping.wait(RETRY_SECONDS)


@contextmanager
def serving(daemons: Service) -> Iterator[None]:
    with closing(Service(daemons.config, daemons.clock, daemons.password_cost)) as service:
        server = WebServer(service)
        thread = threading.Thread(target=server.run, name="web", daemon=True)
        thread.start()
        try:
            yield
        finally:
            server.stopping.set()
            thread.join(10)
