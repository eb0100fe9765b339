"""Processes that take work to the other cores, and end when their parent does."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from engine.simulation import Match, Result, play
from pbem.rulesets import load_ruleset


def calm_garbage_collection() -> None:
    """A mail or a turn makes thousands of short-lived objects, and the imported libraries need never be searched."""
    gc.freeze()
    gc.set_threshold(20_000)


def _start() -> None:
    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        if parent:
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    calm_garbage_collection()


def new_pool(workers: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start)


def _play(ruleset: str, match: Match) -> Result:
    return play(load_ruleset(ruleset), match)


def play_all(ruleset: str, matches: Sequence[Match]) -> Iterator[Result]:
    """A simulation's games, on every core unless they are too few to be worth it."""
    if len(matches) < 4:
        yield from map(partial(_play, ruleset), matches)
        return
    pool = new_pool(min(os.cpu_count() or 1, len(matches)))
    try:
        yield from pool.map(partial(_play, ruleset), matches)
    finally:
        pool.shutdown(cancel_futures=True)
