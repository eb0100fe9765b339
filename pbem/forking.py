"""Where the workers come from: a process that has imported everything, and has none of the daemon's threads."""

import multiprocessing.forkserver
from importlib.metadata import entry_points
from multiprocessing.context import ForkServerContext


def start_fork_server() -> ForkServerContext:
    """Unless it is running. It imports for over a second, in the background; a fork of it then takes milliseconds."""
    context = multiprocessing.get_context("forkserver")
    rulesets = [entry.module for entry in entry_points(group="pbem.rulesets")]
    context.set_forkserver_preload(["pbem.cli", "pbem.inbound.prepare", *rulesets])
    multiprocessing.forkserver.ensure_running()
    return context
