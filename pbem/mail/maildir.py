"""Maildirs in place of servers: for trying pbem out, and for a machine that delivers mail locally."""

import asyncio
import os
import secrets
import time
from collections.abc import Awaitable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pbem.mail.letter import HEAD_BYTES, LARGEST
from pbem.mail.transport import READ_AGAIN, Arrival, Keep, MailFault, Place

_STORED = "p"  # our own keyword flag, since anyone who reads the folder sets Seen
_BATCH = 20
_POLL_SECONDS = 0.1


def _make(folder: Path) -> None:
    for part in ("tmp", "new", "cur"):
        (folder / part).mkdir(parents=True, exist_ok=True, mode=0o700)


def _fault(folder: Path, error: OSError) -> MailFault:
    return MailFault(f"Cannot use the Maildir {folder} ({error.strerror}); check its disk space and permissions.")


def _files(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return [entry for entry in entries if not entry.name.startswith(".") and entry.is_file()]


class MaildirMailbox:
    shared = False

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _unread(self, thorough: bool, again: bool) -> list[Path]:
        _make(self.folder)
        entries = _files(self.folder / "new")
        if thorough or again:
            entries += [e for e in _files(self.folder / "cur") if again or _STORED not in e.name.partition(":2,")[2]]
        found = []
        for entry in entries:
            with suppress(FileNotFoundError):  # another reader took it
                found.append((entry.stat().st_mtime_ns, Path(entry.path)))
        return [path for _, path in sorted(found)]

    def _load(self, paths: list[Path]) -> dict[Path, Arrival]:
        arrivals = {}
        for path in paths:
            with suppress(FileNotFoundError), path.open("rb") as file:
                stat = os.fstat(file.fileno())
                raw = file.read(HEAD_BYTES if stat.st_size > LARGEST else -1)
                arrivals[path] = Arrival(raw, stat.st_size, datetime.fromtimestamp(stat.st_mtime, UTC))
        return arrivals

    async def read(self, place: Place, keep: Keep, thorough: bool) -> None:
        try:
            paths = await asyncio.to_thread(self._unread, thorough, READ_AGAIN in place)
            for start in range(0, len(paths), _BATCH):
                arrivals = self._load(paths[start : start + _BATCH])
                await keep(list(arrivals.values()), place)
                for path in arrivals:
                    name, _, flags = path.name.partition(":2,")
                    with suppress(FileNotFoundError):
                        path.rename(self.folder / "cur" / f"{name}:2,{''.join(sorted({*flags, _STORED}))}")
        except OSError as error:
            raise _fault(self.folder, error) from None
        if READ_AGAIN in place:
            await keep([], {})

    async def wait(self, until: Awaitable[object]) -> bool:
        done = asyncio.ensure_future(until)
        try:
            while not (await asyncio.wait([done], timeout=_POLL_SECONDS))[0]:
                if _files(self.folder / "new"):
                    return True
            return False
        except OSError as error:
            raise _fault(self.folder, error) from None
        finally:
            done.cancel()

    async def close(self) -> None:
        pass


class MaildirPostman:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _write(self, data: bytes) -> None:
        _make(self.folder)
        now = time.time_ns()
        draft = self.folder / "tmp" / f"{now}.{secrets.token_hex(6)}.pbem"
        try:
            with draft.open("wb") as file:
                file.write(data.replace(b"\r\n", b"\n"))
                file.flush()
                os.fsync(file.fileno())
            os.utime(draft, ns=(now, now))  # the kernel's own stamp is too coarse to keep the order
            draft.rename(self.folder / "new" / draft.name)
        finally:
            draft.unlink(missing_ok=True)

    async def send(self, sender: str, recipient: str, data: bytes) -> None:
        try:
            await asyncio.to_thread(self._write, data)
        except OSError as error:
            raise _fault(self.folder, error) from None

    async def close(self) -> None:
        pass
