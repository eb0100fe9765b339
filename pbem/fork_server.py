"""Where the workers come from: a process that has imported everything, and has none of the daemon's threads."""

import multiprocessing.forkserver
from multiprocessing.context import ForkServerContext

from pbem.rulesets import ruleset_modules


def start_fork_server(for_web: bool = False) -> ForkServerContext:
    """Unless it is running. It imports for over a second, in the background; a fork of it then takes milliseconds."""
    context = multiprocessing.get_context("forkserver")
    web = ["pbem.web.app"] if for_web else []
    context.set_forkserver_preload(["pbem.cli", "pbem.inbound.prepare", *web, *ruleset_modules()])
    multiprocessing.forkserver.ensure_running()
    return context
