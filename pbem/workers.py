"""Processes that take work to the other cores, and end when their parent does."""

import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor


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
