"""The daemon as a process: its lead over other daemons, its signals and its log."""

import asyncio
import logging
import signal
from asyncio import to_thread

from pbem.daemon.courier import wait_for
from pbem.daemon.loop import Daemon
from pbem.errors import PbemError
from pbem.hosting.service import Service
from pbem.hosting.workers import Workers
from pbem.process_pool import calm_garbage_collection
from pbem.store.database import STORAGE_ERRORS, storage_trouble
from pbem.store.leadership import Leadership, LeadLost

log = logging.getLogger(__name__)
STANDBY_SECONDS = 2


def _introduce(service: Service) -> None:
    config, folder = service.config, service.data_dir
    source = "IMAP at {}:{}".format(*config.imap.endpoint) if config.imap else f"the Maildir {folder / 'inbox'}"
    log.info("reading mail for %s from %s", config.service.address, source)
    if config.smtp is None:
        log.warning("there is no [smtp], so mail is not sent but written to the Maildir %s", folder / "outbox")


async def _lead(service: Service, lead: Leadership, stop: asyncio.Event, once: bool) -> None:
    daemon = Daemon(service, workers=Workers(service))

    async def watch() -> None:
        while not (await wait_for(stop, 1) or lead.lost.is_set()):
            pass
        daemon.stopping.set()

    watcher = asyncio.create_task(watch())
    _introduce(service)
    try:
        await (daemon.once() if once else daemon.serve())
    except LeadLost:
        raise PbemError("Another daemon has taken the lead; it does the rest.") from None
    finally:
        watcher.cancel()
        await to_thread(lead.release)


async def serve(service: Service, once: bool) -> None:
    calm_garbage_collection()
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    lead, standing_by = Leadership(service.database, service.data_dir), False
    while not stop.is_set():
        try:
            leads = await to_thread(lead.take)
        except STORAGE_ERRORS as error:
            if once:
                raise
            log.warning("%s", storage_trouble(error))
            leads = False
        if leads:
            standing_by = False
            await _lead(service, lead, stop, once)
            if once:
                return
        elif once or service.database.is_sqlite:
            raise PbemError(
                "Another pbem serve is already running on this data; stop it first, or leave the work to it."
            )
        else:
            if not standing_by:
                log.info("standing by while another daemon leads")
            standing_by = True
            await wait_for(stop, STANDBY_SECONDS)
    log.info("stopped")
