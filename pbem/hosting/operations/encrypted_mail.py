"""Mail that is kept to be read again may hold a password, so it is kept encrypted, under a key that is in no backup."""

from typing import TYPE_CHECKING

from sqlmodel import col, select

from pbem.files import write_whole
from pbem.hosting.service import Work
from pbem.mail.letter import Letter
from pbem.mail.redaction import redacted
from pbem.store.schema import Inbox

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet

NO_KEY = (
    "It was encrypted on another machine, so only what is left with its passwords blanked can be read here. Copy "
    "mail.key from that machine's data folder into this one's, under any name like mail-old.key."
)


def _cipher(work: Work) -> "MultiFernet":
    from cryptography.fernet import Fernet, MultiFernet

    own = work.service.data_dir / "mail.key"
    if not own.exists():
        write_whole(own, Fernet.generate_key(), durable=True)
    return MultiFernet([Fernet(file.read_bytes()) for file in (own, *own.parent.glob("mail?*.key"))])


def encrypt(work: Work, mail: Inbox, blanked: bytes | None = None) -> None:
    """`blanked` stands in its place. With none, since it could not be read, its headers do."""
    if mail.encrypted is None:
        head = Letter(mail.raw, mail.size)
        head.over_limit = "unread"
        mail.encrypted, mail.raw = _cipher(work).encrypt(mail.raw), blanked or redacted(head) or b""


def original(work: Work, mail: Inbox) -> bytes | None:
    """None if its key is not here."""
    if mail.encrypted is None:
        return mail.raw
    from cryptography.fernet import InvalidToken

    try:
        return _cipher(work).decrypt(mail.encrypted)
    except InvalidToken:
        return None


def whole(work: Work, mail: Inbox) -> bytes:
    """As it came, unless its key is not here."""
    return original(work, mail) or mail.raw


def unreadable(work: Work) -> list[Inbox]:
    kept = work.session.exec(select(Inbox).where(col(Inbox.encrypted).is_not(None)).order_by(col(Inbox.id)))
    return [mail for mail in kept if original(work, mail) is None]
