"""Moderated turns and checks, each in a thread of its own, so that a slow program holds up nothing else."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial

from pbem.errors import describe
from pbem.hosting.moderation import checks, programs, settling
from pbem.hosting.service import Service

log = logging.getLogger(__name__)
MOST_AT_ONCE = 32


class Outside:
    def __init__(self, service: Service) -> None:
        self.service = service
        self._stopping = threading.Event()
        self._pools = {kind: ThreadPoolExecutor(MOST_AT_ONCE) for kind in ("turn", "check")}
        self._running: dict[tuple[str, int | None], Future[object]] = {}  # one at a time for a game, and for a seat

    def start_what_waits(self) -> bool:
        """Says whether anything is under way. Raises what one that has ended raised."""
        for key in [key for key, job in self._running.items() if job.done()]:
            if (error := self._running.pop(key).exception()) and not isinstance(error, programs.Interrupted):
                log.warning("a %s of a moderated game failed: %s", key[0], describe(error))
                raise error
        with self.service.read() as work:
            waiting: list[tuple[tuple[str, int | None], Callable[..., object], int]] = [
                *((("turn", game), settling.settle, game) for game in work.session.exec(settling.READY)),
                *((("check", seat), checks.finish_receipt, mail) for mail, seat in work.session.exec(checks.WAITING)),
            ]
        for key, job, number in waiting:
            if key not in self._running:
                self._running[key] = self._pools[key[0]].submit(partial(job, self.service, number, self._stopping))
        return bool(self._running)

    def wait_for_one(self) -> None:
        wait(self._running.values(), timeout=1, return_when=FIRST_COMPLETED)

    def close(self) -> None:
        self._stopping.set()
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
