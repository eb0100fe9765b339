"""Costly reading, done in processes that can be stopped, each task under a cap on CPU time and memory.

A task is a generator function whose first argument is a read-only `Work`. Its last yield is its result, so a task that
is stopped still gives what it had reached.
"""

import resource
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from pbem.config import Config
from pbem.errors import PbemError
from pbem.fork_server import start_fork_server
from pbem.hosting.service import Service
from pbem.process_pool import calm_garbage_collection

T = TypeVar("T")
Task = Callable[..., Iterator[T]]

CPU_SECONDS = 5
MEMORY_MB = 600
WALL_SECONDS = 120  # for a task that waits instead of working
MOST_WORKERS = 8
KEPT_IDLE = 3


class OverBudget(PbemError):
    def __init__(self, *_: object) -> None:
        super().__init__(f"That took over {CPU_SECONDS} seconds or {MEMORY_MB} MB to read; send less at a time.")


class WorkerDied(Exception):
    """For some other cause than its budget."""


@dataclass
class Job(Generic[T]):
    latest: T | None = None
    error: BaseException | None = None
    began: float | None = None  # on the monotonic clock, once a worker has it
    done: threading.Event = field(default_factory=threading.Event)

    def result(self) -> T:
        self.done.wait()
        if self.error:
            raise self.error
        assert self.latest is not None
        return self.latest


def _serve(pipe: Connection, config: Config, password_cost: int) -> None:
    """A worker's life. The timer's signal kills it even in the middle of a library's C code."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # its parent decides when it ends
    with suppress(ValueError):  # there is a lower limit already
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_MB << 20, MEMORY_MB << 20))
    calm_garbage_collection()
    service = None
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            task, arguments, now, seconds = pipe.recv()
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                service = service or Service(config, password_cost=password_cost)
                service.follow_overrides()
                with service.read() as work:
                    work.now = now
                    for result in task(work, *arguments):
                        pipe.send((False, result))
                pipe.send((True, None))
            except Exception as error:
                pipe.send((True, error))


class _Worker:
    def __init__(self, service: Service) -> None:
        context = start_fork_server()
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, service.config, service.password_cost), daemon=True)
        self.process.start()
        theirs.close()

    def run(self, job: Job[Any], order: tuple[Task[Any], tuple[Any, ...], datetime, float]) -> None:
        """Raises if the worker can no longer be used."""
        try:
            self.pipe.send(order)
            while self.pipe.poll(WALL_SECONDS):
                finished, value = self.pipe.recv()
                if finished and not isinstance(value, MemoryError):
                    job.error = value
                    return
                if finished:
                    break
                job.latest = value
        except (EOFError, OSError):
            self.process.join(1)
            if self.process.exitcode != -signal.SIGPROF:
                raise WorkerDied(f"its worker died, with status {self.process.exitcode}") from None
        raise OverBudget

    def stop(self) -> None:
        self.process.kill()
        self.process.join(1)


class Workers:
    ahead = 3  # tasks that are worth having under way at once, if all are quick

    def __init__(self, service: Service, cpu_seconds: float = CPU_SECONDS, most: int = MOST_WORKERS) -> None:
        self.service = service
        self.cpu_seconds = cpu_seconds
        self._threads = ThreadPoolExecutor(most)
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._all: set[_Worker] = set()
        self.is_closed = False

    def submit(self, task: Task[T], *arguments: Any) -> Job[T]:
        job: Job[T] = Job()
        self._threads.submit(self._run, job, task, arguments)
        return job

    def _take(self) -> _Worker:
        with self._lock:
            if self.is_closed:
                raise WorkerDied("the service is stopping")
            worker = self._idle.pop() if self._idle else _Worker(self.service)
            self._all.add(worker)
            return worker

    def _give_back(self, worker: _Worker, usable: bool) -> None:
        with self._lock:
            if usable and len(self._idle) < KEPT_IDLE:
                self._idle.append(worker)
            else:
                self._all.discard(worker)
                worker.stop()

    def _run(self, job: Job[T], task: Task[T], arguments: tuple[Any, ...]) -> None:
        worker, usable = None, False
        try:
            worker = self._take()
            job.began = time.monotonic()
            worker.run(job, (task, arguments, self.service.clock(), self.cpu_seconds))
            usable = True
        except Exception as error:
            job.error = error if worker else WorkerDied(f"no worker could be started ({error})")
        finally:
            if worker:
                self._give_back(worker, usable)
            job.done.set()

    def close(self) -> None:
        with self._lock:
            self.is_closed = True
            for worker in self._all:
                worker.stop()
        self._threads.shutdown()


class InThisProcess(Workers):
    """With no budget, for a program or a test that embeds the service."""

    ahead = 1

    def submit(self, task: Task[T], *arguments: Any) -> Job[T]:
        job: Job[T] = Job(began=time.monotonic())
        try:
            with self.service.read() as work:
                for result in task(work, *arguments):
                    job.latest = result
        except Exception as error:
            job.error = error
        job.done.set()
        return job
