"""How long the CLI takes."""

import statistics
import subprocess
import sys
import tempfile
import venv
from functools import partial

from tests.bench import stage
from tests.bench.measuring import MANY, new_world, report, timed
from tests.support.programs import PBEM


def status():
    medians = []
    for how_many in (10, MANY):
        with new_world() as world:
            stage.new_games(world.service, how_many)
            command = partial(subprocess.run, [PBEM, "--config", world.config, "status"], capture_output=True)
            assert command().stdout.count(b"Turn") >= how_many
            medians.append(statistics.median(timed(command) for _ in range(11)))
    report("pbem status over 1,000 games", medians[1], "ms", "over 10", 2, medians[0])


def start_up():
    def median(*command):
        return statistics.median(
            timed(lambda: subprocess.run(command, capture_output=True, check=True)) for _ in range(30)
        )

    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder)  # an empty one: development tools add start-up hooks that would slow the yardstick
        bare = median(f"{folder}/bin/python", "-c", "pass")
    report("pbem --help", median(PBEM, "--help"), "ms", "python -c pass", 12, bare)
    with new_world() as world:
        stage.new_games(world.service, 10)
        ours, library = (
            median(PBEM, "--config", world.config, "game", "list"),
            median(sys.executable, "-c", "import sqlmodel"),
        )
    report("pbem game list", ours, "ms", "import sqlmodel", 1.5, library)
