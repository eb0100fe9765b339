"""What every route is given: the service, the workers that do costly things under a budget."""

import threading
from collections import Counter, defaultdict
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request

from pbem.hosting.service import Service
from pbem.hosting.workers import Task, Workers
from pbem.publishing.club_pages import Rankings

T = TypeVar("T")
PUBLIC = 0  # the queue that all readers of the archive share
MOST_WAITING = {PUBLIC: 30}
MOST_WAITING_FOR_A_SEAT = 6


class Host:
    def __init__(self, service: Service, workers: Workers) -> None:
        assert service.config.web
        self.service, self.workers, self.config = service, workers, service.config.web
        self._counting = threading.Lock()
        self._waiting: Counter[int] = Counter()
        self._queues: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)
        self.guessing: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)  # by seat
        self.rankings = Rankings()

    def costly(self, seat_id: int, task: Task[T], *arguments: Any) -> T:
        """A seat has one task under way at a time, so that no player can take all the workers."""
        with self._counting:
            if self._waiting[seat_id] >= MOST_WAITING.get(seat_id, MOST_WAITING_FOR_A_SEAT):
                raise HTTPException(429, "Too many requests are waiting. Try again in a moment.", {"Retry-After": "1"})
            self._waiting[seat_id] += 1
            queue = self._queues[seat_id]
        try:
            with queue:
                return self.workers.submit(task, *arguments).result()
        finally:
            with self._counting:
                self._waiting[seat_id] -= 1


async def _host(request: Request) -> Host:
    host: Host = request.app.state.host
    return host


TheHost = Annotated[Host, Depends(_host)]
