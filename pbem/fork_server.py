"""Where the workers come from: a process that has imported everything, and has none of the daemon's threads."""

import multiprocessing.forkserver
from multiprocessing.context import ForkServerContext

from pbem.rulesets import ruleset_modules


def start_fork_server() -> ForkServerContext:
    """Unless it is running. It imports for over a second, in the background; a fork of it then takes milliseconds."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pbem.cli", "pbem.inbound.prepare", *ruleset_modules()])
    multiprocessing.forkserver.ensure_running()
    return context
