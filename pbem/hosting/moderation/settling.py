"""From a closed turn's result to its reports."""

import secrets
import tempfile
import threading
from pathlib import Path

from filelock import FileLock
from msgspec.structs import replace
from sqlmodel import col, select

from engine.results import Result
from pbem.errors import PbemError, describe
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.moderation import drafting, folder, programs, results
from pbem.hosting.moderation.folder import Found
from pbem.hosting.sending import alerts
from pbem.hosting.service import Service, Work
from pbem.hosting.statuses import Status
from pbem.hosting.turns import report_jobs, reporting, running
from pbem.hosting.turns.reporting import Outcome
from pbem.store.leadership import PASSING
from pbem.store.schema import Game, Report, Seat

READY = select(Game.id).where(Game.status == Status.CLOSED, col(Game.program).is_not(None) | col(Game.released))


class ProgramFailed(PbemError):
    def __init__(self, message: str = "", output: str = "") -> None:
        super().__init__(message)
        self.output = output


def _played(hosted: HostedGame, result: Result) -> Outcome:
    return running.play(hosted, results.checked(hosted, replace(result, draws=drafting.current(hosted).draws)))


def commit(service: Service, game_id: int, stamp: str, found: Found) -> bool:
    """Says whether the turn was still closed on the same sheets, and so was settled."""

    def still_closed(work: Work) -> HostedGame | None:
        hosted = HostedGame.of(work, game_id)
        return (
            hosted if hosted.game.status in (Status.CLOSED, Status.PAUSED) and folder.stamp(hosted) == stamp else None
        )

    report_jobs.do_all(service)
    while True:
        with service.read() as work:
            if (hosted := still_closed(work)) is None:
                return False
            revision, outcome = hosted.game.revision, _played(hosted, found.result)
        with service.write() as work:
            if (hosted := still_closed(work)) and hosted.game.revision == revision:
                blobs.store(work, game_id, found.uploads, in_result=True)
                running.commit(hosted, outcome)
                return True


def _from_its_program(
    service: Service, game_id: int, seed: str = "", stopping: threading.Event | None = None
) -> tuple[str, Found]:
    with tempfile.TemporaryDirectory(prefix="pbem-turn-", ignore_cleanup_errors=True) as scratch:
        with service.read() as work:
            hosted = HostedGame.of(work, game_id)
            program, stamp = programs.named(work.config, hosted.game.program or ""), folder.stamp(hosted)
            folder.write(hosted, Path(scratch), seed or folder.turn_seed(hosted))
        fault, output = programs.run(program.run, Path(scratch), program.timeout, stopping)
        if fault:
            raise ProgramFailed(f"Its program {fault}.", output)
        try:
            found = folder.read(Path(scratch))
            with service.read() as work:
                results.checked(HostedGame.of(work, game_id), found.result)
        except (PbemError, OSError) as error:
            raise ProgramFailed(f"Its program wrote a bad result: {describe(error)}", output) from None
    return stamp, found


def preview_draft(hosted: HostedGame) -> Outcome:
    return _played(hosted, drafting.current(hosted))


def preview_mail(hosted: HostedGame, seat: Seat | None) -> Report:
    """What the draft would send to one seat, or to the observers. One that ends the game does not tell the seed."""
    outcome = running.resolve(hosted, None, result=results.checked(hosted, drafting.current(hosted)))
    report = reporting.write_report(hosted, outcome, seat)
    report.html = report.html.replace(hosted.game.seed, "(secret)")
    return report


def preview(service: Service, game_id: int) -> Outcome:
    """The draft, or what the program makes of the sheets so far, on a seed that tells nothing of the real one."""
    with service.read() as work:
        hosted = HostedGame.of(work, game_id)
        if hosted.game.program is None:
            return preview_draft(hosted)
    _, found = _from_its_program(service, game_id, secrets.token_hex(32))
    with service.read() as work:
        return _played(HostedGame.of(work, game_id), found.result)


def _pause(service: Service, game_id: int, turn: int, error: Exception) -> str:
    """Gives what the GM is told. One who has a seat is not shown output that may quote a rival's orders."""
    output, log = getattr(error, "output", ""), service.data_dir / "programs" / f"{game_id}.log"
    log.write_text(output)
    with service.write() as work:
        hosted = HostedGame.of(work, game_id)
        game, cause = hosted.game, describe(error)
        if any(hosted.is_owner(seat, gm) for seat in hosted.players for gm in work.config.service.gms):
            output = output and f"The end of its output is in {log}. It may show your rivals' orders."
        text = f"{cause} Nothing was sent, and the sheets are kept. Mend it, and then `pbem turn run {game.name}`."
        if game.status == Status.CLOSED and game.turn == turn:
            hosted.become(Status.PAUSED)
            game.pause_reason, game.released = f"turn {turn} failed: {cause}", False
            hosted.log(f"Paused, because {game.pause_reason}")
            alerts.alert(work, f"paused {game.id}", f"Paused: turn {turn} failed", text, hosted, output)
    return f"{text} {output[-500:]}".strip()


def settle(service: Service, game_id: int, stopping: threading.Event | None = None) -> str:
    """If it is ready. Gives the fault, if there was one and the game was paused for it."""
    locks = service.data_dir / "programs"
    locks.mkdir(exist_ok=True)
    with FileLock(locks / f"{game_id}.lock"):  # the daemon and a GM's command may both come for it
        with service.read() as work:
            if work.session.exec(READY.where(Game.id == game_id)).first() is None:
                return ""
            hosted = HostedGame.of(work, game_id)
            turn, released = hosted.game.turn, hosted.game.released
            stamp, found = folder.stamp(hosted), Found(drafting.current(hosted), [])
        try:
            commit(
                service, game_id, *((stamp, found) if released else _from_its_program(service, game_id, "", stopping))
            )
        except (*PASSING, programs.Interrupted):
            raise
        except Exception as error:
            return _pause(service, game_id, turn, error)
    return ""
