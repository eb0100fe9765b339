"""The part of reading a mail that needs only its bytes. When many are waiting, another core does it ahead."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

from msgspec import Struct, msgpack

from pbem.mail.letter import Content, Letter
from pbem.mail.redaction import redacted
from pbem.mail.replies import Placed, place
from pbem.mail.screening import screen
from pbem.workers import new_pool

MOST_LINES_WITH_QUOTES = 50_000


class Opened(Struct):
    verdict: str | None  # why it is not a person's mail
    blanked: bytes | None  # what to keep in its place, if it holds a password
    over_limit: str | None
    placed: Placed
    wrapped: bool  # this and the next two are as in Content
    files: list[str]
    unread: list[str]


def _open(letter: Letter) -> Opened:
    verdict, limit = screen(letter), letter.over_limit
    content = Content() if verdict else letter.content
    lines, files = content.lines, content.files
    if len(lines) + sum(text.count("\n") + 1 for text in files) > MOST_LINES_WITH_QUOTES:
        limit, lines, files = "lines", lines[:100], []
    return Opened(verdict, redacted(letter), limit, place(lines), content.wrapped, files, content.unread)


def _open_all(mails: Sequence[tuple[bytes, int]]) -> list[bytes]:
    """As MessagePack, which the busy process unpacks far faster than a pickle."""
    return [msgpack.encode(_open(Letter(*mail))) for mail in mails]


class Opener:
    """It never waits for the other process. What that has not finished, or has failed on, is simply done here."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._batches: deque[tuple[Sequence[tuple[bytes, int]], Future[list[bytes]]]] = deque(maxlen=2)

    def expect(self, mails: Sequence[tuple[bytes, int]]) -> None:
        """These will be asked for soon, each as its bytes and its size on the server."""
        with suppress(BrokenProcessPool, OSError, NotImplementedError):
            self._pool = self._pool or new_pool(1)
            self._batches.append((mails, self._pool.submit(_open_all, mails)))

    def open(self, letter: Letter) -> Opened:
        mail = letter.raw, letter.size
        for mails, work in self._batches:
            if mail in mails and work.done() and not work.exception():
                return msgpack.decode(work.result()[mails.index(mail)], type=Opened)
        return _open(letter)

    def rest(self) -> None:
        """Gives the process's memory back."""
        self._batches.clear()
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None
