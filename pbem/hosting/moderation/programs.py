"""Running a GM's outside program: with no shell, a time limit, and nothing of the service's in its environment."""

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pbem.config import Config, ProgramConfig
from pbem.errors import PbemError
from pbem.textfiles import decode

KEPT_OUTPUT = 8000  # bytes, from its end
_PASSED_ON = ("PATH", "LANG", "LC_ALL", "TZ")


class Interrupted(Exception):
    """The service is stopping. The program is run again when it starts."""


class Ran(NamedTuple):
    fault: str  # nothing, if it ended well
    output: str


def named(config: Config, name: str) -> ProgramConfig:
    if name not in config.programs:
        raise PbemError(f"The config no longer has [programs.{name}]; put it back.")
    return config.programs[name]


def run(words: Sequence[str], folder: Path, seconds: float, stopping: threading.Event | None = None) -> Ran:
    environment = {"LANG": "C.UTF-8", "HOME": str(folder)} | {
        key: os.environ[key] for key in _PASSED_ON if key in os.environ
    }
    try:
        process = subprocess.Popen(
            words,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        return Ran(f"could not be started ({words[0]}: {error.strerror})", "")
    output, until = b"", time.monotonic() + seconds
    with process, selectors.DefaultSelector() as pipes:
        assert process.stdout
        pipes.register(process.stdout, selectors.EVENT_READ)
        try:
            while time.monotonic() < until:
                if stopping and stopping.is_set():
                    raise Interrupted
                has_ended = process.poll() is not None
                more = os.read(process.stdout.fileno(), 1 << 16) if pipes.select(0 if has_ended else 0.1) else b""
                output = (output + more)[-KEPT_OUTPUT:]
                if not more and has_ended:
                    break
                time.sleep(0 if more else 0.02)
            status = process.poll()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # and whatever it left running
    fault = (
        f"was stopped after {seconds:g} seconds" if status is None else f"ended with status {status}" if status else ""
    )
    return Ran(fault, decode(output.lstrip(bytes(range(0x80, 0xC0)))).strip("\n"))
