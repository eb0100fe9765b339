"""What the daemon does now and then, between mails and turns."""

import logging
import threading
import time
from datetime import datetime, timedelta

from pbem.errors import PbemError, describe
from pbem.hosting.operations import backups, health, maintenance
from pbem.hosting.sending import alerts
from pbem.hosting.service import Service
from pbem.publishing import archive, site
from pbem.reports.templates import TemplateFault
from pbem.store.database import set_setting, setting

log = logging.getLogger(__name__)
CLOCK_JUMP = timedelta(minutes=5)
_CHECKED = "templates checked"
_PRUNED = "pruned at"


class Chores:
    def __init__(self, service: Service) -> None:
        self.service = service
        self._stamp: str | None = None
        self._backup_failed_at: float | None = None
        self._published = ""
        self._publishing = threading.Lock()
        self._times: tuple[datetime, float] | None = None

    def watch_templates(self) -> None:
        service, stamp = self.service, self.service.follow_overrides()
        if stamp == self._stamp or service.config.service.templates is None:
            return
        with service.read() as work:
            checked = setting(work.session, _CHECKED) == stamp
        fault = None
        try:
            if not checked:
                maintenance.check_overrides(service)
        except TemplateFault as found:
            fault = found
        with service.write() as work:
            if fault:
                alerts.broken_template(work, fault)
            elif not checked:
                alerts.resolve(work, "templates")
            set_setting(work.session, _CHECKED, stamp)
        self._stamp = stamp

    def watch_clock(self) -> None:
        now, tick = self.service.clock(), time.monotonic()
        jump = now - self._times[0] - timedelta(seconds=tick - self._times[1]) if self._times else timedelta()
        if abs(jump) > CLOCK_JUMP:
            minutes, way = round(abs(jump).total_seconds() / 60), "forward" if jump > timedelta() else "back"
            text = (
                f"It went {way} by {minutes} minutes, or the machine slept. Check the deadlines with `pbem game list`."
            )
            with self.service.write() as work:
                alerts.alert(work, "clock", "The clock jumped", text)
                alerts.resolve(work, "clock")
        self._times = now, tick

    def write_archive(self) -> None:
        try:
            archive.write_pending(self.service)
        except OSError as error:
            with self.service.write() as work:
                text = (
                    f"{error.filename}: {error.strerror}. The reports are safe in the database, and it is tried again."
                )
                alerts.alert(work, "archive", "The archive cannot be written", text)
        self.publish()

    def publish(self) -> None:
        with self._publishing:
            try:
                self._published = site.publish(self.service, self._published)
            except (OSError, PbemError) as fault:
                with self.service.write() as work:
                    alerts.alert(work, "archive site", "The site cannot be published", describe(fault))

    def beat(self) -> None:
        """Tell the outside monitor that all is well, if it is."""
        url = self.service.config.service.heartbeat_url
        with self.service.read() as work:
            if url is None or health.problems(work):
                return
        import requests

        try:
            requests.get(url, timeout=10, stream=True).close()
        except requests.RequestException as error:
            log.warning("heartbeat_url could not be fetched (%s)", type(error).__name__)  # the address is a secret

    def back_up(self) -> None:
        if self._backup_failed_at and time.monotonic() - self._backup_failed_at < 3600:
            return
        try:
            backups.back_up_daily(self.service)
        except (PbemError, OSError) as fault:
            self._backup_failed_at = time.monotonic()
            health.note_damage(self.service, str(fault))
            with self.service.write() as work:
                alerts.alert(work, "backup", "The daily backup failed", describe(fault))

    def tidy(self) -> None:
        with self.service.write() as work:
            last = setting(work.session, _PRUNED)
            if last is None or abs(work.now - datetime.fromisoformat(last)) > timedelta(hours=6):
                maintenance.prune(work)
                alerts.resolve(work, "archive")
                alerts.resolve(work, "archive site")
                set_setting(work.session, _PRUNED, work.now.isoformat())
        self.service.database.forget_old_pages()
