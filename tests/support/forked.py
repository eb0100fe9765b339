"""`pbem serve` in a process that starts at once, since it is forked from one that has imported everything."""

import multiprocessing.forkserver
import os
import signal
import sys

from pbem import cli
from pbem.fork_server import start_fork_server
from pbem.inbound import intake


def die_on_poison():
    def execute(work, mail, prepared, real=intake.execute):
        if b"poison" in mail.raw:
            os.kill(os.getpid(), signal.SIGKILL)
        real(work, mail, prepared)

    intake.execute = execute


def _run(arguments, log_file, first):
    os.dup2(os.open(log_file, os.O_WRONLY), sys.stderr.fileno())
    # Its workers come from the same server. Python would start another, since this one is not its child.
    multiprocessing.forkserver.ensure_running = multiprocessing.forkserver.ForkServer.ensure_running = lambda *_: None
    if first:
        first()
    sys.exit(cli.run(arguments))


class Forked:
    """As much of a Popen as the tests use."""

    def __init__(self, arguments, log_file, first=None):
        self._process = start_fork_server(for_web=True).Process(target=_run, args=(arguments, log_file, first))
        self._process.start()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self._process.exitcode
