"""Reading a mailbox over IMAP by a cursor of UIDs. No flag is read or set, and nothing is deleted."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from aioimaplib import Months, quoted

from pbem.config import ImapConfig
from pbem.mail.imap_connection import Connection, folder_name, said
from pbem.mail.letter import HEAD_BYTES, LARGEST
from pbem.mail.transport import SINCE, UNFETCHED, Arrival, Keep, MailFault, Place

_BATCH = 20
_TRIED_FOR = timedelta(days=7)
_POLL_SECONDS = 5  # for a server without IDLE
_JUNK_NAMES = re.compile(
    r"(?i)(?:inbox[./]|\[(?:gmail|google mail)\]/)?(?:junk(?: e-?mail| mail)?|spam|bulk(?: mail)?)"
)
_LISTED = re.compile(r'\((.*?)\) (?:"[^"]*"|NIL) (.+)')


def _number(name: bytes, lines: list[bytes]) -> int | None:
    found = re.search(name + rb" (\d+)", b" ".join(lines))
    return int(found[1]) if found else None


def _fetched(lines: list[bytes], junk: bool) -> dict[int, Arrival]:
    """A body is a bytearray, and its facts stand on the line before it or the line after."""
    arrivals: dict[int, Arrival] = {}
    for at, body in enumerate(lines):
        if isinstance(body, bytearray):
            facts = [lines[at - 1], lines[at + 1]]
            uid, size = _number(b"UID", facts), _number(rb"RFC822\.SIZE", facts)
            date = re.search(rb'INTERNALDATE " ?([^"]+)"', b" ".join(facts))
            if uid and date and (body or not size):
                when = parsedate_to_datetime(date[1].decode().replace("-", " ", 2))
                arrivals[uid] = Arrival(bytes(body), size or len(body), when.replace(tzinfo=when.tzinfo or UTC), junk)
    return arrivals


class ImapMailbox:
    shared = True

    def __init__(self, config: ImapConfig, credential: Callable[[], str], clock: Callable[[], datetime]) -> None:
        self.config = config
        self._credential = credential
        self._clock = clock
        self._connection: Connection | None = None
        self.junk: str | None = None  # as it is written in a command

    async def connection(self) -> Connection:
        if self._connection is None or self._connection.lost.done():
            await self.close()
            self._connection = connection = Connection(self.config)
            try:
                await connection.open(self._credential)
            except BaseException:
                await self.close()
                raise
            self.junk = None
        return self._connection

    async def _find_junk(self, connection: Connection) -> str | None:
        if self.config.junk_folder is not None:
            return folder_name(self.config.junk_folder) if self.config.junk_folder else None
        lines = connection.ok(await connection.command("LIST", '""', '"*"'), "list its folders")
        listed = [found.groups() for line in lines if (found := _LISTED.search(line.decode(errors="replace")))]
        names = [name for flags, name in listed if "\\junk" in flags.lower()]
        names += [name for _, name in listed if _JUNK_NAMES.fullmatch(name.strip('"'))]
        return None if not names else names[0] if names[0].startswith('"') else quoted(names[0])

    async def read(self, place: Place, keep: Keep, thorough: bool) -> None:
        """Junk comes first, so that a later sheet in the inbox is not dealt with before an earlier one there."""
        connection, place = await self.connection(), dict(place)
        if thorough or self.junk is None:
            self.junk = await self._find_junk(connection)
        first_time = SINCE not in place
        place.setdefault(SINCE, self._clock().replace(microsecond=0).isoformat())
        inbox = folder_name(self.config.folder)
        if self.junk and self.junk != inbox:
            status = await connection.command("STATUS", self.junk, "(UIDVALIDITY UIDNEXT)")
            mark = [_number(b"UIDVALIDITY", status.lines), (_number(b"UIDNEXT", status.lines) or 0) - 1]
            if status.result == "OK" and (
                place.get(self._key(self.junk)) != mark or self.junk in place.get(UNFETCHED, ())
            ):
                await self._read_folder(connection, self.junk, place, keep, first_time)
        # A search misses mail that has come since the last command, and selecting again cures that on every server.
        # What comes after that is for the next reading, or a steady stream of mail would never let this one end.
        await self._read_folder(connection, inbox, place, keep, first_time)

    def _key(self, folder: str) -> str:
        return f"{self.config.user} at {self.config.host} {folder}"

    async def _read_folder(
        self, connection: Connection, folder: str, place: Place, keep: Keep, first_time: bool
    ) -> None:
        selected = await connection.call(connection.protocol.select(folder))
        if selected.result != "OK":
            raise MailFault(f"{connection.name} cannot open {folder} ({said(selected)}); check folder under [imap].")
        key, validity = self._key(folder), _number(b"UIDVALIDITY", selected.lines)
        top = (_number(b"UIDNEXT", selected.lines) or 0) - 1
        known_validity, last = place.get(key, (None, 0))
        since = datetime.fromisoformat(place[SINCE])
        missing = self._missing(place, folder) if known_validity == validity else {}
        if known_validity != validity:
            # The old numbers mean nothing now. All since our first day is read again, and known by its content.
            last = top if first_time and top >= 0 else 0
            place["again until " + key] = top
        elif last == top and folder not in place.get(UNFETCHED, ()):
            return
        again_until = place.get("again until " + key, 0)
        criteria = [f"UID {','.join([*missing, f'{last + 1}:*'])}"]
        if last == 0 and again_until:
            day = since - timedelta(days=1)
            criteria.append(f"SINCE {day.day}-{Months[day.month]}-{day.year}")
        found = await connection.call(connection.protocol.search(*criteria, charset=None, by_uid=True))
        # "n:*" always gives the highest UID, even if that is below n.
        words = b" ".join(connection.ok(found, "search")[:-1]).split()
        uids = sorted(uid for uid in map(int, filter(bytes.isdigit, words)) if uid > last or str(uid) in missing)
        missing = {uid: seen for uid, seen in missing.items() if int(uid) in uids}  # the others were deleted

        async def keep_up_to(uid: int, arrivals: list[Arrival]) -> None:
            others = {name: mails for name, mails in place.pop(UNFETCHED, {}).items() if name != folder}
            place[key] = [validity, max(uid, last)]
            if others or missing:
                place[UNFETCHED] = others | ({folder: dict(missing)} if missing else {})
            await keep(arrivals, dict(place))

        for start in range(0, len(uids), _BATCH):
            batch = uids[start : start + _BATCH]
            fetched, arrivals = await self._fetch(connection, batch, folder == self.junk), []
            for uid in batch:
                # One mail can spoil the answer for its whole batch, and a large one has come only in part.
                mail = fetched.get(uid) or (await self._fetch(connection, [uid], folder == self.junk)).get(uid)
                is_wanted = mail is None or 0 <= again_until < uid or mail.at >= since
                if mail and is_wanted and len(mail.raw) >= HEAD_BYTES and mail.size <= LARGEST:
                    mail = (await self._fetch(connection, [uid], mail.junk, whole=True)).get(uid)
                first_missed = missing.pop(str(uid), None)
                if mail is None:
                    missing[str(uid)] = first_missed or self._clock().isoformat()
                elif is_wanted:
                    arrivals.append(mail)
                # Large mail is stored as it comes, so that a batch never holds much.
                if uid == batch[-1] or sum(len(mail.raw) for mail in arrivals) > LARGEST:
                    await keep_up_to(uid, arrivals)
                    arrivals = []
        end = max(top, last, *uids)
        if place.get(key) != [validity, end] or place.get(UNFETCHED, {}).get(folder, {}) != missing:
            await keep_up_to(end, [])

    def _missing(self, place: Place, folder: str) -> dict[str, str]:
        """The UIDs that the folder would not hand over, each with the time at which that began."""
        known = place.get(UNFETCHED, {}).get(folder, {})
        return {uid: at for uid, at in known.items() if self._clock() - datetime.fromisoformat(at) < _TRIED_FOR}

    async def _fetch(
        self, connection: Connection, uids: list[int], junk: bool, whole: bool = False
    ) -> dict[int, Arrival]:
        parts = f"(UID INTERNALDATE RFC822.SIZE BODY.PEEK[]{'' if whole else f'<0.{HEAD_BYTES}>'})"
        response = await connection.call(connection.protocol.fetch(",".join(map(str, uids)), parts, by_uid=True))
        return _fetched(list(response.lines), junk)  # what a NO leaves out is missed like any other

    async def wait(self, until: Awaitable[object]) -> bool:
        done = asyncio.ensure_future(until)
        tasks = [done]
        try:
            connection = await self.connection()
            protocol = connection.protocol
            if "IDLE" not in protocol.capabilities:
                await asyncio.wait([done], timeout=_POLL_SECONDS)
                return not done.done()
            while not protocol.idle_queue.empty():
                protocol.idle_queue.get_nowait()
            idle, begun = (
                asyncio.ensure_future(protocol.idle()),
                asyncio.ensure_future(protocol.wait_for_idle_response()),
            )
            pushed = asyncio.ensure_future(protocol.idle_queue.get())
            tasks += [idle, begun, pushed]
            await connection.call(asyncio.wait([idle, begun], return_when=asyncio.FIRST_COMPLETED))
            await asyncio.wait([done, pushed, idle, connection.lost], return_when=asyncio.FIRST_COMPLETED)
            if not idle.done() and not connection.lost.done():
                protocol.idle_done()
            connection.ok(await connection.call(idle), "wait for mail")
            return not done.done()
        finally:
            for task in tasks:
                task.cancel()

    async def close(self) -> None:
        if self._connection:
            self._connection.abort()
            self._connection = None
