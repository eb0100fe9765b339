"""A World that also serves the web, on a real port."""

import pickle
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from unittest import mock

import requests

from pbem.hosting.workers import InThisProcess
from pbem.web.server import serving
from tests.support.programs import free_port
from tests.support.world import World, text_of

FOR_MAIL = re.compile(
    r'(\b[Rr]eply\b|order form|the semicolon|[Ww]rite "?(RULES|ODDS|HELP)|(^|\s); ?[A-Z/]|attached).{0,60}'
)


def wait_for_port(port):
    for _ in range(1200):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise AssertionError(f"nothing listens on port {port}")


class Client(requests.Session):
    """A browser with no JavaScript."""

    def __init__(self, url, origin=None):
        super().__init__()
        self.url, self.trust_env = url, False
        self.headers["Origin"] = origin or url

    def request(self, method, url, **more):
        return super().request(method, self.url + url if url.startswith("/") else url, **more)


class WebWorld(World):
    def __init__(self, folder, url=None, settings="", **more):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        web = f'[web]\nlisten = "127.0.0.1:{self.port}"\nurl = "{url or self.url}"'
        super().__init__(folder, f"{settings}\n{web}", **more)

    def exchange(self, *mails):
        with ThreadPoolExecutor(1) as elsewhere:  # Playwright has an event loop running in this thread
            return elsewhere.submit(super().exchange, *mails).result()

    def run(self, command):
        with ThreadPoolExecutor(1) as elsewhere:
            return elsewhere.submit(super().run, command).result()

    def link_in(self, mail):
        return re.search(r"/signin/\S+", text_of(mail))[0]

    def link_for(self, address):
        return self.link_in(self.exchange().one(address, "signin"))

    def signed_in(self, address):
        client = Client(self.url)
        client.post("/signin", data={"address": address})
        assert client.post(self.link_for(address)).url.endswith("/play/")
        return client


def _piped(value):
    return pickle.loads(pickle.dumps(value))


class WarmWorkers(InThisProcess):
    """A new worker takes half a second over its first task. What would go down its pipe is pickled all the same."""

    def submit(self, *task):
        self.service.follow_overrides()
        job = super().submit(*_piped(task))
        job.latest, job.error = _piped((job.latest, job.error))
        return job


@contextmanager
def served(folder, workers=WarmWorkers, **more):
    with (
        closing(WebWorld(folder, **more)) as world,
        mock.patch("pbem.web.server.Workers", workers),
        serving(world.service),
    ):
        wait_for_port(world.port)
        yield world
